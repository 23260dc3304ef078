/* Runs a request through the forms as the board does, with given answers in place of a model. */
#pragma once

#include "desk_fixture.h"

#include "tools/forms/outline.h"

/* The report, or {"status": "refused", "failed": the error} for a call that goes back to the model. A small
 * model's questions are answered with `answer` if there is one, and else with {"status": "asked", "schema"}.
 */
static inline json_t *fill_sheet(const Desk *desk, Sheet *sheet, const json_t *answer, GError *error)
{
    g_autoptr(Sheet) owned = sheet;
    g_autoptr(json_t) schema = sheet ? json_loads(sheet->tool.schema, 0, NULL) : NULL;
    if (sheet && !sheet->answer && !answer)
        return json_pack("{ss sO}", "status", "asked", "schema", schema);
    g_autoptr(GString) text = g_string_new(NULL);
    ToolCall call = {.desk = desk, .text = text};
    if (sheet) {
        call.tool = &sheet->tool;
        call.arguments = sheet->answer ? sheet->answer : answer;
        if (schema_validate(schema, call.arguments, NULL, &error) &&
            sheet->tool.run(&call, &error) == TOOL_DONE)
            return call.report;
    }
    json_t *refusal = json_pack("{ss ss}", "status", "refused", "failed", error->message);
    g_error_free(error);
    return refusal;
}

static inline json_t *fill_form(const char *name, const FormJob *job, const json_t *answer)
{
    GError *error = NULL;
    Sheet *sheet = form_find(name) ? form_find(name)->prepare(job, &error) : outline_prepare(job, &error);
    return fill_sheet(job->desk, sheet, answer, error);
}

static inline json_t *inbox_files(const Desk *desk)
{
    g_autoptr(GPtrArray) paths = mounts_list(desk->mounts);
    json_t *inputs = json_array();
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_prefix(paths->pdata[i], "inbox/"))
            json_append_text(inputs, paths->pdata[i]);
    return inputs;
}

/* {"steps", "reports", "status"} on a small model. It stops at the first step that is not done. */
static inline json_t *run_request(Desk *desk, const char *request, const char *feedback, const json_t *answer)
{
    desk->language = text_language(request);
    g_autoptr(json_t) inputs = inbox_files(desk);
    FormJob job = {desk, request, inputs, .feedback = feedback, .small = TRUE};
    g_autoptr(json_t) plan = fill_form("outline", &job, NULL);
    json_t *reports = json_array();
    const char *status = json_text(plan, "status");
    json_each (step, json_object_get(plan, "data")) {
        job = (FormJob){desk,
                        json_text(step, "brief"),
                        json_object_get(step, "inputs"),
                        json_object_get(step, "outputs"),
                        json_object_get(step, "limits"),
                        reports,
                        .small = TRUE};
        json_t *report = json_text(step, "form") ? fill_form(json_text(step, "form"), &job, answer)
                                                 : json_pack("{ss}", "status", "open");
        json_array_append_new(reports, report);
        status = json_text(report, "status");
        if (!g_str_equal(status, "done"))
            break;
    }
    return json_pack("{sO* so ss}", "steps", json_object_get(plan, "data"), "reports", reports, "status",
                     status);
}
