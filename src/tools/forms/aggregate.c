#include "tools/forms/aggregate.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/caveats.h"
#include "tools/forms/filling.h"
#include "tools/forms/filters.h"
#include "tools/forms/labels.h"
#include "tools/forms/layout.h"
#include "tools/forms/measures.h"
#include "tools/forms/outputs.h"
#include "tools/forms/questions.h"
#include "tools/forms/section.h"
#include "tools/forms/totals.h"
#include "tools/report.h"

enum {
    PROFILE_TOKENS = 1500,
    RESULT_TOKENS = 1200
};

/* "A report" with no more said is by month and by the first few kinds of rows. */
static void add_usual_tables(const Dataset *dataset, json_t *tables)
{
    g_autoptr(json_t) plain = json_incref(json_array_get(tables, 0));
    g_autoptr(json_t) groups = layout_usual_groups(dataset);
    if (json_array_size(groups))
        json_array_clear(tables);
    json_each (group, groups) {
        json_t *table = json_deep_copy(plain);
        json_array_append(json_object_get(table, "groups"), group);
        json_array_append_new(tables, table);
    }
}

static gboolean is_covered_after_cleaning(const Mention *m)
{
    return m->cue == CUE_CLEAN || layout_covers(m);
}

/* Fills the form from the instruction. Returns why it cannot, or NULL. */
static char *read_form(Dataset *dataset, const json_t *answers, json_t **form, json_t *notes)
{
    g_autoptr(Wording) wording = wording_read(dataset);
    questions_apply(wording, answers, notes);
    *form = layout_read(wording);
    json_t *tables = json_object_get(*form, "tables");
    json_t *first = json_array_get(tables, 0);
    gboolean open = !json_array_size(json_object_get(first, "groups")) &&
                    !json_array_size(json_object_get(first, "measures"));
    g_autoptr(json_t) implied = measures_implied(wording);
    json_each (table, tables)
        if (!json_array_size(json_object_get(table, "measures")))
            json_object_set(table, "measures", implied);
    mentions_each (m, wording->mentions)
        if (open && IS(m, CUE_RANK, CUE_WHICH))
            wording_doubt(wording, m); /* "the most" of nothing that was named */
    if (open && json_array_size(tables) == 1 && !json_int(first, "top"))
        add_usual_tables(dataset, tables);
    return wording_unexplained(wording, json_array_size(dataset->job->earlier) ? is_covered_after_cleaning
                                                                               : layout_covers);
}

static int decimals_of(const json_t *form)
{
    return json_object_get(form, "decimals") ? (int)json_int(form, "decimals") : -1;
}

