/* A conversation is a task with no fixed end. What is "said" in it and what workers have "reported" wait in
 * its journal, and one reply step at a time takes them, each exactly once.
 *
 *   {"do": "converse", "role"?, "task"?, "new"?, "private"?,
 *    "account"?, "label"?, "past"?}                           {"task", "role", "private", "is_served"}
 *   {"do": "say", "task", "text", "files"?: [real paths]}     {"seq"}
 *   {"do": "stop", "task"}                                    ends the reply under way
 *   {"do": "seen", "task", "seq"}                             the person has been shown all up to there
 *   {"do": "file", "task", "title"?, "archived"?}             how it stands in a list of conversations
 *   {"do": "listen", "task", "recap"?}                        never answers
 *
 * With any of its last three members, "converse" begins a conversation that is not the workspace owner's
 * usual one, and its "opened" keeps them. The runs and the memory of one with an "account" are that account's
 * too. A "label" is a word for its name. "past" is [{"role": "user" or "assistant", "content"}], which the
 * model takes to have been said before.
 *
 * A listener hears the entries that are not yet seen, with "replayed", and then each event as it happens,
 * with
 * {"type": "words", "text", "from"} as a reply streams and {"type": "alert", "text"} from board/sweep.h.
 * After each batch comes {"type": "standing", "said": the seq of the last thing said, "replying", "working",
 * "runs", "approvals"}, where "working" counts the runs that do not wait for the person. */
#pragma once

#include "board/chat/handoff.h"

#define KIND_REPLY "reply"
#define LEAD "lead" /* the role that needs no settings */

/* The task owns it and all its members but the steps. */
typedef struct {
    json_t *waiting;  /* the "said" and "reported" events that no reply has taken */
    json_t *entries;  /* the events that the person is shown */
    json_t *raised;   /* the id of each question of its runs, to its "raised" event */
    json_t *summary;  /* the last "summarised" event: {"text", "turns": how many it stands for}; or NULL */
    json_t *filing;   /* {"title"?, "archived"?}, from the "filed" events */
    GString *words;   /* of the reply that is streaming; not from the journal */
    GPtrArray *turns; /* Step *: the replies, of which only the last may be unfinished */
    gint64 said;      /* the seq of the last thing said */
    gint64 seen;
    gboolean is_stopped; /* the person stopped the last reply */
    int unprompted;      /* replies since the person last spoke */
    Language language;
} Conversation;

extern const Way conversation_way;

Conversation *conversation_of(const Task *task);

/* The reply that has not ended, or NULL. */
Step *conversation_turn(const Task *task);

/* The latest conversation with that role, or with the usual one for NULL, owned by the caller; else NULL. */
char *conversation_latest(const Config *config, const char *role, gboolean is_private);

/* The name of the role that one talks to unless one names another. Borrowed. */
const char *conversation_usual_role(const Config *config);

/* The conversation that a request names. The caller releases it. */
Ledger *conversation_ledger(Board *board, const json_t *request, GError **error);

Request request_converse, request_say, request_stop, request_seen, request_file, request_listen;

/* listen.c. The "standing" notice, owned by the caller, who holds no ledger's lock. */
json_t *conversation_standing(Ledger *ledger);

/* reply.c */
gboolean step_reply(Job *job, GError **error);

/* history.c. The earlier turns as messages, which the caller owns: recent ones whole, after a summary of the
 * rest. Summarises first where they have outgrown their share of the window, of which the rest of the prompt
 * takes `other_tokens`. */
json_t *history_messages(Job *job, gsize other_tokens, GError **error);

/* The last few things that the person said, owned by the caller. Under the ledger's lock. */
char *history_latest_words(const Task *task);

/* triage.c. What code can tell of a message, for a model that is too small to choose among tools. */
typedef enum {
    TRIAGE_TALK,     /* it needs only an answer */
    TRIAGE_UNCLEAR,  /* it speaks of things that tools deal with */
    TRIAGE_FILE_JOB, /* it comes with files, or names some */
} Triage;

Triage triage_message(const Job *job);

/* Delegates the message, after asking the model where that is unclear. Sets *report as turn_run does, and it
 * is unfit where the role should answer for itself. */
gboolean triage_delegate(Job *job, Triage triage, json_t **report, GError **error);
