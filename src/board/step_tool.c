/* One tool call with no model. What it writes goes straight to the outbox, because a person asked for it. */
#include "board/job.h"

#include "board/outbox.h"
#include "tools/registry.h"
#include "tools/report.h"

static json_t *find_result(Job *job)
{
    g_autoptr(json_t) events = job->port.events(&job->port);
    json_each (event, events)
        if (json_text_is(event, "type", "result"))
            return json_incref(event);
    return NULL;
}

static gboolean call_tool(Job *job, const char *tool, const char *arguments, GError **error)
{
    g_autoptr(GPtrArray) tools = tools_offered(&job->desk, tool);
    Gate gate = {&job->port, &job->desk, tools};
    gboolean waiting;
    return gate_call(&gate, KIND_TOOL, tool, arguments, &waiting, error);
}

gboolean job_call_tool(Job *job, const char *tool, const char *arguments, json_t **report, GError **error)
{
    g_autoptr(json_t) recorded = find_result(job);
    if (!recorded && !call_tool(job, tool, arguments, error))
        return FALSE;
    g_autoptr(json_t) result = find_result(job);
    if (!result)
        return TRUE;
    gboolean is_done = json_text_is(result, "status", RESULT_DONE);
    *report = report_new(is_done ? REPORT_DONE : REPORT_FAILED, json_text(result, "text"));
    json_object_set(*report, "data", json_object_get(result, "data"));
    json_object_set_new(*report, "malformed", json_boolean(json_text_is(result, "status", RESULT_MALFORMED)));
    return TRUE;
}

gboolean step_tool(Job *job, GError **error)
{
    const json_t *spec = job->step->spec;
    g_autoptr(json_t) report = NULL;
    return job_call_tool(job, json_text(spec, "tool"), json_text(spec, "arguments"), &report, error) &&
           (!report ||
            (outbox_publish(job->ledger, job->step->written, error) && job_end(job, report, error)));
}
