/* What `cadre serve` and `cadre account` share. */
#pragma once

#include "cli/cli.h"

/* Puts --port in place of serve.port, before any other thread has the settings. */
gboolean cli_take_port(Cli *cli, GError **error);
