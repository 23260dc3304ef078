/* The tables of commands and options. Entries are static, and the caller owns each `char *`. */
#pragma once

#include "cli/cli.h"

typedef struct {
    GOptionEntry entry;
    glong member;        /* where in a Cli its value goes */
    gboolean is_general; /* every command takes it */
} Option;

extern const Command *const commands[]; /* ends with NULL */
extern const Option options[];          /* ends with one that has no name */

/* Each gives NULL for an unknown name. */
const Command *command_named(const char *name);
const Action *command_action(const Command *command, const char *name);

/* With no command, only the general options are taken. */
gboolean command_takes(const Command *command, const Option *option);

/* Such as "model pull [MODEL]" or, with no action, "model pull|list". */
char *command_usage_line(const Command *command, const Action *action);

/* Prints the manual page, in roff. */
void commands_print_manual(void);

/* Prints what may stand for the last of `words`, which are a command line up to the cursor, less the
 * program's name. The first line is "files", "folders" or "words"; each further one is a word, a tab and its
 * meaning. */
void commands_print_completions(char **words);
