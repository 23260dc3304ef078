/* What becomes of a work step that says it is done: the checks pass it, send it back or mark it. */
#include "board/job.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/agreement.h"
#include "board/briefing.h"
#include "board/checks.h"
#include "board/outbox.h"
#include "board/reuse.h"
#include "config/policy.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/reading/coverage.h"
#include "tools/report.h"

enum {
    FREE_DRAFTS = 2
};

static gboolean commit_as(Job *job, const char *type, GError **error)
{
    g_autoptr(json_t) event = json_pack("{ss}", "type", type);
    return job->port.commit(&job->port, event, error);
}

static gboolean wrote_anything(const Job *job)
{
    json_each (event, job->step->history)
        if (json_text_is(event, "type", "result") && json_object_get(event, "files"))
            return TRUE;
    return FALSE;
}

/* A question's answer is delivered as a file too, so that a later task can read it. */
static gboolean save_answer(Job *job, const json_t *report, GError **error)
{
    const char *name = json_text(job->step->spec, "answer");
    if (!name || role_is_confined(job->role) ||
        json_array_size(json_object_get(job->step->spec, "outputs")) || wrote_anything(job))
        return TRUE;
    g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
    g_autofree char *text = g_strconcat(json_text(report, "result"), "\n", NULL);
    return deliverable_write(&job->desk, path, text, error) && commit_as(job, "saved", error);
}

static void list_files(const Job *job, json_t *report)
{
    json_object_set_new(report, "files", outbox_written_by(job->step));
}

static void add_note(json_t *report, const char *note)
{
    g_autofree char *notes =
        g_strstrip(g_strjoin("\n", json_text_or_empty(report, "uncertainty"), note, NULL));
    json_set_text(report, "uncertainty", notes);
}

static char *own_markdown(const Job *job, const char *path)
{
    if (!desk_is_prose(path) || !step_wrote_itself(job->step, path + strlen(OUTBOX)))
        return NULL;
    return g_str_has_suffix(path, ".md") ? desk_text(&job->desk, path, NULL) : marked_markdown_of(job, path);
}

/* The memo form says this itself. Any other deliverable made from parts gets it as its last line. */
static gboolean state_coverage(Job *job, json_t *report, GError **error)
{
    g_autofree char *coverage = coverage_text(job->coverage, job->desk.language);
    add_note(report, coverage);
    json_each (file, json_object_get(job->step->spec, "limits") ? NULL : json_object_get(report, "files")) {
        const char *path = json_string_value(file);
        g_autofree char *text = own_markdown(job, path);
        g_autofree char *longer = text ? g_strdup_printf("%s\n\n%s\n", g_strchomp(text), coverage) : NULL;
        if (text && !g_str_has_suffix(text, coverage) && !deliverable_write(&job->desk, path, longer, error))
            return FALSE;
    }
    return commit_as(job, "saved", error);
}

static gboolean send_back(Job *job, json_t *report, const char *problem, gboolean is_grounding,
                          GError **error)
{
    list_files(job, report);
    json_set_text(report, "status", REPORT_FAILED);
    json_set_text(report, "failed", problem);
    json_t *again = json_pack("{ss sb so*}", "feedback", problem, "open", TRUE, "challenged",
                              is_grounding ? json_true() : NULL);
    return job_again(job, report, again, TRUE, error);
}

/* Shown its failing code, a small model copies it. A fresh draft finds its prompt cached, and is so cheap
 * that the first few use up no round. */
static gboolean write_afresh(Job *job, json_t *report, const char *problem, GError **error)
{
    json_set_text(report, "status", REPORT_FAILED);
    json_set_text(report, "failed", problem);
    return job_again(job, report, json_pack("{sb sb}", "open", TRUE, "discard", TRUE),
                     job->step->attempt > FREE_DRAFTS, error);
}

static char *list_unfounded(const json_t *unfounded)
{
    g_autoptr(json_t) all = json_array();
    const char *place;
    json_t *claims;
    json_object_foreach ((json_t *)unfounded, place, claims)
        json_each (claim, claims)
            if (!json_has_text(all, json_string_value(claim)))
                json_array_append(all, claim);
    g_autofree char *list = json_join(all, "; ");
    return text_clip(list, 250);
}

/* A data file has no place for a mark, and a small model's figures about a table are simply wrong. */
static gboolean may_be_marked(const Job *job, const json_t *unfounded)
{
    const char *place;
    json_t *claims;
    json_object_foreach ((json_t *)unfounded, place, claims)
        if (!g_str_equal(place, THE_RESULT) && !desk_is_prose(place))
            return FALSE;
    gboolean had_its_chance =
        json_flag(job->step->again, "challenged") || job->step->rounds >= job->desk.config->review_rounds;
    return had_its_chance && !(job->traits.small && job_has_tables(job));
}

