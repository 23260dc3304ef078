/* Puts a task's questions to the person at the terminal. */
#pragma once

#include "cli/cli.h"

/* Decides each of `questions` that --yes covers or the person answers. *decided says whether any was. */
gboolean dialogue_ask(Cli *cli, const json_t *questions, gboolean *decided, GError **error);

/* Records one decision, and returns the host's answer, which the caller owns. */
json_t *dialogue_decide(Cli *cli, const char *id, const char *verdict, const char *note, GError **error);

/* Shows a question that is left waiting, with the commands that decide it. */
void dialogue_print_waiting(const Cli *cli, const json_t *question);
