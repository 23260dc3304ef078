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

/* The last value of "fold Cardboard into Paper" and of "…, so use Paper"; else NULL. */
static const char *merged_into(const Part *part)
{
    const Fault *faults = (Fault *)part->faults->data;
    gboolean is_pair = part->faults->len == 2 && faults[0].cell && faults[1].cell &&
                       faults[0].field == faults[1].field && faults[0].cell != faults[1].cell;
    if (part->faults->len == 1 && part->follows_fault && part_says(part, "adopts"))
        return faults[0].cell;
    return is_pair && part_says(part, "merges") ? faults[1].cell : NULL;
}

/* The text that the part says to write, owned by the caller; else NULL. A placeholder that is there already
 * is none. */
static char *filler_of(const Part *part)
{
    g_auto(GStrv) found = phrase_search("remedies.filler", part->text);
    faults_each (fault, part)
        if (found && fault->kind == FAULT_BLANK && fault->value &&
            !g_ascii_strcasecmp(fault->value, found[1]))
            return NULL;
    return g_strdup(found ? found[1] : merged_into(part));
}

/* Each pattern takes its words away, so that "do not delete" and "remove the minus" drop nothing. */
static guint remedies_in(const Part *part)
{
    static const struct {
        const char *pattern;
        Remedy remedy;
    } cues[] = {{"remedies.spare", REMEDY_KEEP},        {"remedies.refuse", REMEDY_DROP},
                {"remedies.positive", REMEDY_POSITIVE}, {"remedies.zero", REMEDY_ZERO},
                {"remedies.clear", REMEDY_CLEAR},       {"remedies.drop", REMEDY_DROP},
                {"remedies.keep", REMEDY_KEEP}};
    if (!part->faults->len && part_says(part, "figures") && part_says(part, "omit"))
        return 0; /* "skip them in the average" */
    if (!part->faults->len && part_says(part, "format") &&
        !(part_says(part, "rows") && part_says(part, "drop")))
        return 0; /* "strip the spaces" */
    g_autofree char *filler = filler_of(part);
    g_autofree char *words = g_strdup(part->words);
    guint remedies = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(cues); i++) {
        g_autoptr(GRegex) cue = phrase_pattern(cues[i].pattern);
        g_autofree char *before = g_steal_pointer(&words);
        words = g_regex_replace_literal(cue, before, -1, 0, "|", 0, NULL);
        remedies |= g_str_equal(words, before) ? 0 : cues[i].remedy;
    }
    gboolean writes = filler ? remedies <= REMEDY_KEEP : remedies <= REMEDY_KEEP && part_says(part, "writes");
    return remedies | (writes ? REMEDY_WRITE : 0);
}

/* "TEST rows and blanks", "…, along with the duplicates", or the same fault again. A value may be what is to
 * be written. */
static gboolean goes_with(const Part *part, const Part *own)
{
    const Fault *fault = (Fault *)part->faults->data, *owned = (Fault *)own->faults->data;
    return part->is_item || fault->kind == FAULT_VALUE || fault->kind == FAULT_DUPLICATE ||
           (fault->kind == owned->kind && fault->field == owned->field);
}

/* The part's own remedy, else that of the parts which go on about it, else that of the list that it is in.
 * Sets *source to the part that gave it. */