/* Leaves *problem NULL where all that the model typed is borne out, or is now marked. */
static gboolean ground(Job *job, json_t *report, char **problem, GError **error)
{
    g_autoptr(json_t) unfounded = check_grounding(job, report);
    if (json_object_size(unfounded) == 0)
        return TRUE;
    g_autofree char *list = list_unfounded(unfounded);
    if (!may_be_marked(job, unfounded)) {
        *problem = phrase(job->desk.language, "board.unfounded", "list", list, NULL);
        return TRUE;
    }
    g_autofree char *note = phrase(job->desk.language, "board.unverified", "list", list, NULL);
    add_note(report, note);
    return mark_unfounded(job, report, unfounded, error) && commit_as(job, "marked", error);
}

/* The next attempt starts from nothing, and is told nothing of this one. */
static gboolean work_out_again(Job *job, json_t *report, const char *figures, gboolean is_from_form,
                               GError **error)
{
    const char *earlier = json_text(job->step->again, "figures");
    json_set_text(report, "status", REPORT_FAILED);
    json_set_text(
        report, "failed",
        phrase_lookup(job->desk.language, earlier ? "board.attempts_differ" : "board.attempt_unconfirmed"));
    /* A form's attempts are short, and may agree with any before them. */
    g_autofree char *all = g_strjoin(" ", figures, is_from_form ? earlier : NULL, NULL);
    return job_again(job, report,
                     json_pack("{ss sb sb}", "figures", all, "open", !is_from_form, "discard", TRUE),
                     earlier != NULL, error);
}

/* Faulty code finds nothing in many ways, so that takes three attempts, and none that found something. */
static gboolean is_confirmed(const Job *job, const json_t *report, const char *figures)
{
    const char *earlier = json_text_or_empty(job->step->again, "figures");
    g_autofree char *twice = g_strjoin(" ", figures, figures, NULL);
    return json_flag(report, "found_nothing") ? g_str_equal(earlier, twice)
                                              : strstr(earlier, figures) != NULL;
}

static gboolean pass(Job *job, json_t *report, gboolean is_from_form, GError **error)
{
    list_files(job, report);
    g_autofree char *figures = !is_from_form && agreement_is_needed(job)
                                   ? agreement_figures(job, report)
                                   : g_strdup(json_text(report, "figures"));
    if (figures && !is_from_form && !agreement_has_computed(job))
        return send_back(job, report, phrase_lookup(job->desk.language, "board.not_computed"), FALSE, error);
    if (figures && !is_confirmed(job, report, figures))
        return work_out_again(job, report, figures, is_from_form, error);
    if (job->coverage && !is_from_form && !state_coverage(job, report, error))
        return FALSE;
    if (json_text(job->step->spec, "part_of"))
        json_object_set(report, "sources", json_object_get(job->step->spec, "inputs"));
    reuse_keep(job, report);
    return job_end(job, report, error);
}

/* Work on a file that changed under it fits neither version, and must be neither delivered nor reused. */
static gboolean check_inbox(Job *job, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    gboolean is_part = json_text(job->step->spec, "part_of") != NULL;
    const char *path;
    json_t *hash;
    json_object_foreach (json_object_get(job->opened, "material"), path, hash) {
        if (!json_text(job->ledger->stamps, path) || (is_part && !json_has_text(job->inputs, path)))
            continue;
        g_autofree char *real = task_path(job->ledger->task, path);
        g_autofree char *identity = files_identity(real);
        if (!json_text_is(job->ledger->stamps, path, identity))
            return ledger_record(job->ledger, json_pack("{ss}", "type", "outdated"), error) &&
                   fail(error, CADRE_ERROR_INPUT, _("%s changed while the task was running. Run it again."),
                        path);
    }
    return TRUE;
}

/* A worker's lead has the note to judge by. Another format, or another name, may be all that was asked for.
 */
static gboolean was_to_change(const Job *job)
{
    return job->dictation && !json_text(job->opened, "worker") &&
           !phrase_matches("board.may_copy", json_text_or_empty(job->step->spec, "brief"));
}

gboolean job_accept(Job *job, json_t *report, gboolean is_from_form, GError **error)
{
    if (!check_inbox(job, error))
        return FALSE;
    g_autofree char *problem =
        is_from_form || briefing_asks(job, ASKS_PAST) || briefing_asks(job, ASKS_KEEPING)
            ? NULL
            : check_claims(job, report);
    if (problem)
        return send_back(job, report, problem, FALSE, error);
    if (!is_from_form && !ground(job, report, &problem, error))
        return FALSE;
    if (problem)
        return send_back(job, report, problem, TRUE, error);
    briefing_cite(job, json_text_or_empty(job->step->spec, "brief"), report);
    if (!save_answer(job, report, error))
        return FALSE;
    problem = check_outputs_of(job, job->step);
    if (problem)
        return send_back(job, report, problem, FALSE, error);
    g_autofree char *copied = job->traits.small && !is_from_form ? check_copy(job) : NULL;
    if (copied && was_to_change(job))
        return write_afresh(job, report, copied, error);
    if (copied)
        add_note(report, copied);
    if (!check_tests(job, report, &problem, error))
        return FALSE;
    if (problem && job->dictation)
        return write_afresh(job, report, problem, error);
    return problem ? send_back(job, report, problem, FALSE, error) : pass(job, report, is_from_form, error);
}
