#include "tools/forms/mending.h"

#include "base/phrases.h"

static gboolean add(json_t *form, const char *list, json_t *item)
{
    json_each (known, json_object_get(form, list))
        if (json_equal(known, item)) {
            json_decref(item);
            return TRUE;
        }
    return json_array_append_new(json_object_get(form, list), item) == 0;
}

static gboolean drop_rows(json_t *form, const Fault *fault, const char *test, const char *value)
{
    return add(form, "filters",
               json_pack("{ss ss ss s[s*]}", "action", "drop", "column", fault->field->name, "test", test,
                         "values", value));
}

/* What a blank name becomes is whatever name stands near it: one of its column's, or one in quotation marks
 * or with a capital. */
static char *name_near(Run run, const Part *own, const Field *field)
{
    for (const Part *part = own;
         part < run.end &&
         (part == own || !part->faults->len || g_array_index(part->faults, Fault, 0).kind == FAULT_VALUE);
         part++) {
        faults_each (fault, part)
            if (fault->cell && fault->field == field && !part_says(part, "either") &&
                (part == own || !part->is_item))
                return g_strdup(fault->cell);
        g_auto(GStrv) found = phrase_search("remedies.name", part->text);
        if (found && strstr(part->words, found[1]))
            return g_strdup(found[1]);
    }
    return NULL;
}

static gboolean mend_blanks(json_t *form, Run run, const Part *part, const Fault *fault)
{
    const Field *field = fault->field;
    const Part *source;
    guint remedy = run_remedy_for(run, part, &source);
    g_autofree char *filler = remedy == REMEDY_ZERO   ? g_strdup("0")
                              : remedy & REMEDY_WRITE ? part_filler(source)
                                                      : NULL;
    if (field->role == FIELD_TEXT && remedy != REMEDY_DROP &&
        (filler = filler ?: name_near(run, part, field)))
        remedy = remedy & REMEDY_DROP ? remedy : REMEDY_WRITE;
    if (field->column->blanks && field->column->unparsed && remedy != REMEDY_DROP)
        json_set_text(json_object_get(form, "narrowed"), field->name, fault->value ? "empty" : "word");
    if ((remedy == REMEDY_ZERO && field->role == FIELD_MEASURE) ||
        (remedy == REMEDY_WRITE && filler && field->role == FIELD_TEXT))
        return add(form, "fills",
                   json_pack("{ss ss ss}", "column", field->name, "with", "value", "value", filler));
    if (remedy == REMEDY_CLEAR)
        return add(form, "cleared", json_string(field->name));
    return remedy == REMEDY_DROP ? drop_rows(form, fault, "blank", NULL) : remedy == REMEDY_KEEP;
}

static gboolean mend_negatives(json_t *form, const Fault *fault, guint remedy)
{
    if (remedy == REMEDY_POSITIVE)
        return add(form, "positive", json_string(fault->field->name));
    return remedy == REMEDY_DROP ? drop_rows(form, fault, "below", "0") : remedy == REMEDY_KEEP;
}

static gboolean fills(Run run, const Field *field)
{
    parts_each (part, run)
        faults_each (fault, part)
            if (fault->kind == FAULT_BLANK && fault->field == field)
                return TRUE;
    return FALSE;
}

static gboolean renames(const json_t *form, const Field *field, const char *to)
{
    json_each (rename, json_object_get(form, "renames"))
        if (json_text_is(rename, "column", field->name) && json_text_is(rename, "to", to))
            return TRUE;
    return FALSE;
}

/* A value that is itself what should be written is no fault. */
static gboolean mend_value(json_t *form, Run run, const Part *part, const Fault *fault, guint remedy,
                           const Part *source)
{
    g_autofree char *filler = remedy == REMEDY_WRITE ? part_filler(source) : NULL;
    if (remedy == REMEDY_DROP)
        return fault->value && (fault->is_cited || source == part || part->is_item) &&
               !part_says(source, "omit") && drop_rows(form, fault, "is", fault->value);
    if (fills(run, fault->field))
        return TRUE;
    if (!filler || !json_object_get(fault->field->values, filler))
        return FALSE;
    if (!fault->value || g_str_equal(filler, fault->value))
        return renames(form, fault->field, filler);
    return add(form, "renames",
               json_pack("{ss ss ss}", "column", fault->field->name, "from", fault->value, "to", filler));
}

static gboolean mend_repeats(json_t *form, Run run, const Fault *fault)
{
    if (run_says(run, "spare_repeats") || (run_says(run, "by_date") && !run_says(run, "placed")))
        return FALSE;
    json_set_text(form, "duplicates", "exact");
    gboolean prefers =
        run_says(run, "first") || run_says(run, "last") || run_keeps_neither(run) || run_says(run, "prefers");
    gboolean is_about_ids = prefers;
    parts_each (part, run)
        is_about_ids |= part->names_id;
    if (fault->kind == FAULT_DUPLICATE || !is_about_ids)
        return TRUE;
    const char *keep = prefers ? run_survivor(run) : json_text(form, "keep");
    if (prefers)
        json_set_text(form, "keep", keep);
    return keep && add(form, "key", json_string(fault->field->name));
}

gboolean mend_fault(json_t *form, Run run, const Part *part, const Fault *fault)
{
    const Part *source;
    guint remedy = run_remedy_for(run, part, &source);
    switch (fault->kind) {
    case FAULT_BLANK:
        return mend_blanks(form, run, part, fault);
    case FAULT_NEGATIVE:
        return mend_negatives(form, fault, remedy);
    case FAULT_SENTINEL:
        return remedy == REMEDY_DROP && drop_rows(form, fault, "is", fault->value);
    case FAULT_VALUE:
        return mend_value(form, run, part, fault, remedy, source);
    default:
        return mend_repeats(form, run, fault);
    }
}
