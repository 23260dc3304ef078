/* What the routes about one task share: starting it without waiting, and showing its questions. */
#pragma once

#include "board/task.h"
#include "server/route.h"

/* The task that the path names. `events` may be NULL. The caller owns both. */
Task *exchange_task(const Exchange *exchange, json_t **events, GError **error);

/* Serves a "run" or "tool" request for `task` in the background. Takes over `request`; NULL is a plain run.
 */
void steering_start(Site *site, const char *task, json_t *request);

/* Gives `view` the "reason" why its task could not be started, which no journal has. */
void steering_explain(Site *site, json_t *view);

/* Adds "may_decide" to a question of a task in that scope, and for an approver the values that were masked.
 */
void steering_show_question(const Exchange *exchange, json_t *question, const char *scope);

gboolean steering_may_decide(const Account *account, const json_t *question, const char *scope);

/* The name under which the account decides. Borrowed. */
const char *steering_signature(const Account *account);

/* Whether the task's inbox is closed to the account, as it holds what a workflow masks. */
gboolean steering_hides_inbox(const Account *account, const Task *task);
