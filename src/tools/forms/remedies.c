#include "tools/forms/remedies.h"

#include "base/phrases.h"
#include "tools/forms/mending.h"
#include "tools/forms/scrub.h"
#include "tools/forms/wording.h"

enum {
    LONGEST_TEXT = 8192 /* bytes; each part is looked for among all the mentions */
};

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
            if (fault->field == field || (fault->kind == FAULT_KEY && run_survivor(run)))
                return TRUE;
    return FALSE;
}

/* A part may explain, or speak of formats. One that names another column, or is a bare item of a list of
 * things to drop, orders something more. */
static gboolean orders_more(Run run, const Part *part)
{
    guint remedies = part_remedies(part);
    gboolean explains = part_says(part, "statement") || run_says(run, "format") ||
                        (run_says(run, "repeat") && part_names_an_edge(part));
    gboolean may_name_any = part_says(part, "format") ||
                            (part_says(part, "repeat") ? part_says(part, "differs")
                                                       : part->faults->len || (!remedies && explains));
    for (guint i = 0; part->names_any && !may_name_any && i < part->fields->len; i++)
        if (!is_at_fault(run, part->fields->pdata[i]))
            return TRUE;
    if (part->faults->len || part_says(part, "general") ||
        (part_says(part, "format") && remedies != REMEDY_DROP) ||
        (part->follows_fault && part_says(part, "figures")))
        return FALSE;
    if (part + 1 < run.end && part[1].faults->len &&
        (part_says(part, "opens_gloss") || part_says(part + 1, "gloss")))
        return FALSE; /* "remove re-scans (same sample id)" */
    if (!remedies)
        return part->is_item && has_faults(run) && !explains && !part_says(part, "points_back");
    /* "Those" must be rows that a fault was found for. */
    return remedies != REMEDY_KEEP &&
           (!has_faults((Run){run.first, part}) || (remedies == REMEDY_DROP && !part_says(part, "goes_on")));
}

/* Adds the run's rules to the form, if they are all that it orders. */
static gboolean settle(json_t *form, Run run)
{
    /* A bare "duplicates" may be an item of a list whose verb stands above it. */
    if (run.end == run.first + 1 && part_says(run.first, "bare_repeat"))
        return FALSE;
    g_autoptr(json_t) draft = json_deep_copy(form);

    parts_each (part, run) {
        if (part->is_foreign || orders_more(run, part))
            return FALSE;
        faults_each (fault, part)
            if (!mend_fault(draft, run, part, fault))
                return FALSE;
    }

    return (has_faults(run) || run_says(run, "format")) && json_object_update(form, draft) == 0;
}

/* To the end of the sentence, or to the first part that is about something else. */
static const Part *run_end(const Part *first, const Part *all_end)
{
    const Part *end = first + 1;
    while (end < all_end && !end->opens_sentence && end->is_foreign == first->is_foreign)
        end++;
    return end;
}

static gboolean gives_remedy(Run run)
{
    parts_each (part, run)
        if (part_remedies(part) || part_says(part, "repeat"))
            return TRUE;
    return FALSE;
}

/* Whether the two sides of `part` are orders of their own, and not items that share a verb. */
static gboolean can_cut_before(Run run, const Part *part)
{
    Run before = {run.first, part};
    const Part *source;
    return (part->opens_clause && (gives_remedy(before) || !has_faults(before))) ||
           (part->faults->len && run_remedy_for((Run){part, run.end}, part, &source) &&
            (gives_remedy(before) || !has_faults(before)));
}

/* Settles the longest run that starts here. That may take in the next sentence ("Some fees say TBD. Drop
 * those."), or be only some of this one. If none can be settled, the run is cut back to its first order. */
static gboolean settle_from(json_t *form, Run *run, const Part *all_end)
{
    Run longer = {run->first, run->end < all_end ? run_end(run->end, all_end) : all_end};
    Run next = {run->end, longer.end};
    if (next.first < next.end && !next.first->opens_sentence && part_says(next.first, "exception"))
        return FALSE;
    gboolean points_back = next.first < next.end && !next.first->faults->len &&
                           (part_remedies(next.first) || (next.first->is_item && gives_remedy(next))) &&
                           part_says(next.first, "goes_on");
    gboolean goes_on =
        has_faults(*run) && (points_back || (!has_faults(next) && run_says(next, "goes_on")) ||
                             (run_says(*run, "repeat") && !run_survivor(*run) && run_survivor(next)));
    if (goes_on && settle(form, longer)) {
        *run = longer;
        return TRUE;
    }
    Run whole = *run;
    for (const Part *end = whole.end; end > whole.first; end--) {
        if (end < whole.end && (whole.first->is_foreign || !can_cut_before(whole, end)))
            continue;
        run->end = end;
        if (settle(form, *run))
            return TRUE;
    }
    return FALSE;
}

