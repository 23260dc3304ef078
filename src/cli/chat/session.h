/* The terminal's end of one conversation (board/chat/conversation.h). A thread listens to the host, and the
 * main thread shows what it hears. Replies and results go to standard output, and the rest to standard error.
 */
#pragma once

#include "cli/cli.h"

/* It owns all its members but the Cli. */
typedef struct {
    Cli *cli;
    char *task, *role;
    gboolean is_served, is_private;
    gboolean is_interactive;
    json_t *attachments; /* real paths, for the next message */
    json_t *standing;    /* the latest; NULL before the first */
    json_t *put_off;     /* the set of questions that have been asked here */
    gint64 said;         /* the seq of the last message sent */

    GThread *thread;
    GAsyncQueue *notices;
    int is_closing; /* atomic */

    /* display.c's */
    GString *words; /* of the model's reply, as far as they are shown */
    gboolean is_mid_line;
    json_t *held;       /* what came while a line was being streamed */
    gint64 shown, seen; /* the seq of the last entry shown, and of the last that the host was told of */
} Session;

/* Takes over the "converse" request. */
Session *session_open(Cli *cli, json_t *request, gboolean is_interactive, GError **error);
void session_close(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)

/* Sends a request about the conversation, which it takes over, and ignores the answer. */
gboolean session_request(Session *session, json_t *request, GError **error);

gboolean session_say(Session *session, const char *text, GError **error);

/* Shows what has happened, waiting briefly for something if `waits`. Fails once the host cannot be heard. */
gboolean session_catch_up(Session *session, gboolean waits, GError **error);

/* Keeps what has been shown from the next chat. Catching up does so, except with --json, which prints at the
 * end. */
gboolean session_mark_seen(Session *session, GError **error);

/* Whether the last message has not been dealt with, or the role is replying to something else. */
gboolean session_is_replying(const Session *session);

/* The open questions that have not been asked here, owned by the caller. */
json_t *session_new_questions(const Session *session);

/* display.c. Shows one notice, and adds it to the Cli's document where it belongs there. */
void display_notice(Session *session, json_t *notice);

/* Ends a line that was being streamed, and shows what was held back. */
void display_end_line(Session *session);

/* slash.c. What a line that starts with a slash asks of the loop around it. */
typedef enum {
    SLASH_NONE, /* it is a message */
    SLASH_DONE,
    SLASH_QUIT,
} Slash;

/* It may replace *session with another. */
Slash slash_run(Session **session, const char *line, GError **error);
