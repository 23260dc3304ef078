#include "tools/forms/describe.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/forms/caveats.h"
#include "tools/forms/claims.h"
#include "tools/forms/digest.h"
#include "tools/forms/facts.h"
#include "tools/forms/filling.h"
#include "tools/forms/labels.h"
#include "tools/forms/layout.h"
#include "tools/forms/measures.h"
#include "tools/report.h"

enum {
    FACT_TOKENS = 2500
};

/* Owns all its members. */
typedef struct {
    Dataset *dataset;
    Wording *wording;
    json_t
        *tables; /* as in totals.h: those of the earlier reports, then those that the instruction asks for */
    json_t *facts;
} Study;

static void study_clear(Study *study)
{
    json_decref(study->facts);
    json_decref(study->tables);
    g_clear_pointer(&study->wording, wording_free);
    g_clear_pointer(&study->dataset, dataset_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

static gboolean has_columns(const Dataset *dataset, const json_t *table)
{
    static const char *const parts[] = {"filters", "groups", "measures"};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        json_each (user, json_object_get(table, parts[i]))
            if (!dataset_field(dataset, json_text(user, "column")) &&
                !json_text_is(user, "function", "count"))
                return FALSE;
    return TRUE;
}

static gboolean only_counts(const json_t *table)
{
    const json_t *measures = json_object_get(table, "measures");
    return json_array_size(measures) == 1 && json_text_is(json_array_get(measures, 0), "function", "count");
}

/* Facts carry no filters of their own, so only tables over the same rows as the first are taken. One with
 * figures leads. */
static void take_earlier_tables(const Study *study)
{
    json_each (report, study->dataset->job->earlier) {
        const json_t *form = json_object_get(report, "data");
        json_each (computed, json_object_get(form, "computed"))
            dataset_compute(study->dataset, computed, NULL);
        json_each (table, json_object_get(form, "tables")) {
            const json_t *first = json_array_get(study->tables, 0);
            if (has_columns(study->dataset, table) &&
                (!first || json_equal(json_object_get(first, "filters"), json_object_get(table, "filters"))))
                json_array_insert_new(
                    study->tables,
                    only_counts(first) && !only_counts(table) ? 0 : json_array_size(study->tables),
                    json_deep_copy(table));
        }
    }
}

static void take_own_table(const Study *study, json_t *table)
{
    const json_t *first = json_array_get(study->tables, 0);
    json_t *measures = json_object_get(table, "measures");
    gboolean has_groups = json_array_size(json_object_get(table, "groups")) > 0;
    json_object_set_new(table, "asked", json_boolean(has_groups || json_array_size(measures)));
    g_autoptr(json_t) implied = measures_implied(study->wording);
    if (json_equal(measures, implied))
        json_array_clear(measures); /* a bare "total" is the report's */
    if (!json_array_size(measures))
        json_array_append(measures, json_array_get(first ? json_object_get(first, "measures") : implied, 0));
    json_array_append(study->tables, table);
    g_autoptr(json_t) usual = !first && !has_groups ? layout_usual_groups(study->dataset) : NULL;
    if (usual)
        json_array_append_new(study->tables,
                              json_pack("{s[] sO sO}", "filters", "groups", usual, "measures", measures));
}

static void add_cleaning(const Study *study)
{
    gint64 removed = 0;
    json_each (report, study->dataset->job->earlier)
        removed += json_int(json_object_get(report, "data"), "rows") -
                   json_int(json_object_get(report, "data"), "kept");
    if (removed)
        fact_add(study->facts, "cleaning",
                 phrase(study->dataset->job->desk->language, "describe.cleaning", "count",
                        NUMBER_TEXT(removed), NULL));
}

static gboolean study_open(Study *study, const FormJob *job, GError **error)
{
    *study = (Study){dataset_open(job, error), NULL, json_array(), json_array()};
    if (!study->dataset || !study->dataset->table)
        return study->dataset != NULL;
    take_earlier_tables(study);
    study->wording = wording_read(study->dataset);
    g_autoptr(json_t) own = layout_read(study->wording);
    json_each (table, json_object_get(own, "tables"))
        take_own_table(study, table);
    g_autoptr(json_t) filters = json_array();
    json_each (table, study->tables)
        measures_extend(filters, json_object_get(table, "filters"));
    json_each (table, study->tables) {
        json_object_set(table, "filters", filters);
        if (!facts_add(study->facts, study->dataset, table, error))
            return FALSE;
    }
    add_cleaning(study);
    return TRUE;
}

static gboolean asks_for_advice(const Mention *m)
{
    return m->cue == CUE_SUGGEST || mention_means(m, CUE_CHART, "advised");
}

static gboolean is_about_rows(const Mention *m)
{
    return !m->used && (mention_names_rows(m) || mention_is_test(m)) && m->cue != CUE_DATA;
}

/* Words of tone and audience change no fact, but one that narrows the rows or names a topic might. */
static gboolean is_harmless(const Mention *m)
{
    const Mention *after = m + 1;
    while (IS(after, CUE_UNKNOWN, CUE_NARROW))
        after++;
    switch (m->cue) {
    case CUE_UNKNOWN:
    case CUE_NARROW:
        return !(IS(m - 1, CUE_ONLY, CUE_DROP) && !clause_find(m, CUE_LIMIT)) &&
               !(mention_means(m - 1, CUE_MAKE, "say") && m->joined && !sentence_find(m, CUE_CHART)) &&
               !(after->joined && is_about_rows(after)) &&
               (m->cue != CUE_NARROW || !m->linked || mention_is_han(m));
    case CUE_CHART:
        return *m->sense || m[-1].cue != CUE_MAKE || mention_means(m - 1, CUE_MAKE, "say") ||
               sentence_has(m, asks_for_advice);
    case CUE_HARD:
        return ((m->told || m->definite) && !g_str_equal(m->sense, "scale")) ||
               g_str_equal(m->sense, "draw") || g_str_equal(m->sense, "join") || IS(m - 1, CUE_DROP, CUE_NOT);
    case CUE_NOUN:
        return layout_covers(m) || concept_is(m->concept, "sales") || concept_is(m->concept, "amount");
    case CUE_DROP:
    case CUE_NOT:
    case CUE_COMPARE:
    case CUE_BOUND:
    case CUE_NUMBER:
        return !is_about_rows(m + 1) && !is_about_rows(m - 1);
    default:
        return !IS(m, CUE_VALUE, CUE_DATE, CUE_LANGUAGE);
    }
}

static ToolStatus deliver(ToolCall *call, const Study *study, const char *text, GError **error)
{
    const FormJob *job = study->dataset->job;
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    g_autofree char *content = g_strconcat(stripped, "\n", NULL);
    json_each (output, job->outputs)
        if (!deliverable_write(job->desk, json_string_value(output), content, error))
            return TOOL_FAILED;
    g_autoptr(json_t) notes = json_array();
    const json_t *first = json_array_get(study->tables, 0);
    if (!json_array_size(job->earlier) && !caveats_note(study->dataset, first, notes, error))
        return TOOL_FAILED;
    g_autofree char *words = table_words(study->dataset, first);
    g_autofree char *evidence = phrase(job->desk->language, "describe.evidence", "basis", words, NULL);
    return filling_done(call, stripped, evidence, notes, NULL);
}

static ToolStatus write_by_code(ToolCall *call, const Study *study, GError **error)
{
    g_autofree char *doubt = wording_unexplained(study->wording, is_harmless);
    g_autofree char *text = digest_write(study->wording, study->facts);
    ToolStatus status =
        text ? deliver(call, study, text, error)
             : filling_give_up(call, REPORT_FAILED, phrase_lookup(call->desk->language, "describe.too_long"));
    return filling_with_doubt(call, status, doubt, error);
}

static ToolStatus take_from_model(ToolCall *call, const Study *study, GError **error)
{
    const FormJob *job = study->dataset->job;
    const char *text = json_text(call->arguments, "text");
    if (text_is_blank(text))
        fail(error, CADRE_ERROR_FAILED, "Write the summary in \"text\".");
    else if (!digest_fits(text, job->limits))
        fail(error, CADRE_ERROR_FAILED, "At %ld characters and %ld words it is too long. Shorten it.",
             text_characters(text), text_words(text));
    else if (claims_check(text, study->facts, job->instruction, error))
        return deliver(call, study, text, error);
    return TOOL_FAILED;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_auto(Study) study = {0};
    if (!study_open(&study, job, error))
        return filling_fail(call, error);
    g_autofree char *why = filling_objection(call)
                               ? g_strdup(filling_objection(call))
                               : caveats_obstacle(study.dataset, json_array_get(study.tables, 0));
    json_each (output, job->outputs)
        if (!why && !desk_is_prose(json_string_value(output)))
            why = phrase(job->desk->language, "describe.not_prose", "file", json_string_value(output), NULL);
    if (why)
        return filling_give_up(call, REPORT_UNFIT, why);
    return job->small ? write_by_code(call, &study, error) : take_from_model(call, &study, error);
}

Sheet *describe_prepare(const FormJob *job, GError **error)
{
    g_auto(Study) study = {0};
    if (job->small)
        study.dataset = dataset_open(job, error);
    if (job->small ? !study.dataset : !study_open(&study, job, error))
        return NULL;
    if (job->small || !study.dataset->table)
        return filling_by_code(job, "describe", run);
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autofree char *files = json_join(study.dataset->files, ", ");
    g_autofree char *basis = table_words(study.dataset, json_array_get(study.tables, 0));
    g_string_append_printf(facts, "%s: %s\n", files, basis);
    json_each (fact, study.facts)
        if (text_tokens(facts->str) + text_tokens(json_text(fact, "text")) < FACT_TOKENS)
            g_string_append_printf(facts, "- %s\n", json_text(fact, "text"));
    return filling_by_model(job, "describe", json_pack("{s{ss}}", "text", "type", "string"),
                            phrase_lookup(job->desk->language, "describe.guide"), facts->str, run);
}
