/* A task as commands show it. The caller owns each result. */
#pragma once

#include "base/text.h"
#include "board/task.h"

#define STATUS_NEW "new"
#define STATUS_RUNNING "running"
#define STATUS_WAITING "waiting" /* for a person */
#define STATUS_PAUSED "paused"   /* interrupted, or stopped by something to fix; `cadre run` goes on */
#define STATUS_BLOCKED "blocked" /* behind a task that is not done */
#define STATUS_IDLE "idle"       /* it has no fixed end, and nothing to do for now */
#define STATUS_DONE "done"
#define STATUS_FAILED "failed"
#define STATUS_CANCELLED "cancelled"

/* {"task", "status", "reason"?, "request"?, "result", "notes": [], "files": [], "steps": [], "approvals": [],
 *  "usage"}. `active` says whether a host is working on it now. */
json_t *task_view(const Task *task, gboolean active);

/* The same, but its "steps" are only the first 20 that run, wait or failed. A long past adds little to its
 * cost. */
json_t *task_summary(const Task *task, gboolean active);

/* Its "approvals" alone. */
json_t *task_open_questions(const Task *task);

/* Every model call among `events`, totalled by the member `key`: {value: usage}. */
json_t *usage_by(const json_t *events, const char *key);

/* A step's report as the page that people read. */
char *report_markdown(const Step *step, const json_t *report, Language language);
void report_append_parts(GString *page, const json_t *report, Language language);
