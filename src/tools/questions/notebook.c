#include "tools/questions/notebook.h"

#include "base/files.h"
#include "tools/builtin.h"
#include "tools/sandbox.h"

enum {
    ERROR_TOKENS = 80
};

gboolean notebook_is_available(const Role *role)
{
    g_autofree char *libraries = python_libraries();
    return role && role_has_tool(role, "run_python") && strstr(libraries, "pandas") &&
           strstr(libraries, "scipy");
}

/* Cadre's reader has settled the encoding, the header and the spelling of numbers and dates. */
static gboolean save_rows(const Dataset *dataset, const char *folder, json_t *job, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    fields_each (field, dataset) {
        if (!field->column)
            continue;
        g_autofree char *name = sql_identifier(field->name);
        g_string_append_printf(sql, "%s %s AS %s", sql->len ? "," : "SELECT", field->sql, name);
        if (field->column->type == COLUMN_DATE)
            json_append_text(json_object_get(job, "dates"), field->name);
        else if (field->column->type == COLUMN_TEXT)
            json_set_text(json_object_get(job, "types"), field->name, "str");
    }
    g_string_append_printf(sql, " FROM %s", dataset->from->str);
    g_autofree char *path = g_build_filename(folder, "rows.csv", NULL);
    return tables_save(dataset->tables, &(Query){sql->str, .cancel = dataset->job->desk->cancel}, path,
                       error) >= 0;
}

static json_t *read_result(const ProcessResult *result, GError **error)
{
    const char *last_line = strrchr(g_strchomp(result->output->str), '\n');
    g_autofree char *said = g_utf8_make_valid(last_line ? last_line + 1 : result->output->str, -1);
    json_t *values = process_succeeded(result) ? json_loads(said, 0, NULL) : NULL;
    g_autofree char *why = text_clip(*said ? said : "It met a limit of the sandbox.", ERROR_TOKENS);
    if (!values)
        fail(error, CADRE_ERROR_FAILED, "%s", why);
    return values;
}

static json_t *run_in(const char *folder, const Dataset *dataset, json_t *job, gint64 deadline,
                      GError **error)
{
    if (!save_rows(dataset, folder, job, error))
        return NULL;
    g_autofree char *text = json_to_text(job);
    g_autofree char *path = g_build_filename(folder, "job.json", NULL);
    if (!files_write(path, text, -1, error))
        return NULL;
    g_autoptr(Mounts) mounts = mounts_new();
    mounts_add(mounts, "table", folder, FALSE);
    Desk desk = *dataset->job->desk;
    desk.mounts = mounts;
    g_autoptr(GBytes) source = g_resources_lookup_data("/cadre/notebook.py", 0, NULL);
    Limit limit;
    g_autoptr(ProcessResult) result = sandbox_run(
        &desk, &(Script){PYTHON, "notebook.py", g_bytes_get_data(source, NULL)}, deadline, &limit, error);
    return result ? read_result(result, error) : NULL;
}

json_t *notebook_run(const Dataset *dataset, const char *code, const json_t *blanks, gint64 deadline,
                     GError **error)
{
    g_autofree char *cache = g_canonicalize_filename(dataset->job->desk->reading.cache, NULL);
    g_autofree char *folder = g_build_filename(cache, "notebook-XXXXXX", NULL);
    if (!files_make_folder(cache, 0700, error) || (!g_mkdtemp(folder) && !fail_errno(error, folder)))
        return NULL;
    g_autoptr(json_t) job = json_pack("{ss sO s{} s[]}", "code", code, "blanks", blanks, "types", "dates");
    json_t *values = run_in(folder, dataset, job, deadline, error);
    files_remove(folder, NULL);
    return values;
}
