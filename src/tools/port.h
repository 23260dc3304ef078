/* All that a turn and the gate know of their task. The board implements it for one attempt at one step,
 * and stamps each event with both; a worker passes each call on to that. Arguments are borrowed, and the
 * caller owns each result. */
#pragma once

#include "base/json.h"

/* A person's verdict on a question. */
#define VERDICT_APPROVED "approved"
#define VERDICT_REJECTED "rejected"

/* What a question is about. */
#define QUESTION_PLAN "plan"
#define QUESTION_DELIVERY "delivery"
#define QUESTION_CODE "code"
#define QUESTION_HELP "help"
#define QUESTION_READING "reading"
#define QUESTION_BUDGET "budget"
#define QUESTION_ACTION "action" /* a call with an effect outside the task */

typedef struct Port Port;
typedef struct Tool Tool;

struct Port {
    /* This attempt's events so far, as the journal holds them. */
    json_t *(*events)(Port *port);

    gboolean (*record)(Port *port, const json_t *event, GError **error);

    /* Makes all that was recorded durable, before an effect outside the task. */
    gboolean (*sync)(Port *port, GError **error);

    /* Records a "result" together with the files that changed in the working copy, as one event. Where
     * another step changed one of them first, none is kept and the result becomes a failure that says so. */
    gboolean (*commit)(Port *port, const json_t *result, GError **error);

    /* Sets *decision to {"verdict", "note"?} once a person has answered the question named `key`. Until
     * then it is NULL, the question is on record, and the caller must return so that the step can wait. */
    gboolean (*ask)(Port *port, const char *key, const char *kind, const char *text, json_t **decision,
                    GError **error);

    /* Adds steps to the task's graph. One whose id is already there is left as it is. */
    gboolean (*add_steps)(Port *port, const json_t *steps, GError **error);

    /* Milliseconds of work that the step may still spend. */
    gint64 (*budget_ms)(Port *port);

    /* Tokens read and written so far in the model call under way. Not recorded. */
    void (*progress)(Port *port, gsize read, gsize written);

    /* `ask` for a whole question: {"key", "kind", "text"} and any more that it should keep. The gate adds
     * "tool" and "arguments", and the decision then holds "arguments" too if the person edited them. */
    gboolean (*put)(Port *port, const json_t *question, json_t **decision, GError **error);

    /* Searches knowledge/ and any other folder that is mounted for that. The result is search_run's. */
    json_t *(*search)(Port *port, const char *query, gsize most, GError **error);

    /* May be NULL. Judges {"key", "tool", "arguments", "text"}, a call that would change something outside
     * the task, before any person is asked. Sets *decision as `ask` does, and is called again for the same
     * key after each wait, until the call starts. */
    gboolean (*vet)(Port *port, const json_t *call, json_t **decision, GError **error);

    /* May be NULL. The arguments that `tool` really gets, with placeholders put back. They are neither
     * recorded nor shown. NULL refuses the call, and the error goes to the model. */
    json_t *(*restore)(Port *port, const Tool *tool, const json_t *arguments, GError **error);

    /* Starts a worker on the arguments of `delegate`, once for each `key`. Sets *outcome to what the model is
     * told, or leaves it NULL where the step now waits for the worker. The error is for the model too. */
    gboolean (*delegate)(Port *port, const char *key, const json_t *brief, char **outcome, GError **error);

    /* Comes before each model call. Sets *waiting where a budget of tokens or money is used up; the caller
     * must then return so that the step can wait for a person. */
    gboolean (*afford)(Port *port, gboolean *waiting, GError **error);

    /* The rest may be NULL, and is for a step that spans machines. A call of a tool that is elsewhere goes
     * through the gate there: `call` is gate_call's {"key", "name", "arguments"}. `tool` is NULL for a name
     * that is not offered. */
    gboolean (*is_elsewhere)(Port *port, const Tool *tool);
    gboolean (*pass_on)(Port *port, const Tool *tool, const json_t *call, gboolean *waiting, GError **error);

    /* Adds the tools of an MCP server that runs on workers. They outlive the step. */
    void (*find_tools)(Port *port, const char *server, GPtrArray *found);
};

/* What budget_ms returns for a step with no limit. */
#define BUDGET_UNLIMITED G_MAXINT32
