/* The reviewer judges the finished work against the user's own requirements, after code has checked it
 * once more. Only a blocking finding sends a step back; the others become notes. */
#include "board/job.h"

#include "base/phrases.h"
#include "board/checks.h"
#include "board/review.h"
#include "tools/report.h"

static void add_blocker(json_t *send_back, const char *step, const char *problem)
{
    const char *earlier = json_text(json_object_get(send_back, step), "feedback");
    g_autofree char *feedback = earlier ? g_strconcat(earlier, "\n", problem, NULL) : g_strdup(problem);
    json_object_set_new(send_back, step, json_pack("{ss sb}", "feedback", feedback, "open", TRUE));
}

static gboolean block(Job *job, json_t *send_back, GError **error)
{
    g_autoptr(json_t) problems = json_array();
    const char *step;
    json_t *again;
    json_object_foreach (send_back, step, again)
        json_array_append_new(problems, json_sprintf("%s: %s", step, json_text(again, "feedback")));
    g_autofree char *why = json_join(problems, "\n");
    g_autoptr(json_t) report = report_new(REPORT_FAILED, why);
    return job_send_back(job, report, json_incref(send_back), TRUE, error);
}

/* Code vouches for what a form made, and for code that passes the user's tests. */
static gboolean is_vouched_for(const Job *job)
{
    for (guint i = 0; i < job->earlier->len; i++)
        if (!step_used_form(job->earlier->pdata[i]) &&
            !json_text(step_report(job->earlier->pdata[i]), "tested"))
            return FALSE;
    return TRUE;
}

/* The quiz tells work from no work. A short answer, whose figures code has checked, leaves it nothing to
 * find. */
static gboolean is_short_answer(const Job *job)
{
    const Step *only = job->earlier->len == 1 ? job->earlier->pdata[0] : NULL;
    json_each (event, only ? only->history : NULL)
        if (json_flag(json_object_get(event, "dictation"), "is_brief"))
            return TRUE;
    return FALSE;
}

/* Where code cannot vouch for the work either, the user must know that nobody has. */
static gboolean pass_unjudged(Job *job, GError **error)
{
    Language language = job->desk.language;
    g_autoptr(json_t) report =
        report_new(REPORT_DONE,
                   phrase_lookup(language, is_vouched_for(job) ? "board.checked_by_code" : "board.unjudged"));
    if (!is_vouched_for(job))
        json_set_text(report, "uncertainty", phrase_lookup(language, "board.unreviewed"));
    return job_end(job, report, error);
}

static gboolean conclude(Job *job, const json_t *findings, GError **error)
{
    if (!findings)
        return pass_unjudged(job, error);
    g_autoptr(json_t) send_back = json_object();
    g_autoptr(json_t) notes = json_array();
    json_each (finding, findings) {
        if (json_flag(finding, "blocking"))
            add_blocker(send_back, json_text(finding, "step"), json_text(finding, "problem"));
        else
            json_append_text(notes, json_text(finding, "problem"));
    }
    if (json_object_size(send_back))
        return block(job, send_back, error);
    g_autoptr(json_t) report = report_new(REPORT_DONE, phrase_lookup(job->desk.language, "board.accepted"));
    g_autofree char *noted = json_join(notes, "\n");
    json_set_text(report, "uncertainty", noted);
    return job_end(job, report, error);
}

/* A later step may have spoilt a file that passed when it was made. */
static json_t *recheck(const Job *job)
{
    json_t *send_back = json_object();
    for (guint i = 0; i < job->earlier->len; i++) {
        const Step *step = job->earlier->pdata[i];
        g_autofree char *problem = check_outputs_of(job, step);
        if (problem)
            add_blocker(send_back, step->id, problem);
    }
    return send_back;
}

gboolean step_review(Job *job, GError **error)
{
    g_autoptr(json_t) spoilt = recheck(job);
    if (json_object_size(spoilt))
        return block(job, spoilt, error);
    g_autoptr(json_t) report = NULL;
    if (!job_meet_model(job, error))
        return FALSE;
    if (job->traits.small && (is_vouched_for(job) || is_short_answer(job) || review_is_beyond(job)))
        return pass_unjudged(job, error);
    if (!(job->traits.small ? review_by_quiz : review_in_full)(job, &report, error))
        return FALSE;
    if (json_text_is(report, "status", REPORT_DONE) || (report && job->traits.small))
        return conclude(job, json_object_get(report, "data"), error);
    /* A reviewer that will not make the call is asked once more, with no other way to answer. */
    if (json_text_is(report, "status", REPORT_STUCK))
        return job_again(job, report, json_pack("{sb}", "constrained", TRUE), FALSE, error);
    return !report || job_end(job, report, error);
}
