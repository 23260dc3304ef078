/* Reads the command line into a Cli. */
#pragma once

#include "cli/cli.h"

/* Returns the command to run, from the NULL-ended `commands`. Prints the help or the version and exits where
 * that is what was asked for. */
const Command *options_parse(Cli *cli, const Command *const *commands, char **argv, GError **error);
