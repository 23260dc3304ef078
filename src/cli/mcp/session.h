/* Cadre as an MCP server on standard input and output, in the current revision and the older ones. */
#pragma once

#include "cli/cli.h"

/* Returns once the input has ended and every call is answered. Tasks that still run are then paused. */
gboolean session_serve(const Cli *cli, GError **error);
