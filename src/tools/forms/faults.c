#include "tools/forms/faults.h"

#include "base/phrases.h"
#include "tools/forms/keys.h"
#include "tools/forms/naming.h"
#include "tools/forms/repeats.h"

enum {
    RARE = 4, /* a value in fewer than one row in this many may be a stray */
    SUSPICIOUS = 999,
};

#define LIST_MARK                                                                                            \
    "^[ \\t]*\\d\\d?(?:\\.\\d\\d?)* |^[ "                                                                    \
    "\\t]*[(（\\[【]?(?:\\d\\d?|[a-hA-H]|[ivx]{1,4}|第?[一二三四五六七八九])[.)）\\]】、，是](?!\\d)"
#define NO_ABBREVIATION "(?<!\\bi\\.e|\\be\\.g|\\bvs|\\bincl|\\bexcl|\\bapprox|\\bDr|\\bMr|\\bMs)"
#define SENTENCE_END                                                                                         \
    "((?:" NO_ABBREVIATION "\\.|!|(?<!\\s)\\?)(?=\\s|$)|[;；,，:：]?\\n|[。！]|(?<![“是为])？)"
#define LISTING "( and | as well as | along with | together with |以及|和|、)"
#define PAUSE                                                                                                \
    "([;；])|(?<!\\d)[,:]|,(?!\\d)|[，：()（）～]| [-–] |—+(?!”)| but | then |(?<=\\p{Han}) (?=\\p{Han})"

gboolean part_says(const Part *part, const char *name)
{
    g_autofree char *pattern = g_strconcat("remedies.", name, NULL);
    return phrase_matches(pattern, part->words);
}

static void part_clear(gpointer data)
{
    Part *part = data;
    g_free(part->text);
    g_free(part->words);
    g_ptr_array_unref(part->fields);
    g_array_unref(part->faults);
}

static void add_fault(Part *part, FaultKind kind, const Field *field, const char *value)
{
    g_array_append_vals(part->faults, &(Fault){kind, field, value, FALSE, NULL}, 1);
}

static gboolean has_gaps(const Field *field)
{
    return field->column->blanks + field->column->unparsed > 0;
}

/* "Orders" is no mention of order_id. */
static gboolean names_column(const Mention *m)
{
    return m->field && m->field->column && !m->values &&
           (m->exact || (m->field->role != FIELD_ID && !concept_is_kind(m->concept, CONCEPT_RECORD)));
}

/* "UK" stands for "United Kingdom" too, where a column has both. */
static const char *cell_as_written(const Mention *m, const json_t *cells)
{
    json_each (cell, cells)
        if (g_str_has_prefix(m->start, json_string_value(cell)))
            return json_string_value(cell);
    return json_string_value(json_array_get(cells, 0));
}

static void take_value(Part *part, const Dataset *dataset, const Mention *m)
{
    const char *name;
    json_t *cells;
    json_object_foreach ((json_t *)m->values, name, cells) {
        const Field *field = dataset_field(dataset, name);
        /* The field's own copy outlives the mentions. */
        const char *value =
            json_object_iter_key(json_object_iter_at(field->values, cell_as_written(m, cells)));
        gboolean is_rare = value && json_object_size(m->values) == 1 &&
                           json_int(field->values, value) * RARE < dataset->table->rows;
        gboolean is_cited = m->concept || g_str_has_prefix(m->start, value ?: "");
        g_array_append_vals(part->faults,
                            &(Fault){FAULT_VALUE, field, is_rare ? value : NULL, is_cited, value}, 1);
    }
}

/* The table's own words are no cues, whatever the vocabulary says of them. */
static void mask(Part *part, const char *start, const char *end)
{
    memset(part->words + (start - part->start), '#', (gsize)(end - start));
}

/* In "qty is 0" it is what a cell holds, and in "make it 0" or "blank = 0" what it should. */
static gboolean is_stated_zero(const Part *part, const Mention *m)
{
    const Mention *before = m - 1;
    while (before->cue == CUE_STOP && !mention_is_han(before))
        before--;
    return (before->field || IS(before, CUE_TELLS, CUE_LINK, CUE_AND) ||
            (g_str_equal(before->key, "为") && before[-1].field)) &&
           (!part_says(part, "blank") || part_says(part, "either"));
}