/* An order about faulty rows belongs to cleaning even if it could not be read, so that the doubt arises
 * there. */
static gboolean is_unread_cleaning(Run run)
{
    parts_each (part, run)
        faults_each (fault, part)
            if (!part->is_foreign && fault->kind != FAULT_VALUE && gives_remedy(run) &&
                !part_says(part, "omit") && !run_says(run, "bare_repeat"))
                return TRUE;
    return FALSE;
}

static gboolean has_ids(const Dataset *dataset)
{
    fields_each (field, dataset)
        if (field->role == FIELD_ID)
            return TRUE;
    return FALSE;
}

/* Placeholders and empty cells go together, unless one kind has a remedy of its own. */
static void narrow_blanks(json_t *form)
{
    json_each (filter, json_object_get(form, "filters")) {
        json_t *test = json_object_get(json_object_get(form, "narrowed"), json_text(filter, "column"));
        if (test && json_text_is(filter, "test", "blank"))
            json_object_set(filter, "test", test);
    }
    json_object_del(form, "narrowed");
}

json_t *remedies_read(const Dataset *dataset, const char *text)
{
    json_t *form = scrub_blank_form();
    json_object_set_new(form, "narrowed", json_object());
    json_t *settled = json_array();
    g_autoptr(GString) rest = g_string_new(NULL);
    g_autoptr(GString) other = g_string_new(NULL);
    gboolean mends = FALSE;
    gboolean is_read = strlen(text) <= LONGEST_TEXT;
    g_autoptr(GArray) parts = faults_cut(dataset, is_read ? text : "");
    const Part *all_end = parts->len ? (Part *)parts->data + parts->len : NULL;
    for (Run run = {(Part *)parts->data, NULL}; all_end && run.first < all_end; run.first = run.end) {
        run.end = run_end(run.first, all_end);
        gboolean is_settled = settle_from(form, &run, all_end);
        g_autofree char *words = g_strndup(run.first->start, (gsize)(run.end[-1].end - run.first->start));
        gboolean is_cleaning = is_settled || is_unread_cleaning(run);
        g_string_append(rest, is_settled ? "\n\n" : words);
        g_string_append(other, is_cleaning ? "\n\n" : words);
        mends |=
            is_settled ? has_faults(run) : is_cleaning && run_says(run, "repeat") && run_says(run, "prefers");
        if (is_cleaning)
            json_append_text(settled, g_strstrip(g_strdelimit(words, "\n", ' ')));
    }
    narrow_blanks(form);
    g_autofree char *all_settled = json_join(settled, "\n");
    /* One who orders both remedies and uniform spellings wants the table clean. */
    gboolean is_general = phrase_matches("remedies.general", mends ? text : all_settled) ||
                          phrase_matches("remedies.hint", text) ||
                          (mends && has_ids(dataset) && phrase_matches("remedies.format", all_settled));
    if (is_general && !phrase_matches("remedies.spare_repeats", text))
        json_set_text(form, "duplicates", "exact");
    return json_pack("{so so ss ss sb sb}", "form", form, "cleaning", settled, "other",
                     is_read ? other->str : text, "rest", is_read ? rest->str : text, "mends", mends,
                     "general", is_general);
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

/* The other reader may have passed over an order in words that only the patterns know. */
static gboolean is_unmet(const json_t *remedies, const Part *part, const Part *all_end)
{
    const json_t *form = json_object_get(remedies, "form");
    const Part *source;
    guint remedy = part->faults->len ? run_remedy_for((Run){part, run_end(part, all_end)}, part, &source) : 0;
    faults_each (fault, part)
        if (fault->kind > FAULT_KEY && fault->kind != FAULT_VALUE && !changes(form, fault->field) &&
            (remedy > REMEDY_KEEP || (!remedy && (fault->value || part_says(part, "supposes")))))
            return TRUE;
    faults_each (fault, part)
        if (fault->kind == FAULT_KEY &&
            (part_names_an_edge(part) || run_says((Run){part, run_end(part, all_end)}, "prefers")) &&
            !json_array_size(json_object_get(form, "key")))
            return TRUE;
    return !part->faults->len && !part->is_foreign && part_says(part, "rows_out");
}

char *remedies_unmet(const Dataset *dataset, const json_t *remedies)
{
    const char *rest = json_text(remedies, "rest");
    g_autoptr(GArray) parts = faults_cut(dataset, strlen(rest) <= LONGEST_TEXT ? rest : "");
    const Part *all_end = parts->len ? (Part *)parts->data + parts->len : NULL;
    for (const Part *part = (Part *)parts->data; all_end && part < all_end; part++)
        if (is_unmet(remedies, part, all_end)) {
            g_autofree char *words = g_strstrip(g_strdup(part->text));
            return wording_unclear(dataset, words);
        }
    return NULL;
}
