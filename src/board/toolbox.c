#include "board/toolbox.h"

#include "documents/tables.h"
#include "tools/registry.h"

static gboolean has_only_tables(const Job *job)
{
    json_each (input, job->inputs)
        if (!tables_can_read(json_string_value(input)))
            return FALSE;
    return job_has_tables(job);
}

static gboolean can_help(const Job *job, const char *tool, gboolean shows_all)
{
    static const char *const for_looking[] = {"read", "find", "grep", NULL};
    static const char *const for_tables[] = {"sql", "chart", NULL};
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
    return tools;
}
