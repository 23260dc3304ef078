#include "tools/forms/filling.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/report.h"

enum {
    FORM_TOKENS = 1200,
    LEAST_PROFILE_TOKENS = 120
};

Sheet *filling_keep_job(Sheet *sheet, const FormJob *job)
{
    sheet->tool.data = g_memdup2(job, sizeof *job);
    sheet->free_data = g_free;
    return sheet;
}

const FormJob *filling_job(const ToolCall *call)
{
    return call->tool->data;
}

json_t *filling_object(json_t *properties)
{
    json_t *required = json_array();
    const char *name;
    json_t *schema;
    json_object_foreach (properties, name, schema)
        json_append_text(required, name);
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", FALSE);
}

Sheet *filling_by_code(const FormJob *job, const char *name,
                       ToolStatus (*run)(ToolCall *call, GError **error))
{
    Sheet *sheet = sheet_new(name, filling_object(json_object()), json_array(), run);
    sheet->answer = json_object();
    return filling_keep_job(sheet, job);
}

Sheet *filling_ask(const FormJob *job, const char *name, json_t *schema, const char *guide,
                   const char *request, ToolStatus (*run)(ToolCall *call, GError **error))
{
    json_t *messages = json_pack("[{ss ss} {ss}]", "role", "system", "content", guide, "role", "user");
    json_set_text(json_array_get(messages, 1), "content", request);
    Sheet *sheet = sheet_new(name, schema, messages, run);
    sheet->max_tokens = FORM_TOKENS;
    return filling_keep_job(sheet, job);
}

Sheet *filling_by_model(const FormJob *job, const char *name, json_t *properties, const char *guide,
                        const char *material, ToolStatus (*run)(ToolCall *call, GError **error))
{
    Language language = job->desk->language;
    json_t *all = json_pack("{s{ss si}}", "unfit", "type", "string", "maxLength", 300);
    json_object_update_new(all, properties);
    g_autoptr(GString) request = g_string_new(material);
    phrase_append(request, language, "outline.instruction", "instruction", job->instruction, NULL);
    if (job->feedback)
        phrase_append(request, language, "outline.feedback", "feedback", job->feedback, NULL);
    return filling_ask(job, name, filling_object(all), guide, request->str, run);
}

char *filling_profiles(const FormJob *job, const json_t *paths, gsize most)
{
    const Desk *desk = job->desk;
    gsize tokens = MIN(most, desk->page_tokens);
    gsize count = json_array_size(paths);
    gsize shown = MIN(count, MAX(tokens / LEAST_PROFILE_TOKENS, 1));
    GString *profiles = g_string_new(NULL);
    for (gsize i = 0; i < shown; i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        g_autoptr(GError) error = NULL;
        g_autofree char *real = mounts_resolve(desk->mounts, path, ACCESS_READ, &error);
        g_autofree char *profile =
            real ? document_profile(&desk->reading, real, path, desk->language, tokens / shown, &error)
                 : NULL;
        g_string_append_printf(profiles, "%s\n\n", profile ? profile : error->message);
    }
    if (shown < count)
        phrase_append(profiles, desk->language, "outline.more_files", "count", NUMBER_TEXT(count - shown),
                      NULL);
    return g_string_free(profiles, FALSE);
}

const char *filling_objection(const ToolCall *call)
{
    const char *why = filling_job(call)->small ? NULL : json_text(call->arguments, "unfit");
    return text_is_blank(why) ? NULL : why;
}

ToolStatus filling_give_up(ToolCall *call, const char *status, const char *why)
{
    call->report = json_pack("{ss ss}", "status", status, "result", "");
    json_set_text(call->report, "failed", why);
    return TOOL_DONE;
}

ToolStatus filling_fail(ToolCall *call, GError **error)
{
    if (!filling_job(call)->small || !g_error_matches(*error, CADRE_ERROR, CADRE_ERROR_FAILED))
        return TOOL_FAILED;
    g_autoptr(GError) cause = g_steal_pointer(error);
    return filling_give_up(call, REPORT_UNFIT, cause->message);
}

ToolStatus filling_done(ToolCall *call, const char *result, const char *evidence, const json_t *notes,
                        json_t *data)
{
    g_autofree char *uncertainty = json_array_size(notes) ? json_join(notes, "\n") : NULL;
    call->report =
        json_pack("{ss sO* sO*}", "status", REPORT_DONE, "files", filling_job(call)->outputs, "data", data);
    json_set_text(call->report, "result", result);
    json_set_text(call->report, "evidence", evidence);
    json_set_text(call->report, "uncertainty", uncertainty);
    return TOOL_DONE;
}

ToolStatus filling_with_doubt(ToolCall *call, ToolStatus status, const char *doubt, GError **error)
{
    if (!doubt || (status != TOOL_DONE && !g_error_matches(*error, CADRE_ERROR, CADRE_ERROR_FAILED)))
        return status;
    g_clear_error(error);
    if (!json_text_is(call->report, "status", REPORT_DONE)) {
        g_clear_pointer(&call->report, json_decref);
        return filling_give_up(call, REPORT_UNFIT, doubt);
    }
    json_object_update_new(
        call->report, json_pack("{ss ss sb}", "status", REPORT_UNFIT, "failed", doubt, "provisional", TRUE));
    return TOOL_DONE;
}
