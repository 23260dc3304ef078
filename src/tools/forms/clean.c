#include "tools/forms/clean.h"

#include "base/phrases.h"
#include "tools/forms/caveats.h"
#include "tools/forms/filling.h"
#include "tools/forms/labels.h"
#include "tools/forms/remedies.h"
#include "tools/forms/rules.h"
#include "tools/forms/scrub.h"
#include "tools/report.h"

enum {
    PROFILE_TOKENS = 1500
};

static void tell_spellings(const Dataset *dataset, json_t *account)
{
    Language language = dataset->job->desk->language;
    g_autoptr(GString) respelled = g_string_new(NULL);
    g_autoptr(GString) variants = g_string_new(NULL);
    for (guint i = 0; i < dataset->table->columns->len; i++) {
        const Column *column = dataset->table->columns->pdata[i];
        if (column->respelled)
            list_append(respelled, language,
                        g_strdup_printf("%s (%s)", column->name, NUMBER_TEXT(column->respelled)));
        const char *spelling;
        json_t *usual;
        json_object_foreach (column->variants, spelling, usual)
            list_append(variants, language, g_strdup_printf("%s → %s", spelling, json_string_value(usual)));
    }
    g_autoptr(GString) asides = g_string_new(NULL);
    json_each (aside, dataset->table->asides)
        list_append(asides, language, g_strdup(json_text_or_empty(aside, "text")));
    const GString *lists[] = {respelled, variants, asides};
    static const char *const names[] = {"clean.respelled", "clean.variants", "clean.asides"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *listed = text_clip(lists[i]->str, 150);
        g_autofree char *sentence = *listed ? phrase(language, names[i], "list", listed, NULL) : NULL;
        json_append_text(account, sentence);
    }
}

static gboolean carry_out(ToolCall *call, const Dataset *dataset, const json_t *form, GError **error)
{
    const FormJob *job = dataset->job;
    g_autoptr(json_t) account = json_array();
    g_autoptr(json_t) notes = json_array();
    gint64 kept = scrub_run(dataset, form, account, notes, error);
    if (kept < 0)
        return FALSE;
    tell_spellings(dataset, account);
    const Table *table = dataset->table;
    g_autofree char *evidence = json_join(account, "\n");
    g_autofree char *result = phrase(job->desk->language, "clean.result", "file", table->file, "rows",
                                     NUMBER_TEXT(table->rows), "kept", NUMBER_TEXT(kept), NULL);
    json_t *money = json_array();
    fields_each (field, dataset)
        json_append_text(money, field->is_money ? field->name : NULL);
    g_autoptr(json_t) data =
        json_pack("{ss sO sI sI so}", "original", table->file, "cleaned", json_array_get(job->outputs, 0),
                  "rows", (json_int_t)table->rows, "kept", (json_int_t)kept, "money", money);
    filling_done(call, result, evidence, notes, data);
    return TRUE;
}

/* Several tables with the same columns are stacked, which cleaning cannot undo. */
static gboolean is_one_table(const Dataset *dataset)
{
    return json_array_size(dataset->files) == 1 && json_array_size(dataset->job->outputs);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(Dataset) dataset = dataset_open(job, error);
    if (!dataset)
        return TOOL_FAILED;
    g_autofree char *why = !is_one_table(dataset)    ? phrase(job->desk->language, "aggregate.no_table", NULL)
                           : filling_objection(call) ? g_strdup(filling_objection(call))
                                                     : caveats_obstacle(dataset, NULL);
    g_autoptr(json_t) remedies = job->small && !why ? remedies_read(dataset, job->instruction) : NULL;
    g_autoptr(Wording) wording = remedies ? wording_read_text(dataset, json_text(remedies, "rest")) : NULL;
    const json_t *form = wording ? rules_read(wording, remedies) : call->arguments;
    if (why)
        return filling_give_up(call, REPORT_UNFIT, why);
    g_autofree char *doubt =
        wording ? wording_unexplained(wording, rules_cover) ?: remedies_unmet(dataset, remedies) : NULL;
    ToolStatus status = carry_out(call, dataset, form, error) ? TOOL_DONE : filling_fail(call, error);
    return filling_with_doubt(call, status, doubt, error);
}

Sheet *clean_prepare(const FormJob *job, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_open(job, error);
    if (!dataset)
        return NULL;
    if (job->small || !is_one_table(dataset))
        return filling_by_code(job, "clean", run);
    g_autofree char *profiles = filling_profiles(job, dataset->files, PROFILE_TOKENS);
    return filling_by_model(job, "clean", scrub_properties(dataset),
                            phrase_lookup(job->desk->language, "clean.guide"), profiles, run);
}