/* The figure must be the column's greatest or least, and not the bound of a comparison. */
static void take_sentinel(Part *part, const Dataset *dataset, const Mention *m)
{
    fields_each (field, dataset) {
        if (field->role != FIELD_MEASURE || !field->column || !field->column->maximum || *m->sense)
            continue;
        const char *extreme = m->number <= 0 ? field->column->minimum : field->column->maximum;
        gboolean is_named = g_ptr_array_find(part->fields, field, NULL);
        if (g_ascii_strtod(extreme, NULL) == m->number && !IS(m - 1, CUE_COMPARE, CUE_BETWEEN) &&
            !IS(m + 1, CUE_BOUND, CUE_LENGTH) &&
            (m->number ? is_named || m->number >= SUSPICIOUS : is_named && is_stated_zero(part, m))) {
            add_fault(part, FAULT_SENTINEL, field, extreme);
            mask(part, m->start, m->end);
        }
    }
}

/* "fareless trips" and "undated permits" */
static void take_lacking(Part *part, const Dataset *dataset, const Mention *m)
{
    g_auto(GStrv) lacked = phrase_search("remedies.lacking", m->key);
    fields_each (field, dataset)
        if (lacked && field->column && has_gaps(field) &&
            g_str_has_prefix(field->role == FIELD_DATE ? "date" : field->head->key, lacked[1]))
            add_fault(part, FAULT_BLANK, field, NULL);
}

static gboolean is_in_part(const Mention *m, const Part *part)
{
    return m->start >= part->start && m->end <= part->end;
}

static void take_mention(Part *part, const Dataset *dataset, const Mention *m)
{
    if (m->values)
        take_value(part, dataset, m);
    else if (m->cue == CUE_UNKNOWN)
        take_lacking(part, dataset, m);
    else if (m->cue == CUE_NUMBER)
        take_sentinel(part, dataset, m);
    part->names_id |= names_column(m) && m->exact && repeats_identifies(dataset, m->field);
    part->names_any |= names_column(m) && m->exact && !repeats_identifies(dataset, m->field);
    gboolean is_faulty = names_column(m) && (has_gaps(m->field) || m->field->column->negatives);
    if ((is_faulty || (names_column(m) && m->exact && !repeats_identifies(dataset, m->field))) &&
        !g_ptr_array_find(part->fields, m->field, NULL))
        g_ptr_array_add(part->fields, (gpointer)m->field);
    if (m->values || (names_column(m) && m->exact))
        mask(part, m->start, m->end);
}

static gboolean asks_for_other_work(const Mention *m)
{
    const Mention *next = m + 1;
    while (IS(next, CUE_STOP, CUE_PLAIN))
        next++;
    return IS(m, CUE_SUMMARY, CUE_CHART, CUE_PERIODIC, CUE_SHARE, CUE_REPORT) ||
           (m->cue == CUE_GROUP && m[-1].cue != CUE_TIDY &&
            ((next->cue == CUE_PERIOD && !strchr("-/", *next->end ?: ' ')) ||
             (next->field && next->field->role == FIELD_TEXT))) ||
           (IS(m, CUE_WHICH, CUE_RANK) && next->field) || (m->cue == CUE_LENGTH && m[-1].cue == CUE_NUMBER) ||
           (IS(m, CUE_OPERATOR, CUE_SYMBOL) && mention_is_measure(m - 1) && mention_is_measure(next));
}

/* "Blank amounts in the East" is one narrower test, and not two faults. */
static gboolean joins_tests(const Part *part)
{
    const Fault *faults = (Fault *)part->faults->data;
    for (guint i = 1; i < part->faults->len; i++)
        if (faults[i].field != faults[0].field && faults[i].kind > FAULT_KEY)
            return !part_says(part, "either");
    return FALSE;
}

static gboolean is_beyond_remedies(const Mention *m, const Part *part)
{
    gboolean drops = part_says(part, "drop") && !part_says(part, "repeat") && !part_says(part, "positive") &&
                     !part_says(part, "format") && !part_says(part, "spare");
    return IS(m, CUE_HARD, CUE_NARROW) && drops;
}

