/* A project: a task with no plan, whose members wake each other with messages. Its state is a fold over the
 * journal, in which these events are its own:
 *
 *   "organised" {"lead", "person", "names": {id: name}, "humans", "limits", "rules": a hash,
 *                "opened": what now holds in place of the members of that event}
 *   "posted"    {"read"?: [ids], "facts"?, "rulings"?, "declared"?, "result"?, "excused"?, "granted"?,
 *                "returned"?: [ids of mail to a member who has left]}
 *   "flagged"   {"ids", "read": bool}
 *   "held"      {"held": bool}
 *
 * The first two may carry "mail": [{"from", "to", "kind", "content", "files"?, "attached"?: the files are
 * only to be read}]. All that a round does to the team is one "posted" event, so a crash can neither lose a
 * message nor double one.
 *
 * The task owns the Project, and the host reads it under the ledger's lock. */
#pragma once

#include "board/way.h"
#include "config/team.h"

#define PERSON "user"   /* in a team that names no human */
#define RUNTIME "cadre" /* the sender of what code has to say */

#define MAIL_REQUEST "request"
#define MAIL_REPLY "reply"
#define MAIL_DELIVERY "delivery"
#define MAIL_ACCEPT "accept"
#define MAIL_REJECT "reject"
#define MAIL_STATUS "status"
#define MAIL_ACK "ack"
#define MAIL_CONFLICT "conflict"
#define MAIL_RULING "ruling"
#define MAIL_REMINDER "reminder"

#define KIND_ROUND "round"
#define KIND_RULES "rules"
#define KIND_CONDENSE "condense"
#define KIND_CALL "call"
#define KIND_CHECK "check"

#define PROJECT_TEAM "team.md"
#define PROJECT_RULES "rules.md"

/* It owns all its members. */
typedef struct {
    json_t *organised;
    /* In the order of their "id", from 1. The fold adds "time", "by" (who really sent it), "step", "read",
     * "open" (it waits for an answer or a verdict), "cause", "hops", "repeats" and "rejections". */
    json_t *messages;
    GHashTable *pending; /* see mail_set */
    /* A file's name, to {"author", "step"?, "at": the messages before it, "replaced"?: another author,
     * "accepted_by"?, "rejected_by"?, "given": its first version was the person's}. */
    json_t *versions;
    json_t *results;   /* a member, to the result of its last round */
    json_t *declared;  /* the lead's summary, while nothing has called it into question; else NULL */
    json_t *checked;   /* the report of the checks that the declaration passed; else NULL */
    json_t *stopped;   /* why a person ended it; else NULL */
    json_t *reminders; /* a member, to how many it has had since the last progress */
    json_t *rejected;  /* "SENDER RECIPIENT", to the rejections in a row */
    json_t *said;      /* the essence of each message since the last progress, to how often it was sent */
    json_t *seen;      /* a set of all that has counted as progress, and of the steps that made it */
    json_t *sent;      /* the id of a person's request, to that of its message */
    gboolean is_delivered;
    gboolean is_held;
    gint64 excused;       /* a person has seen the messages up to this one, circling or not */
    gint64 rounds;        /* ever added */
    gint64 rounds_before; /* when the budget was last granted */

    /* Not from the journal, and only in the host. */
    GPtrArray *teams; /* Team *: each version of team.md, since a round may still use an earlier one */
    char *rules;      /* the charter, the team's rules and the project's own */
    char *stamp;      /* of the files that all this was read from */
} Project;

extern const Way project_way;
extern const Fold project_folds[];

gpointer project_new(void);
void project_free(gpointer project);

/* Fails where the task is no project. */
gboolean project_require(const Task *task, GError **error);

/* These borrow. */
Project *project_of(const Task *task);
const Team *project_team(const Project *project);
json_t *project_message(const Project *project, gint64 id);
const char *project_lead(const Project *project);
const char *project_person(const Project *project);
const char *project_name(const Project *project, const char *id);
Language project_language(const Task *task);

gboolean project_is_human(const Project *project, const char *id);

/* Whether mail can wake it: it is in the team as that is now, and no human. */
gboolean project_is_agent(const Project *project, const char *id);

/* The limits of board/org/limits.h. */
gint64 project_limit(const Project *project, const char *name);
gboolean project_limit_is(const Project *project, const char *name, const char *value);

/* The id of a member or of the person, from a name as people and models type it. Borrowed. */
const char *project_find(const Project *project, const char *name, GError **error);
