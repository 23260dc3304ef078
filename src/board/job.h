/* One attempt at one step, on one thread. A step's kind is a function over a Job. It is run again from the
 * top after every wait or crash, and finds what it did before among its events. */
#pragma once

#include "agent/turn.h"
#include "board/ledger.h"

#define OUTBOX "outbox/"

/* The Job owns the members from `folder` on. */
typedef struct {
    Port port; /* first, so that the port's functions can find their job */
    Models *models;
    Ledger *ledger;
    Step *step;
    gboolean is_bare; /* see Kind */
    const Role *role; /* NULL for a tool called by hand with no role */
    Desk desk;
    Talk talk; /* for its open loop, like `most_failures`; see Turn */
    int most_failures;
    ModelTraits traits; /* set by job_meet_model */
    char *folder;       /* the working copy */
    char *cache;
    char *place;
    json_t *opened;
    Mounts *mounts;
    json_t *reading;
    GPtrArray *earlier;       /* Step *: the work that it comes after, earliest first */
    json_t *inputs;           /* the files that its plan names, or else all that it can see */
    json_t *reports;          /* those of `earlier` */
    json_t *dictation;        /* for its open loop, as in agent/dictation.h; else NULL */
    json_t *coverage;         /* of its parts, once they have ended; else NULL */
    gboolean earlier_version; /* its inputs include what it delivered before a change */
} Job;

/* Begins or resumes the attempt, and runs it until it ends or waits. The caller has made the step busy. */
gboolean job_run(const Config *config, Models *models, Ledger *ledger, Step *step, GCancellable *cancel,
                 GError **error);

/* The kinds of step. An error stops the run but not the task. */
gboolean step_plan(Job *job, GError **error);
gboolean step_work(Job *job, GError **error);
gboolean step_replan(Job *job, GError **error);
gboolean step_review(Job *job, GError **error);
gboolean step_deliver(Job *job, GError **error);
gboolean step_tool(Job *job, GError **error);

/* Checks a work step's report and files, and ends the attempt accordingly. It adds to the report. */
gboolean job_accept(Job *job, json_t *report, gboolean is_from_form, GError **error);

/* Checks out the working copy, mounts the folders and lists the inputs. Only a bare kind need call it. */
gboolean job_lay_out(Job *job, GError **error);

/* Whether an input holds a table, or looks as if it should. */
gboolean job_has_tables(const Job *job);

/* This attempt's first event of that type, borrowed; NULL if it has none. */
const json_t *job_event(Job *job, const char *type);

/* Whether this attempt has put a question to a person. */
gboolean job_has_asked(Job *job);

/* Who is asked when that role works on this task. It borrows from both. */
Route job_route(const Job *job, const Role *role);

/* Starts the role's model if need be, and sizes the desk to its window. Comes before any turn. */
gboolean job_meet_model(Job *job, GError **error);

/* What the step was asked to do. It borrows from the job. */
FormJob job_brief(const Job *job);

/* Each is a turn, and sets *report as turn_run does. */
gboolean job_fill_form(Job *job, const Sheet *sheet, json_t **report, GError **error);
gboolean job_open_loop(Job *job, const json_t *messages, const GPtrArray *tools, json_t **report,
                       GError **error);

/* The attempt's one call, with no model. It sets *report likewise. */
gboolean job_call_tool(Job *job, const char *tool, const char *arguments, json_t **report, GError **error);

/* Ends the attempt, after which the job may only return. The report is borrowed. */
gboolean job_end(Job *job, const json_t *report, GError **error);

/* Ends it so that steps run again. `send_back` maps their ids to Step.again, and is taken over. A round
 * that `counts` is capped by review_rounds; past the cap the step fails with the report's "failed". */
gboolean job_send_back(Job *job, const json_t *report, json_t *send_back, gboolean counts, GError **error);

/* The same for this step alone. */
gboolean job_again(Job *job, const json_t *report, json_t *again, gboolean counts, GError **error);

/* A report with that status, owned by the caller. `text` is its result if done, and otherwise why not. */
json_t *report_new(const char *status, const char *text);

typedef enum {
    WAIT_GOES_ON, /* the wait is on record, and the caller must return so that the step can sleep */
    WAIT_SIGNALLED,
    WAIT_TIMED_OUT,
} Wait;

/* Waits, holding no thread, for `signal` or until `ms` after the first call with this `key`. A signal is the
 * id of a step, which raises it by ending, or any event's "signal" (Task.signals), such as the id of a post.
 * NULL means no signal, and -1 no timer. A timer keeps the run going; a signal alone does not. */
gboolean job_wait(Job *job, const char *key, const char *signal, gint64 ms, Wait *outcome, GError **error);

/* Fills in job->port. */
void job_connect_port(Job *job);
