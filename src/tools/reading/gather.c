/* Puts each file's result under its name, word for word. A small model would lose some in the retelling. */
#include "tools/reading/notes.h"

#include "documents/tables.h"
#include "tools/deliverable.h"
#include "tools/forms/filling.h"
#include "tools/quotation.h"
#include "tools/reading/coverage.h"

static ToolStatus gather(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(GString) page = g_string_new(NULL);
    const char *path;
    json_t *file;
    json_object_foreach ((json_t *)job->material, path, file) {
        g_autofree char *name = markdown_inline(source_name(path));
        g_string_append_printf(page, "## %s\n\n%s\n\n", name,
                               json_text_or_empty(file, json_text(file, "failed") ? "failed" : "result"));
    }
    g_autofree char *coverage = coverage_text(job->material, job->desk->language);
    g_string_append_printf(page, "%s\n", coverage);
    json_each (output, job->outputs)
        if (!deliverable_write(job->desk, json_string_value(output), page->str, error))
            return TOOL_FAILED;
    return filling_done(call, g_strchomp(page->str), coverage, NULL, NULL);
}

static Sheet *prepare_gather(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    return filling_by_code(job, "gather", gather);
}

const Form form_gather = {"gather", prepare_gather};
