#include "tools/forms/remedies.h"

#include "base/phrases.h"
#include "tools/forms/faults.h"
#include "tools/forms/scrub.h"
#include "tools/forms/wording.h"

enum {
    LONGEST_TEXT = 8192 /* bytes; each part is looked for among all the mentions */
};

typedef enum {
    REMEDY_KEEP = 1 << 0,
    REMEDY_DROP = 1 << 1,
    REMEDY_ZERO = 1 << 2,
    REMEDY_CLEAR = 1 << 3,
    REMEDY_POSITIVE = 1 << 4,
    REMEDY_WRITE = 1 << 5, /* a text, in place of a blank or of another text */
} Remedy;

/* Some parts in a row. `end` is one past the last. */
typedef struct {
    const Part *first, *end;
} Run;

#define parts_each(part, run) for (const Part *part = (run).first; part < (run).end; part++)
#define faults_each(fault, part)                                                                             \
    for (const Fault *fault = (Fault *)(part)->faults->data;                                                 \
         fault && fault < (Fault *)(part)->faults->data + (part)->faults->len; fault++)

static gboolean run_says(Run run, const char *name)
{
    parts_each (part, run)
        if (part_says(part, name))
            return TRUE;
    return FALSE;
}

/* The text that the part says to write, owned by the caller; else NULL. */
static char *filler_of(const Part *part)
{
    g_auto(GStrv) found = phrase_search("remedies.filler", part->text);
    return found ? g_strdup(found[1]) : NULL;
}

/* Each pattern takes its words away, so that "do not delete" and "remove the minus" drop nothing. */
static guint remedies_in(const Part *part)
{
    static const struct {
        const char *pattern;
        Remedy remedy;
    } cues[] = {{"remedies.spare", REMEDY_KEEP}, {"remedies.positive", REMEDY_POSITIVE},
                {"remedies.zero", REMEDY_ZERO},  {"remedies.clear", REMEDY_CLEAR},
                {"remedies.drop", REMEDY_DROP},  {"remedies.keep", REMEDY_KEEP}};
    g_autofree char *filler = filler_of(part);
    g_autofree char *words = g_strdup(part->words);
    guint remedies = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(cues); i++) {
        g_autoptr(GRegex) cue = phrase_pattern(cues[i].pattern);
        g_autofree char *before = g_steal_pointer(&words);
        words = g_regex_replace_literal(cue, before, -1, 0, "|", 0, NULL);
        remedies |= g_str_equal(words, before) ? 0 : cues[i].remedy;
    }
    return remedies | (filler && !(remedies & (REMEDY_ZERO | REMEDY_DROP)) ? REMEDY_WRITE : 0);
}

/* "TEST rows and blanks", or "…, along with the duplicates". A value may be what is to be written. */
static gboolean is_listed(const Part *part)
{
    FaultKind kind = g_array_index(part->faults, Fault, 0).kind;
    return part->is_item || kind == FAULT_VALUE || kind == FAULT_DUPLICATE;
}

/* The part's own remedy, else that of the parts which go on about it, else that of the list that it is in.
 * Sets *source to the part that gave it. */
static guint remedy_for(Run run, const Part *own, const Part **source)
{
    guint remedies = 0;
    for (*source = own; *source < run.end; ++*source) {
        g_autofree char *filler = filler_of(*source);

        if (*source > own && (*source)->faults->len && ((remedies && !filler) || !is_listed(*source)))
            break;
        remedies |= remedies_in(*source);
        if (remedies & ~(guint)REMEDY_KEEP)
            return remedies & ~(guint)REMEDY_KEEP;
    }
    for (*source = own; !remedies && *source > run.first;)
        remedies = remedies_in(--*source);
    return remedies == REMEDY_KEEP ? remedies : remedies & ~(guint)REMEDY_KEEP;
}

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

