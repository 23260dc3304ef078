/* A round: one member, woken by its mail, works in a fresh context. Code reads the inbox, lists the work,
 * replies, writes the work log and finishes, so none of that can be skipped or costs a tool call.
 *
 * What the member says to the team stays a draft in its tools' results until the round ends. A draft has the
 * shape of a "posted" event. The caller owns each result, unless it is const. */
#pragma once

#include "board/org/mail.h"

enum {
    LARGEST_WINDOW = 32768 /* more than this is left to the work, and does not lengthen every prompt */
};

/* The ids of the round's mail are in its "briefed" event. These are copies of the messages. */
json_t *round_mail(Job *job);

/* The same for what the member has read, in this round or before, and has yet to answer. */
json_t *round_open(Job *job);

/* {"mail": [], "facts": {}, "rulings": {}}, from the results so far. */
json_t *round_draft(Job *job);

/* Makes `part`, which it takes over, a part of the draft once the call is recorded. */
ToolStatus round_add(ToolCall *call, json_t *part);

const char *round_member(const Job *job);
gboolean round_is_leads(Job *job);

/* The part of the window that a section of the prompt may take. */
gsize round_share(const Job *job, gsize divisor);

/* round_brief.c. The system prompt, and the whole opening of an open loop. `shown` gains the files that it
 * holds in full. */
char *round_system_prompt(Job *job, gboolean is_for_form);
json_t *round_messages(Job *job, const json_t *mail, json_t *shown);

/* What the member has to do and is waiting for, a line each, once `sent` has gone too. */
char *round_work_list(Job *job, const json_t *open, const json_t *sent);

/* round_tools.c. Adds the tools with which this member talks to the team. */
void round_add_tools(Job *job, GPtrArray *tools);
gboolean round_tool_is_ours(const char *name);

/* round_guard.c, as Way.guard. */
char *round_guard(Job *job, const json_t *result, const json_t *changes);
gboolean path_is_draft(const char *name);

/* round_led.c. Where code can lead a small model through the round, sets *is_led and, unless it waits,
 * *report. It may add to `draft`. */
gboolean round_lead_through(Job *job, json_t *draft, gboolean *is_led, json_t **report, GError **error);

/* round_reply.c. Completes the draft with the replies and notes that the member owes. */
void round_reply(Job *job, json_t *draft, const json_t *report);

/* Whether the member expects more before it can answer `asked`, or at all if that is NULL, once `sent` has
 * gone. */
gboolean round_is_waiting(Job *job, const json_t *sent, const json_t *asked);
