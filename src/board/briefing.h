/* What a step is told beyond its brief: its role's memory, passages of knowledge/, and its skills. Code
 * chooses them once for each attempt, and records them as
 *
 *   {"type": "recalled", "preferences"?, "facts"?, "work"?, "passages"?, "skills"?, "hits"?, "asks"?,
 *    "may_remember"?, "after_scripts"?, "after_mail"?}
 *
 * where "asks" is one of the ASKS_ names. With nothing to tell there is no event, and the prompt is as it
 * was.
 */
#pragma once

#include "board/way.h"

/* What a brief with no material of its own is after. */
#define ASKS_PAST "past"           /* what the role did before */
#define ASKS_KNOWLEDGE "knowledge" /* an answer, and there are passages for it */
#define ASKS_FACT "fact"           /* an answer, and the role was told something about it */
#define ASKS_KEEPING "keeping"     /* only that something be remembered */

/* Serves {"do": "search", "query", "limit"} as search_run does, with {"text"} notices of progress. */
extern const Way briefing_way;

/* Mounts knowledge/ and the skills, where the job's role may use them. */
gboolean briefing_mount(Job *job, GError **error);

/* Chooses for `brief`, which is in the user's words. Comes after job_meet_model. job_open_loop does the rest.
 */
gboolean briefing_prepare(Job *job, const char *brief, GError **error);

/* This attempt's "recalled" event, borrowed; NULL if it has none. */
const json_t *briefing_of(const Job *job);
gboolean briefing_asks(const Job *job, const char *what);

/* Its texts alone, on which a step's result depends. The caller owns them. */
json_t *briefing_told(const Job *job);

/* Whether a model's call may have read knowledge/, a skill, or anything else that is mounted aside. */
gboolean briefing_is_consulted(const Job *job, const json_t *call);

/* Adds it to opening messages: skills to the first, which stays cached, and the rest to the last. */
void briefing_add(const Job *job, json_t *messages);

/* Those of `tools` that can be of use after that. The caller owns the array. */
GPtrArray *briefing_tools(const Job *job, const GPtrArray *tools);

/* Port.search. */
json_t *briefing_search(Port *port, const char *query, gsize most, GError **error);

/* Adds to the result of a question the file and line of each passage that it draws on. */
void briefing_cite(const Job *job, const char *question, json_t *report);

/* Keeps a summary of this step in its role's memory, in place of any earlier one. */
gboolean briefing_log(const Job *job, const char *brief, const json_t *report, GError **error);

/* The role's latest summary in this task, owned by the caller; NULL if there is none. */
char *briefing_last_log(const Job *job);

/* For the delivery: each role keeps a summary of its part, and a team's owner one of the whole. */
gboolean briefing_log_task(const Job *job, GError **error);

/* For a plan's step, once prepared: the one role that should have the whole request, borrowed; or NULL. */
const char *briefing_lone_role(const Job *job);

/* Gives a plan that code drafted to a role that can run the skill that it calls for. */
void briefing_cast(const Job *job, json_t *draft);

/* A small model need not be asked to remember what it was plainly told to. Sets *report where that was all
 * there was to do. */
gboolean briefing_obey(Job *job, const char *brief, json_t **report, GError **error);

/* The folder of this task's summaries, owned by the caller. A task's name can come round again. */
char *briefing_task_key(const Ledger *ledger);