/* "By month and region" may mean each on its own, so a report shows that too. */
static gboolean append_sections(GString *report, const Dataset *dataset, const json_t *table, int decimals,
                                GError **error)
{
    if (!section_append(report, dataset, table, decimals, error))
        return FALSE;
    const json_t *groups = json_object_get(table, "groups");
    if (!json_flag(table, "margins") || json_int(table, "top") || json_array_size(groups) < 2)
        return TRUE;
    json_each (group, groups) {
        g_autoptr(json_t) margin = json_pack("{sO s[O] sO}", "filters", json_object_get(table, "filters"),
                                             "groups", group, "measures", json_object_get(table, "measures"));
        if (!section_append(report, dataset, margin, decimals, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_rows(const Dataset *dataset, const json_t *table, GError **error)
{
    g_autofree char *where = filters_sql(dataset, json_object_get(table, "filters"), error);
    g_autoptr(json_t) row = where ? dataset_query(dataset, 1, error, "SELECT 1 FROM %s WHERE %s LIMIT 1",
                                                  dataset->from->str, where)
                                  : NULL;
    if (!row || result_cell(row, 0, 0))
        return row != NULL;
    g_autofree char *words = table_words(dataset, table);
    return fail(error, CADRE_ERROR_FAILED, _("No rows are left for this: %s"), words);
}

static char *write_report(const Dataset *dataset, const json_t *form, json_t *notes, GError **error)
{
    Language language = dataset->job->desk->language;
    g_autofree char *files = json_join(dataset->files, ", ");
    g_autofree char *sources = text_clip(files, 200);
    g_autoptr(GString) report = g_string_new(NULL);
    phrase_append(report, language, "aggregate.heading", "files", sources, NULL);
    g_string_append(report, "\n\n");
    json_each (table, json_object_get(form, "tables"))
        if (!append_sections(report, dataset, table, decimals_of(form), error))
            return NULL;
    if (json_array_size(notes))
        g_string_append_printf(report, "## %s\n\n", phrase_lookup(language, "aggregate.notes"));
    json_each (note, notes)
        g_string_append_printf(report, "- %s\n", json_string_value(note));
    return g_strconcat(g_strchomp(report->str), "\n", NULL);
}

static gboolean carry_out(ToolCall *call, Dataset *dataset, json_t *form, json_t *notes, GError **error)
{
    json_each (computed, json_object_get(form, "computed"))
        if (!dataset_compute(dataset, computed, error))
            return FALSE;
    g_autoptr(GString) evidence = g_string_new(NULL);
    json_each (table, json_object_get(form, "tables")) {
        g_autofree char *sql = totals_sql(dataset, table, -1, error);
        if (!sql || !check_rows(dataset, table, error) || !caveats_note(dataset, table, notes, error))
            return FALSE;
        g_autofree char *words = table_words(dataset, table);
        g_string_append_printf(evidence, "%s%s", table_index ? "\n" : "", words);
    }
    if (!evidence->len)
        return fail(error, CADRE_ERROR_FAILED,
                    "Give at least one table, or say in \"unfit\" why there is none.");
    gboolean needs_text = outputs_need_report(dataset->job);
    g_autofree char *report = write_report(dataset, form, notes, needs_text ? error : NULL);
    if ((needs_text && !report) ||
        !outputs_write(dataset, json_object_get(form, "tables"), decimals_of(form), report, error))
        return FALSE;
    gboolean is_short =
        report && (text_tokens(report) <= RESULT_TOKENS || !json_array_size(dataset->job->outputs));
    filling_done(call, is_short ? report : evidence->str, evidence->str, is_short ? NULL : notes, form);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(Dataset) dataset = dataset_open(job, error);
    if (!dataset)
        return TOOL_FAILED;
    g_autoptr(json_t) notes = json_array();
    g_autoptr(json_t) form = job->small ? NULL : json_deep_copy(call->arguments);
    g_autofree char *why =
        filling_objection(call) ? g_strdup(filling_objection(call)) : caveats_obstacle(dataset, NULL);
    g_autofree char *doubt = !why && job->small ? read_form(dataset, call->arguments, &form, notes) : NULL;
    json_each (table, json_object_get(form, "tables"))
        why = why ? why : caveats_obstacle(dataset, table);
    if (why)
        return filling_give_up(call, REPORT_UNFIT, doubt ? doubt : why);
    ToolStatus status = carry_out(call, dataset, form, notes, error) ? TOOL_DONE : filling_fail(call, error);
    return filling_with_doubt(call, status, doubt, error);
}

Sheet *aggregate_prepare(const FormJob *job, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_open(job, error);
    if (!dataset)
        return NULL;
    if (!dataset->table)
        return filling_by_code(job, "aggregate", run);
    if (job->small) {
        g_autoptr(Wording) wording = wording_read(dataset);
        return filling_keep_job(questions_sheet(wording, "aggregate", run), job);
    }
    g_autoptr(json_t) sources = json_copy(dataset->files);
    json_each (join, dataset->joins)
        json_array_append(sources, json_object_get(join, "file"));
    g_autofree char *profiles = filling_profiles(job, sources, PROFILE_TOKENS);
    g_autoptr(GString) material = g_string_new(profiles);
    fields_each (field, dataset)
        if (field->formula)
            phrase_append(material, job->desk->language, "aggregate.ready", "name", field->name, "formula",
                          field->formula, NULL);
    g_autofree char *outputs = json_join(job->outputs, ", ");
    phrase_append(g_string_append_c(material, '\n'), job->desk->language, "aggregate.outputs", "files",
                  outputs, NULL);
    return filling_by_model(job, "aggregate", totals_properties(dataset),
                            phrase_lookup(job->desk->language, "aggregate.guide"), material->str, run);
}
