/* Reads the command line into a Cli. */
#pragma once

#include "cli/cli.h"

/* Returns the command to run. Where the help, the version, the manual page or completions were asked for,
 * prints that and exits. */
const Command *options_parse(Cli *cli, char **argv, GError **error);
