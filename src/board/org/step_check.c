/* The checks behind a declaration that the project is done. What fails goes back to the lead. */
#include "board/org/steps.h"

#include "base/phrases.h"
#include "board/org/mail.h"
#include "board/org/work.h"
#include "tools/registry.h"
#include "tools/report.h"

enum {
    OUTPUT_TOKENS = 400
};

static char *unaccepted_files(Job *job)
{
    g_autoptr(json_t) made = work_made(job);
    g_autoptr(json_t) unaccepted = json_array();
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    json_each (path, project_limit_is(project, "review", "all") ? made : NULL)
        if (!json_text(json_object_get(project->versions, json_string_value(path) + strlen(OUTBOX)),
                       "accepted_by"))
            json_array_append(unaccepted, path);
    g_autofree char *list = json_join(unaccepted, ", ");
    return json_array_size(unaccepted) ? phrase(job->desk.language, "project.unaccepted", "files", list, NULL)
                                       : NULL;
}

static json_t *results_so_far(Job *job)
{
    g_autoptr(json_t) events = job->port.events(&job->port);
    json_t *results = json_array();
    json_each (event, events)
        if (json_text_is(event, "type", "result"))
            json_array_append(results, event);
    return results;
}

static gboolean run_command(Job *job, gsize index, const char *command, gboolean *waiting, GError **error)
{
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_ptr_array_add(tools, (gpointer)tool_find("exec"));
    g_autoptr(json_t) call = json_pack("{ss}", "command", command);
    g_autofree char *arguments = json_to_text(call);
    return gate_call(&(Gate){&job->port, &job->desk, tools}, NUMBER_TEXT(index), "exec", arguments, waiting,
                     error);
}

/* Stops at the first that fails, and sets *problem. */
static gboolean run_commands(Job *job, const json_t *commands, char **problem, gboolean *waiting,
                             GError **error)
{
    /* What a check leaves in its working copy is no part of the work. */
    job->port.commit = job->port.record;
    for (gsize i = 0; i < json_array_size(commands) && !*problem && !*waiting;) {
        const char *command = json_string_value(json_array_get(commands, i));
        g_autoptr(json_t) results = results_so_far(job);
        const json_t *result = json_array_get(results, i);
        if (!result && !run_command(job, i, command, waiting, error))
            return FALSE;
        g_autofree char *output = text_clip(json_text_or_empty(result, "text"), OUTPUT_TOKENS);
        if (result && !json_text_is(result, "status", RESULT_DONE))
            *problem = phrase(job->desk.language, "project.check_failed", "command", command, "output",
                              output, NULL);
        i += result != NULL;
    }
    return TRUE;
}

static gboolean send_back(Job *job, const char *problem, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    g_autofree char *text = phrase(job->desk.language, "project.not_done", "problem", problem, NULL);
    json_t *message = mail_new(RUNTIME, project_lead(project_of(job->ledger->task)), MAIL_REJECT, text);
    g_autoptr(json_t) event = mail_event(json_pack("[o]", message));
    return job_event(job, "posted") || job->port.record(&job->port, event, error);
}

static json_t *check_commands(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return json_incref(
        json_object_get(json_object_get(project_of(job->ledger->task)->organised, "limits"), "check"));
}

/* The person is told just what was checked, so that "done" claims no more than that. */
static char *what_passed(Job *job, const json_t *commands)
{
    g_autofree char *list = json_join(commands, "; ");
    g_autoptr(json_t) made = work_made(job);
    const char *name = json_array_size(commands) ? "project.passed_commands"
                       : json_array_size(made)   ? "project.passed_files"
                                                 : "project.passed_nothing";
    return phrase(job->desk.language, name, "commands", list, NULL);
}

gboolean step_check(Job *job, GError **error)
{
    g_autoptr(json_t) commands = check_commands(job);
    g_autofree char *problem = work_problems(job);
    gboolean waiting = FALSE;
    if (!problem)
        problem = unaccepted_files(job);
    if (!run_commands(job, commands, &problem, &waiting, error))
        return FALSE;
    if (waiting)
        return TRUE;
    g_autofree char *passed = what_passed(job, commands);
    g_autoptr(json_t) report = report_new(problem ? REPORT_FAILED : REPORT_DONE, problem ? problem : passed);
    return (!problem || send_back(job, problem, error)) && job_end(job, report, error);
}