/* After a fault, "skip them in the average" says why it does no harm, and asks for no average. */
static gboolean is_aside(const Part *part, const Mentions *mentions)
{
    mentions_each (m, mentions)
        if (is_in_part(m, part) &&
            (asks_for_other_work(m) || (mention_is_measure(m) && m->exact) || m->cue == CUE_WHICH ||
             mention_means(m, CUE_MAKE, "") || mention_means(m, CUE_MAKE, "say")))
            return !part->names_any && part_says(part, "aside");
    return part_says(part, "aside") || (part->follows_fault && !part_says(part, "foreign") &&
                                        (part_says(part, "goes_on") || part_says(part, "omit")));
}

static gboolean is_foreign(const Part *part, const Mentions *mentions)
{
    gboolean spells = part_says(part, "format");
    gboolean explains = part->faults->len || part_says(part, "general");
    mentions_each (m, mentions)
        if (is_in_part(m, part) && part->words[m->start - part->start] != '#' &&
            (m->cue == CUE_FILE || (!explains && asks_for_other_work(m)) || is_beyond_remedies(m, part)))
            return TRUE;
    gboolean is_of_faults = part->faults->len && g_array_index(part->faults, Fault, 0).kind != FAULT_VALUE;
    gboolean computes = part_says(part, "figures") && (!is_of_faults || part_says(part, "omit"));
    gboolean narrows = !spells && part_says(part, "narrows") &&
                       !(is_of_faults && g_array_index(part->faults, Fault, 0).kind <= FAULT_KEY);
    return joins_tests(part) || part_says(part, "restyle") || part_says(part, "exception") || narrows ||
           ((computes || ((!spells || part->faults->len) && part_says(part, "foreign"))) &&
            !is_aside(part, mentions));
}

static void find_placeholders(Part *part, const Field *field)
{
    json_each (cell, field->column->bad_cells) {
        const char *text = json_text(cell, "text");
        g_autofree char *escaped = g_regex_escape_string(text, -1);
        gboolean is_a_sign = !g_regex_match_simple("[\\pL\\d]", text, 0, 0);
        g_autofree char *pattern = g_strdup_printf(is_a_sign ? "(?<=[\\s\"'“‘「是为])%s(?![A-Za-z0-9])"
                                                             : "(?<![A-Za-z0-9])%s(?![A-Za-z0-9])",
                                                   escaped);
        g_autoptr(GRegex) placeholder = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int start, end;
        if (g_regex_match(placeholder, part->words, 0, &match) &&
            g_match_info_fetch_pos(match, 0, &start, &end)) {
            add_fault(part, FAULT_BLANK, field, text);
            mask(part, part->start + start, part->start + end);
        }
    }
}

/* A part such as "lose any with no weight" may not use the column's name. It then means the one column or
 * figure that has gaps, or with "either", all such figures. */
static void find_blanks(Part *part, const Dataset *dataset)
{
    guint columns = 0, figures = 0;
    fields_each (field, dataset) {
        columns += field->column && has_gaps(field);
        figures += field->column && has_gaps(field) && field->role == FIELD_MEASURE;
    }
    gboolean is_unnamed = !part->fields->len && !part->faults->len && !part_says(part, "format");
    gboolean means_figures =
        is_unnamed && (part_says(part, "some_figure") || (figures == 1 && part_says(part, "a_figure")));
    gboolean means_the_one = is_unnamed && !part->names_id && columns == 1 && part_says(part, "unfilled");
    fields_each (field, dataset)
        if (field->column && has_gaps(field) &&
            (means_the_one   ? field->column->blanks * RARE < dataset->table->rows
             : means_figures ? field->role == FIELD_MEASURE
                             : g_ptr_array_find(part->fields, field, NULL)))
            add_fault(part, FAULT_BLANK, field, NULL);
}