static gboolean mend_blanks(json_t *form, const Fault *fault, guint remedy, const Part *source)
{
    const Field *field = fault->field;
    g_autofree char *filler = remedy == REMEDY_ZERO ? g_strdup("0") : filler_of(source);
    if ((remedy == REMEDY_ZERO && field->role == FIELD_MEASURE) ||
        (remedy == REMEDY_WRITE && field->role == FIELD_TEXT))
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

/* A value that is itself what should be written is no fault. */
static gboolean mend_value(json_t *form, Run run, const Fault *fault, guint remedy, const Part *source)
{
    g_autofree char *filler = remedy == REMEDY_WRITE ? filler_of(source) : NULL;
    gboolean is_known = filler && json_object_get(fault->field->values, filler);
    if (filler &&
        (fills(run, fault->field) || (is_known && (!fault->value || g_str_equal(filler, fault->value)))))
        return TRUE;
    if (is_known)
        return add(form, "renames",
                   json_pack("{ss ss ss}", "column", fault->field->name, "from", fault->value, "to", filler));
    return fault->value && remedy == REMEDY_DROP && !part_says(source, "omit") &&
           drop_rows(form, fault, "is", fault->value);
}

/* "Drop the earlier one" keeps the last. NULL if the run does not say, or says both. */
static const char *survivor(Run run)
{
    gboolean keeps[2] = {FALSE, FALSE};
    parts_each (part, run) {
        gboolean drops = remedies_in(part) == REMEDY_DROP || part_says(part, "outdated");
        keeps[drops] |= part_says(part, "first");
        keeps[!drops] |= part_says(part, "last");
    }
    if (run_says(run, "neither"))
        return "neither";
    return keeps[0] == keeps[1] ? NULL : keeps[0] ? "first" : "last";
}

static gboolean mend_repeats(json_t *form, Run run, const Fault *fault)
{
    if (run_says(run, "spare_repeats"))
        return FALSE;
    json_set_text(form, "duplicates", "exact");
    gboolean is_about_ids = run_says(run, "first") || run_says(run, "last") || run_says(run, "neither");
    parts_each (part, run)
        is_about_ids |= part->names_id;
    if (fault->kind == FAULT_DUPLICATE || !is_about_ids)
        return TRUE;
    const char *keep = survivor(run);
    json_set_text(form, "keep", keep);
    return keep && add(form, "key", json_string(fault->field->name));
}

static gboolean mend(json_t *form, Run run, const Part *part, const Fault *fault)
{
    const Part *source;
    guint remedy = remedy_for(run, part, &source);
    switch (fault->kind) {
    case FAULT_BLANK:
        return mend_blanks(form, fault, remedy, source);
    case FAULT_NEGATIVE:
        return mend_negatives(form, fault, remedy);
    case FAULT_VALUE:
        return mend_value(form, run, fault, remedy, source);
    default:
        return mend_repeats(form, run, fault);
    }
}

static gboolean has_faults(Run run)
{
    parts_each (part, run)
        if (part->faults->len)
            return TRUE;
    return FALSE;
}

static gboolean is_at_fault(Run run, const Field *field)
{
    parts_each (part, run)
        faults_each (fault, part)
            if (fault->field == field ||
                (fault->kind == FAULT_KEY && field->role == FIELD_MEASURE && survivor(run)))
                return TRUE;
    return FALSE;
}

/* A part may explain, or speak of formats. One that names another column, or is a bare item of a list of
 * things to drop, orders something more. */
static gboolean orders_more(Run run, const Part *part)
{
    for (guint i = 0; part->names_any && i < part->fields->len; i++)
        if (!is_at_fault(run, part->fields->pdata[i]) && !part_says(part, "format"))
            return TRUE;
    guint remedies = remedies_in(part);
    if (part->faults->len || part_says(part, "general") ||
        (part_says(part, "format") && remedies != REMEDY_DROP))
        return FALSE;
    if (!remedies)
        return part->is_item;
    /* "Those" must be rows that a fault was found for. */
    return remedies != REMEDY_KEEP &&
           (!has_faults((Run){run.first, part}) || (remedies == REMEDY_DROP && !part_says(part, "goes_on")));
}

/* Adds the run's rules to the form, if they are all that it orders. */
static gboolean settle(json_t *form, Run run)
{
    /* A bare "duplicates" may be an item of a list whose verb stands above it. */
    if (run.end == run.first + 1 && run.first->faults->len == 1 && part_says(run.first, "repeat") &&
        !remedies_in(run.first))
        return FALSE;
    g_autoptr(json_t) draft = json_deep_copy(form);

    parts_each (part, run) {
        if (part->is_foreign || orders_more(run, part))
            return FALSE;
        faults_each (fault, part)
            if (!mend(draft, run, part, fault))
                return FALSE;
    }

    return has_faults(run) && json_object_update(form, draft) == 0;
}

/* To the end of the sentence, or to the first part that is about something else. */
static const Part *run_end(const Part *first, const Part *all_end)
{
    const Part *end = first + 1;
    while (end < all_end && !end->opens_sentence && end->is_foreign == first->is_foreign)
        end++;
    return end;
}

/* The remedy may follow in the next sentence: "Some fees say TBD. Drop those." */
static gboolean settle_from(json_t *form, Run *run, const Part *all_end)
{
    Run longer = {run->first, run->end < all_end ? run_end(run->end, all_end) : all_end};
    Run next = {run->end, longer.end};
    gboolean points_back = next.first < next.end && !next.first->faults->len && remedies_in(next.first) &&
                           part_says(next.first, "goes_on");
    gboolean goes_on = has_faults(*run) && (points_back || (!has_faults(next) && run_says(next, "goes_on")));
    if (goes_on && settle(form, longer)) {
        *run = longer;
        return TRUE;
    }
    return settle(form, *run);
}

json_t *remedies_read(const Dataset *dataset, const char *text)
{
    json_t *form = scrub_blank_form();
    json_t *settled = json_array();
    g_autoptr(GString) rest = g_string_new(NULL);
    gboolean is_read = strlen(text) <= LONGEST_TEXT;
    g_autoptr(GArray) parts = faults_cut(dataset, is_read ? text : "");
    const Part *all_end = parts->len ? (Part *)parts->data + parts->len : NULL;
    for (Run run = {(Part *)parts->data, NULL}; all_end && run.first < all_end; run.first = run.end) {
        run.end = run_end(run.first, all_end);
        gboolean is_settled = settle_from(form, &run, all_end);
        g_autofree char *words = g_strndup(run.first->start, (gsize)(run.end[-1].end - run.first->start));
        g_string_append(rest, is_settled ? "\n" : words);
        if (is_settled)
            json_append_text(settled, g_strstrip(g_strdelimit(words, "\n", ' ')));
    }
    if (json_array_size(settled) && phrase_matches("remedies.general", text) &&
        !phrase_matches("remedies.spare_repeats", text))
        json_set_text(form, "duplicates", "exact");
    return json_pack("{so so ss}", "form", form, "settled", settled, "rest", is_read ? rest->str : text);
}

static gboolean changes(const json_t *form, const Field *field)
{
    static const char *const lists[] = {"fills", "filters", "positive", "cleared"};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        json_each (rule, json_object_get(form, lists[i]))
            if (!g_strcmp0(json_is_string(rule) ? json_string_value(rule) : json_text(rule, "column"),
                           field->name))
                return TRUE;
    return FALSE;
}

char *remedies_unmet(const Dataset *dataset, const json_t *remedies)
{
    const char *rest = json_text(remedies, "rest");
    g_autoptr(GArray) parts = faults_cut(dataset, strlen(rest) <= LONGEST_TEXT ? rest : "");
    const Part *all_end = parts->len ? (Part *)parts->data + parts->len : NULL;
    for (const Part *part = (Part *)parts->data, *source; all_end && part < all_end; part++)
        faults_each (fault, part)
            if ((fault->kind == FAULT_BLANK || fault->kind == FAULT_NEGATIVE) &&
                remedy_for((Run){part, run_end(part, all_end)}, part, &source) > REMEDY_KEEP &&
                !changes(json_object_get(remedies, "form"), fault->field)) {
                g_autofree char *words = g_strstrip(g_strdup(part->text));
                return wording_unclear(dataset, words);
            }
    return NULL;
}
