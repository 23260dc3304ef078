/* The kinds of step in a project, and what adds them. */
#pragma once

#include "board/org/project.h"

/* Why a "call" step wants a person. */
#define CALL_BUDGET "budget"
#define CALL_STUCK "stuck"
#define CALL_CONFLICT "conflict" /* about its "fact" */
#define CALL_ANSWER "answer"     /* to its "message" */

gboolean step_round(Job *job, GError **error);
gboolean step_rules(Job *job, GError **error);
gboolean step_condense(Job *job, GError **error);
gboolean step_call(Job *job, GError **error);
gboolean step_check(Job *job, GError **error);

/* opening.c, as board/way.h describes `open`. */
gboolean project_open(Ledger *ledger, const json_t *request, GError **error);

/* Reads the team, the rules and the request again if they have changed. Under the ledger's lock. */
gboolean project_organise(Ledger *ledger, GError **error);

/* Brings the outbox up to date with the team's files, unless a person is to confirm them at the end. */
gboolean project_publish(Ledger *ledger, GError **error);

/* The text of a team template that has no mistakes, in the language of `request` where it is a shipped one.
 * PROJECT_TEAM names the workspace's own. Owned by the caller. */
char *project_template(const Config *config, const char *name, const char *request, GError **error);

/* course.c, as board/way.h describes `advance`. */
gboolean project_advance(Ledger *ledger, GError **error);

/* The next step of that kind, owned by the caller. */
json_t *project_step(const Task *task, const char *kind);

/* requests.c. Each may name the "account" that acts. Where no answer is given, it is {}.
 *
 *   {"do": "send", "task", "content", "from"?, "to"?, "kind"?, "may_repeat"?}
 *                                                          {"message", "view", "held", "is_new", "wakes"}
 *   {"do": "flag", "task", "ids", "read"}
 *   {"do": "rule", "task", "name", "value", "reason"?}
 *   {"do": "hold", "task", "held"}
 *   {"do": "found", "task"} opens what project_found made  {"task"} */
Request request_send, request_flag, request_rule, request_hold, request_found;

/* Fails where the task is no project. The caller releases it. */
Ledger *project_ledger(Board *board, const char *name, GError **error);
