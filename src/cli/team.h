/* The parts of `cadre team`. `name` may be NULL. */
#pragma once

#include "cli/cli.h"

gboolean team_show(Cli *cli, const char *name, GError **error);
gboolean team_check(Cli *cli, const char *name, GError **error);
gboolean team_interview(Cli *cli, const char *name, GError **error);

/* The language of the user's locale, as far as Cadre has words in it. */
Language cli_language(void);