static void find_negatives(Part *part, const Dataset *dataset)
{
    guint negative = 0;
    fields_each (field, dataset)
        negative += field->column && field->column->negatives;
    fields_each (field, dataset)
        if (field->column && field->column->negatives &&
            (g_ptr_array_find(part->fields, field, NULL) || (negative == 1 && !part->fields->len)))
            add_fault(part, FAULT_NEGATIVE, field, NULL);
}

/* Where ids repeat in rows that differ, "the later row wins" can be about nothing else. */
static void find_repeats(Part *part, const Dataset *dataset)
{
    gboolean repeats = part_says(part, "repeat");
    gboolean chooses = !part->faults->len && (part_says(part, "first") || part_says(part, "last")) &&
                       part_says(part, "chooses") && (part_says(part, "rows") || part->follows_fault);
    fields_each (field, dataset)
        if ((repeats || chooses) && repeats_identifies(dataset, field) &&
            repeats_in_other_rows(dataset, field)) {
            add_fault(part, FAULT_KEY, field, NULL);
            return;
        }
    if (repeats)
        add_fault(part, FAULT_DUPLICATE, NULL, NULL);
}

static void read_part(Part *part, const Dataset *dataset, const Mentions *mentions)
{
    part->text = g_strndup(part->start, (gsize)(part->end - part->start));
    part->words = words_simplify(part->text);
    part->fields = g_ptr_array_new();
    part->faults = g_array_new(FALSE, FALSE, sizeof(Fault));
    mentions_each (m, mentions)
        if (is_in_part(m, part))
            take_mention(part, dataset, m);
    g_auto(GStrv) unmarked = g_regex_split_simple(LIST_MARK, part->words, 0, 0);
    memset(part->words, ' ', unmarked[0] && unmarked[1] ? strlen(part->words) - strlen(unmarked[1]) : 0);
    fields_each (field, dataset)
        if (field->column)
            find_placeholders(part, field);
    if (part_says(part, "blank"))
        find_blanks(part, dataset);
    if (part_says(part, "negative"))
        find_negatives(part, dataset);
    find_repeats(part, dataset);
    part->is_foreign = is_foreign(part, mentions);
}

static gboolean has_group(const GMatchInfo *match, int group)
{
    int start = -1;
    return g_match_info_fetch_pos(match, group, &start, NULL) && start >= 0;
}

static const Field *lone_value_of(const Part *part)
{
    const Fault *first = (Fault *)part->faults->data;
    return part->faults->len && first->kind == FAULT_VALUE ? first->field : NULL;
}

/* In "cats, dogs and rabbits by month" the first values belong with the last. */
static void join_listed_values(GArray *parts)
{
    for (guint i = parts->len; i-- > 1;) {
        Part *part = &g_array_index(parts, Part, i - 1);
        if (part[1].is_foreign && !part[1].opens_sentence && *part[1].words == '#' && *part->words == '#' &&
            lone_value_of(part) && lone_value_of(part) == lone_value_of(part + 1) && !part_says(part, "drop"))
            part->is_foreign = TRUE;
    }
}

GArray *faults_cut(const Dataset *dataset, const char *text)
{
    g_autoptr(json_t) names = naming_index(dataset);
    g_autoptr(Mentions) mentions = mentions_cut(text, names, dataset->job->inputs);
    naming_bind(mentions, dataset, names);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    g_autoptr(GRegex) cut =
        g_regex_new("(?:" LIST_MARK ")(*SKIP)(*FAIL)|(?:" SENTENCE_END "|" LISTING "|" PAUSE ") *|\\z",
                    G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    Part part = {text, .opens_sentence = TRUE};
    for (g_regex_match(cut, text, 0, &match); *part.start; g_match_info_next(match, NULL)) {
        int end;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        part.end = text + end;
        part.is_item |= has_group(match, 2);
        read_part(&part, dataset, mentions);
        g_array_append_val(parts, part);
        gboolean follows_fault =
            !has_group(match, 1) && !part.is_foreign && (part.faults->len || part.follows_fault);
        part = (Part){part.end, .follows_fault = follows_fault, .opens_sentence = has_group(match, 1),
                      .opens_clause = has_group(match, 3), .is_item = has_group(match, 2)};
    }
    join_listed_values(parts);
    return parts;
}
