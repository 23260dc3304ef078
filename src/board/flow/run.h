/* One pass over a workflow's step, for the files that carry it out. A pass starts from the top after every
 * wait, and each stage finds in the journal what it did before.
 *
 * A stage returns FALSE or NULL to end the pass: with `error` set, with `trouble` set because the step has
 * failed, or with neither because it waits. */
#pragma once

#include "board/flow/instance.h"
#include "tools/declared/declared.h"

/* Owns `scope.names`, `value` and `trouble`. */
typedef struct {
    Job *job;
    Instance *instance;
    const Flow *flow;
    const json_t *definition; /* the template's step, or what stands for one */
    Scope scope;
    json_t *value; /* what the step came to */

    /* {"text"}, and any of: "arguments", which a person may edit; "reply", the system's; and the flags
     * "is_final" (a person has said no), "is_fatal" (even under `on_fail: continue`), "is_denied" (the system
     * did not confirm), "is_unsent", "is_repeatable", "is_drafted" (by a model) and "may_overrule". */
    json_t *trouble;
    GError **error;
} Run;

gboolean step_flow(Job *job, GError **error);
gboolean step_think(Job *job, GError **error);
gboolean step_replay(Job *job, GError **error);

/* stages.c. Sets the trouble, and the flag if one is named. */
gboolean run_fail(Run *run, const char *flag, const char *text);

/* The same with a phrase, whose {detail} is filled in. */
gboolean run_fail_with(Run *run, const char *flag, const char *name, const char *detail);

/* As in tools/declared/expression.h, in the step's scope. A mistake is the step's trouble. */
json_t *run_fill(Run *run, const json_t *value);
json_t *run_value(Run *run, const char *expression);
gboolean run_holds(Run *run, const char *expression, gboolean *holds);

/* Takes over `event`. */
gboolean run_record(Run *run, json_t *event);

/* This attempt's last event of that type, borrowed; NULL if there is none. */
json_t *run_event(const Run *run, const char *type);

/* Goes on once `ms` have passed since the first call with this key. */
gboolean run_pause(Run *run, const char *key, gint64 ms);

/* The step of that id once it has ended. */
const Step *run_await(Run *run, const char *id);

/* The same for a new step, which it takes over and adds. Its id is this attempt's, with `label` and `number`.
 */
const Step *run_helper(Run *run, const char *label, int number, json_t *spec);

/* A person's decision, borrowed. With `arguments`, they may edit those. */
const json_t *run_ask(Run *run, const char *key, const char *text, const json_t *arguments);
gboolean is_approved(const json_t *decision);

/* The steps that this one may draw on, earliest first, as a set that the caller owns. */
json_t *run_ancestors(const Run *run);

/* tool_step.c, judging.c, files_step.c and team.c: what a step can do. Each sets run->value. */
gboolean run_tool(Run *run);
gboolean run_notify(Run *run);
gboolean run_judgement(Run *run);
gboolean run_files(Run *run);
gboolean run_team(Run *run);

/* calling.c. Calls the step's tool, waits for the work and has it confirmed. The caller owns the reply. */
json_t *call_and_confirm(Run *run, const Tool *tool, const json_t *arguments);

/* The template's tool of that name, which the caller clears. */
Declared run_declared(const Run *run, const char *name);

/* One call through the gate, tried a second time where that is safe. Borrowed from the "result" event. */
const json_t *call_with_retry(Run *run, const char *key, const Tool *tool, const json_t *arguments);

/* The "result" events among `events`, from the index `from` on, of the calls with that key. */
json_t *results_of(const json_t *events, gsize from, const char *key);
#define MAIN_CALL "call"

/* judging.c. `given` with the rest of `schema` filled in by the step's agent, and passed by the step's
 * checks, in which it is called `name`. The caller owns it. */
json_t *draft_and_check(Run *run, const char *name, const json_t *schema, const json_t *given,
                        const char *brief);

/* Whether `value` passes the step's checks. It may be NULL. */
gboolean run_checks(Run *run, const char *name, json_t *value);

/* thinking.c. Has a role fill in a form with these `properties` about the step's facts. The answer is
 * borrowed, and has "uncertainty" too. */
typedef struct {
    const char *label; /* with `number`, names it within the attempt */
    int number;
    const char *role;
    const char *question;
    const json_t *schema;
} Asking;
const json_t *run_think(Run *run, const Asking *asking);
gboolean is_uncertain(const Run *run, const json_t *answer);

/* "name: value" lines, which a small model reads better than JSON. */
void append_facts(GString *out, const char *name, const json_t *value);

/* team.c. Counts the hand-off to the step's role, and calls a person where there are too many, or circles. */
gboolean run_hand_off(Run *run);

/* failing.c. Ends the attempt, or waits, as the trouble and the step's `on_fail` say. */
gboolean run_handle_trouble(Run *run);

/* step.c. Ends the attempt with run->value as its fact. A `note` says that it failed but the instance goes
 * on. */
gboolean run_succeed(Run *run, const char *note);