static guint remedy_for(Run run, const Part *own, const Part **source)
{
    guint remedies = 0;
    for (*source = own; *source < run.end; ++*source) {
        g_autofree char *filler = filler_of(*source);

        if (*source > own && (*source)->faults->len && ((remedies && !filler) || !goes_with(*source, own)))
            break;
        remedies |= remedies_in(*source);
        /* "They got cut off, so make them 0" is at odds with itself, which no fault's mending takes. */
        const Part *next = *source + 1;
        if (remedies == REMEDY_DROP && next < run.end && !next->faults->len && !next->is_item)
            remedies |= remedies_in(next) & (REMEDY_ZERO | REMEDY_POSITIVE);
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
    guint remedy = remedy_for(run, part, &source);
    g_autofree char *filler = remedy == REMEDY_ZERO   ? g_strdup("0")
                              : remedy & REMEDY_WRITE ? filler_of(source)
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
    g_autofree char *filler = remedy == REMEDY_WRITE ? filler_of(source) : NULL;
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

static gboolean names_an_edge(const Part *part)
{
    return part_says(part, "first") || part_says(part, "last");
}

static gboolean rejects(const Part *part)
{
    return remedies_in(part) == REMEDY_DROP || part_says(part, "outdated") ||
           (part_says(part, "slip") && !part_says(part, "differs"));
}

/* In "where the amounts differ, drop those rows" it is not the repeats that go. */
static gboolean drops_all_that_differ(Run run)
{
    gboolean drops = FALSE;
    parts_each (part, run)
        drops |= remedies_in(part) == REMEDY_DROP && part_says(part, "all_of_them") && !part->faults->len;
    return drops && run_says(run, "conflicts") && !run_says(run, "format") && !run_says(run, "keep") &&
           !run_says(run, "first") && !run_says(run, "last");
}

static gboolean keeps_neither(Run run)
{
    return run_says(run, "neither") || drops_all_that_differ(run);
}

/* "Drop the earlier one" and "it replaces the earlier one" keep the last. The verdict may come a part later.
 * NULL if the run gives none, or both. */
static const char *survivor(Run run)
{
    gboolean keeps[2] = {FALSE, FALSE};
    parts_each (part, run) {
        const Part *verdict = part;
        while (!rejects(verdict) && !part_says(verdict, "chooses") && verdict + 1 < run.end &&
               !verdict[1].faults->len && !names_an_edge(verdict + 1))
            verdict++;
        g_auto(GStrv) loser = phrase_search("remedies.loser", part->words);
        gboolean drops = loser || rejects(verdict);
        gboolean chooses =
            drops || part_says(verdict, "chooses") || run_says(run, "first") != run_says(run, "last");
        keeps[drops] |= chooses && phrase_matches("remedies.first", loser ? loser[1] : part->words);
        keeps[!drops] |= chooses && phrase_matches("remedies.last", loser ? loser[1] : part->words);
    }
    if (keeps_neither(run))
        return "neither";
    return keeps[0] == keeps[1] ? NULL : keeps[0] ? "first" : "last";
}

static gboolean mend_repeats(json_t *form, Run run, const Fault *fault)
{
    if (run_says(run, "spare_repeats") || (run_says(run, "by_date") && !run_says(run, "placed")))
        return FALSE;
    json_set_text(form, "duplicates", "exact");
    gboolean prefers =
        run_says(run, "first") || run_says(run, "last") || keeps_neither(run) || run_says(run, "prefers");
    gboolean is_about_ids = prefers;
    parts_each (part, run)
        is_about_ids |= part->names_id;
    if (fault->kind == FAULT_DUPLICATE || !is_about_ids)
        return TRUE;
    const char *keep = prefers ? survivor(run) : json_text(form, "keep");
    if (prefers)
        json_set_text(form, "keep", keep);
    return keep && add(form, "key", json_string(fault->field->name));
}

static gboolean mend(json_t *form, Run run, const Part *part, const Fault *fault)
{
    const Part *source;
    guint remedy = remedy_for(run, part, &source);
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
            if (fault->field == field || (fault->kind == FAULT_KEY && survivor(run)))
                return TRUE;
    return FALSE;
}

/* A part may explain, or speak of formats. One that names another column, or is a bare item of a list of
 * things to drop, orders something more. */
static gboolean orders_more(Run run, const Part *part)
{
    guint remedies = remedies_in(part);
    gboolean explains = part_says(part, "statement") || run_says(run, "format") ||
                        (run_says(run, "repeat") && names_an_edge(part));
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
            if (!mend(draft, run, part, fault))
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
        if (remedies_in(part) || part_says(part, "repeat"))
            return TRUE;
    return FALSE;
}

/* Whether the two sides of `part` are orders of their own, and not items that share a verb. */
static gboolean can_cut_before(Run run, const Part *part)
{
    Run before = {run.first, part};
    const Part *source;
    return (part->opens_clause && (gives_remedy(before) || !has_faults(before))) ||
           (part->faults->len && remedy_for((Run){part, run.end}, part, &source) &&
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
                           (remedies_in(next.first) || (next.first->is_item && gives_remedy(next))) &&
                           part_says(next.first, "goes_on");
    gboolean goes_on = has_faults(*run) && (points_back || (!has_faults(next) && run_says(next, "goes_on")) ||
                                            (run_says(*run, "repeat") && !survivor(*run) && survivor(next)));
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
    guint remedy = part->faults->len ? remedy_for((Run){part, run_end(part, all_end)}, part, &source) : 0;
    faults_each (fault, part)
        if (fault->kind > FAULT_KEY && fault->kind != FAULT_VALUE && !changes(form, fault->field) &&
            (remedy > REMEDY_KEEP || (!remedy && (fault->value || part_says(part, "supposes")))))
            return TRUE;
    faults_each (fault, part)
        if (fault->kind == FAULT_KEY &&
            (names_an_edge(part) || run_says((Run){part, run_end(part, all_end)}, "prefers")) &&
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
