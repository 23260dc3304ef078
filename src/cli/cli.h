/* The command line. Each command is one constant descriptor in a file of its own, listed in commands.c. */
#pragma once

#include "base/error.h"
#include "board/host.h"
#include "board/task.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_WAITING = 3,
    EXIT_INTERRUPTED = 130,
} ExitStatus;

/* The options of the commands about projects. */
typedef struct {
    char *from, *to, *member, *kind, *grep, *after, *team, *folder, *rules, *output;
    GStrv check, set, mark_read, mark_unread;
    gboolean leaves, is_unread, follows;
} MailOptions;

typedef struct Action Action;

/* One invocation, which owns all its members. */
typedef struct {
    /* Options. Each command takes the ones that its descriptor names. */
    char *directory;
    gboolean json;
    gboolean plan;
    gboolean yes;
    gboolean full;
    gboolean fresh;
    gboolean thorough;
    gboolean is_new;
    gboolean is_private;
    char *role;
    char *task;
    char *note;
    char *input;
    int port;
    char *limit;
    char *edit; /* --arguments */
    MailOptions mail;

    GStrv arguments;
    const Action *action; /* the one that the first argument names; static */
    Config *config;       /* NULL for a command that needs no workspace */
    Host *host;           /* likewise */

    /* What a command leaves behind. */
    ExitStatus status;
    json_t *document; /* printed under --json */
} Cli;

/* What a command's first argument may choose, as in `cadre model pull`. Its members are like a Command's. */
struct Action {
    const char *name, *arguments, *summary;
    guint least, most;
    gboolean (*run)(Cli *cli, char **words, GError **error); /* `words` follow its name */
};

/* The help, the manual page and the shells' completions are all made from these. */
typedef struct {
    const char *name;
    const char *arguments; /* as shown in the help; complete.c knows some of the placeholders */
    const char *summary;   /* marked with N_() */
    guint least, most;     /* how many arguments; an action has its own `most` */
    const Action *actions; /* ends with one that has no name */
    const char *options;   /* long names, separated by spaces */
    gboolean needs_workspace;
    gboolean (*run)(Cli *cli, GError **error);
} Command;

/* A Command's `run` where the action does it all. */
gboolean cli_run_action(Cli *cli, GError **error);

/* Sets cli->config and cli->host from -C or the current folder. */
gboolean cli_open_workspace(Cli *cli, GError **error);

/* Sends a request to the host, showing its progress on standard error. Takes over `request`. */
json_t *cli_request(Cli *cli, json_t *request, GError **error);

/* The task's name, owned by the caller, from whatever the user typed. */
char *cli_task_name(const Cli *cli, const char *given, GError **error);

/* Reads a task without a host. `events` may be NULL. The caller owns both. */
Task *cli_load_task(const Cli *cli, const char *given, json_t **events, GError **error);

/* Prints to standard output, unless that is reserved for --json. */
void cli_print(const Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
