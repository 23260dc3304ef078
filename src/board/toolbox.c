#include "board/toolbox.h"

#include "base/phrases.h"
#include "board/briefing.h"
#include "documents/tables.h"
#include "tools/desk.h"
#include "tools/errands.h"
#include "tools/registry.h"

static gboolean has_only_tables(const Job *job)
{
    json_each (input, job->inputs)
        if (!tables_can_read(json_string_value(input)))
            return FALSE;
    return job_has_tables(job);
}

/* A delegated run that turns texts in plain sight into one document. With no tool but `write` it is dictated.
 */
static gboolean only_retells(const Job *job, gboolean shows_all)
{
    const json_t *outputs = json_object_get(job->step->spec, "outputs");
    return json_text(job->opened, "worker") && shows_all && json_array_size(job->inputs) &&
           json_array_size(outputs) == 1 && desk_is_prose(json_string_value(json_array_get(outputs, 0))) &&
           !job_has_tables(job);
}

static gboolean can_help(const Job *job, const char *tool, gboolean shows_all)
{
    static const char *const for_looking[] = {"read", "find", "grep", NULL};
    static const char *const for_tables[] = {"sql", "chart", NULL};
    static const char *const for_acting[] = {"run_python", "exec",     "host_exec", "move",
                                             "delete",     "delegate", NULL};
    if (g_strv_contains(for_acting, tool))
        return !only_retells(job, shows_all);
    /* It would page through the rows, a minute for each page, and compute nothing. */
    if (g_str_equal(tool, "read") && role_has_tool(job->role, "sql") && has_only_tables(job))
        return FALSE;
    if (g_strv_contains(for_looking, tool))
        return !shows_all;
    if (g_strv_contains(for_tables, tool))
        return job_has_tables(job);
    /* It would finish with nothing written. Its turn ends by itself once the documents are there. */
    if (g_str_equal(tool, "finish"))
        return !turn_ends_by_writing(json_object_get(job->step->spec, "outputs"));
    return !g_str_equal(tool, "edit") || !role_has_tool(job->role, "write");
}

GPtrArray *toolbox_for(const Job *job, gboolean shows_all)
{
    GPtrArray *tools = tools_offered(&job->desk, NULL);
    for (guint i = tools->len; job->traits.small && i > 0; i--)
        if (!can_help(job, ((const Tool *)tools->pdata[i - 1])->name, shows_all))
            g_ptr_array_remove_index(tools, i - 1);
    if (job->traits.small)
        errands_narrow(tools, json_text_or_empty(job->step->spec, "brief"));
    return tools;
}

/* Code is run by the checks, so the model needs no tool for that. */
static gboolean can_only_write(const Job *job, const GPtrArray *tools, gboolean is_code)
{
    g_autoptr(GPtrArray) useful = briefing_tools(job, tools);
    for (guint i = 0; i < useful->len; i++) {
        const char *name = ((const Tool *)useful->pdata[i])->name;
        if (!g_str_equal(name, "write") && !g_str_equal(name, "finish") &&
            !(is_code && g_str_equal(name, "run_python")))
            return FALSE;
    }
    return TRUE;
}

static json_t *answer_dictation(const Job *job)
{
    gboolean has_files = json_array_size(job->inputs) > 0;
    const char *brief = json_text_or_empty(job->step->spec, "brief");
    return json_pack("{ss ss ss sb}", "tool", "finish", "into", "result", "opening",
                     has_files ? phrase_lookup(job->desk.language, "turn.answer_opening") : "", "is_brief",
                     has_files && (strchr(brief, '?') || strstr(brief, "？")));
}

/* Bare code is quickest. Where that has failed, the model may talk itself through the cases. */
static const char *opening_name(const Job *job, gboolean is_code)
{
    if (!is_code)
        return "turn.file_opening";
    return job->step->attempt > 1 ? "turn.careful_code_opening" : "turn.code_opening";
}

json_t *toolbox_dictation(const Job *job, const GPtrArray *tools)
{
    const json_t *outputs = json_object_get(job->step->spec, "outputs");
    const char *path = json_string_value(json_array_get(outputs, 0));
    gboolean is_code = path && g_str_has_suffix(path, ".py");
    if (!job->traits.small || json_array_size(outputs) > 1 || !can_only_write(job, tools, is_code))
        return NULL;
    if (!path)
        return answer_dictation(job);
    if (!role_has_tool(job->role, "write"))
        return NULL;
    g_autofree char *opening =
        phrase(job->desk.language, opening_name(job, is_code), "name", path + strlen(OUTBOX), NULL);
    return json_pack("{ss s{ss} ss ss+ so}", "tool", "write", "arguments", "path", path, "into", "content",
                     "opening", opening, "\n", "stops",
                     is_code ? json_pack("[ssss]", "```", "\ndef test_", "\n# test", "\n# Test")
                             : json_pack("[s]", "```"));
}
