/* Tasks and their usage, as lines for people. */
#pragma once

#include "cli/cli.h"

/* A task's or a step's status in the user's language. Never freed. */
const char *summary_status(const char *status);

/* Calls, tokens and the model's time on one line, owned by the caller. */
char *summary_usage(const json_t *usage);

/* The "files" of a view or a report of that task, under a heading that fits its "status". */
void summary_print_files(const Cli *cli, const char *task, const json_t *view);

/* The result, notes, files and questions of a task's view, and what to do next. */
void summary_print(const Cli *cli, const json_t *view);
