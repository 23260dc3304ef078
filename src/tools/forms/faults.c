#include "tools/forms/faults.h"

#include "base/phrases.h"
#include "tools/forms/naming.h"
#include "tools/forms/repeats.h"

enum {
    RARE = 4, /* a value in fewer than one row in this many may be a stray */
};

#define LIST_MARK "^[ \\t]*[(（]?(?:\\d\\d?|[a-h]|第?[一二三四五六七八九])[.)）、，](?!\\d)"
#define SENTENCE_END "([.!?](?=\\s|$)(?<! or \\?)|[;；,，:：]?\\n|[。！？])"
#define LISTING "( and | as well as | along with | together with |以及|和|、)"
#define PAUSE "(?<!\\d)[,:]|,(?!\\d)|[;，；：()（）]| - | but |(?<=\\p{Han}) (?=\\p{Han})"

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
    g_array_append_vals(part->faults, &(Fault){kind, field, value}, 1);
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

static void take_value(Part *part, const Dataset *dataset, const Mention *m)
{
    const char *name;
    json_t *cells;
    json_object_foreach ((json_t *)m->values, name, cells) {
        const Field *field = dataset_field(dataset, name);
        /* The field's own copy outlives the mentions. */
        const char *value = json_object_iter_key(
            json_object_iter_at(field->values, json_string_value(json_array_get(cells, 0))));
        gboolean is_rare = value && json_object_size(m->values) == 1 &&
                           json_int(field->values, value) * RARE < dataset->table->rows;
        add_fault(part, FAULT_VALUE, field, is_rare ? value : NULL);
    }
}

static void take_mentions(Part *part, const Dataset *dataset, const Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (m->start < part->start || m->end > part->end)
            continue;
        if (m->values)
            take_value(part, dataset, m);
        part->names_id |= names_column(m) && m->exact && repeats_identifies(dataset, m->field);
        part->names_any |= names_column(m) && m->exact && !repeats_identifies(dataset, m->field);
        if (names_column(m) && (has_gaps(m->field) || !repeats_identifies(dataset, m->field)) &&
            !g_ptr_array_find(part->fields, m->field, NULL))
            g_ptr_array_add(part->fields, (gpointer)m->field);
        if (m->values || (names_column(m) && m->exact))
            memset(part->words + (m->start - part->start), '#', (gsize)(m->end - m->start));
        part->is_foreign |=
            m->cue == CUE_FILE || (IS(m, CUE_HARD, CUE_NARROW) && !m->field && part_says(part, "drop"));
    }
}

static void find_placeholders(Part *part, const Field *field)
{
    json_each (cell, field->column->bad_cells) {
        g_autofree char *escaped = g_regex_escape_string(json_text(cell, "text"), -1);
        g_autofree char *pattern = g_strdup_printf("(?<![A-Za-z0-9])%s(?![A-Za-z0-9])", escaped);
        gboolean is_a_sign = !g_regex_match_simple("\\pL", escaped, 0, 0) && !strpbrk(part->text, "\"'\xe2");
        if (!is_a_sign && g_regex_match_simple(pattern, part->text, G_REGEX_CASELESS, 0)) {
            add_fault(part, FAULT_BLANK, field, json_text(cell, "text"));
            return;
        }
    }
}

/* In "sales with no showroom" only the showroom is blank, so several columns need an "or". */
static void find_blanks(Part *part)
{
    guint gappy = 0;
    for (guint i = 0; i < part->fields->len; i++)
        gappy += has_gaps(part->fields->pdata[i]);
    part->is_foreign |= gappy > 1 && !part_says(part, "either");
    for (guint i = 0; i < part->fields->len; i++)
        if (has_gaps(part->fields->pdata[i]))
            add_fault(part, FAULT_BLANK, part->fields->pdata[i], NULL);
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

static void find_repeats(Part *part, const Dataset *dataset)
{
    fields_each (field, dataset)
        if (repeats_identifies(dataset, field) && repeats_in_other_rows(dataset, field)) {
            add_fault(part, FAULT_KEY, field, NULL);
            return;
        }
    add_fault(part, FAULT_DUPLICATE, NULL, NULL);
}

static void read_part(Part *part, const Dataset *dataset, const Mentions *mentions)
{
    part->text = g_strndup(part->start, (gsize)(part->end - part->start));
    part->words = g_strdup(part->text);
    part->fields = g_ptr_array_new();
    part->faults = g_array_new(FALSE, FALSE, sizeof(Fault));
    take_mentions(part, dataset, mentions);
    g_auto(GStrv) unmarked = g_regex_split_simple(LIST_MARK, part->words, 0, 0);
    memset(part->words, ' ', unmarked[0] && unmarked[1] ? strlen(part->words) - strlen(unmarked[1]) : 0);
    part->is_foreign |= part_says(part, "foreign") && (part->names_any || !part_says(part, "aside"));
    fields_each (field, dataset)
        if (field->column)
            find_placeholders(part, field);
    if (part_says(part, "blank"))
        find_blanks(part);
    if (part_says(part, "negative"))
        find_negatives(part, dataset);
    if (part_says(part, "repeat"))
        find_repeats(part, dataset);
}

static gboolean has_group(const GMatchInfo *match, int group)
{
    int start = -1;
    return g_match_info_fetch_pos(match, group, &start, NULL) && start >= 0;
}

GArray *faults_cut(const Dataset *dataset, const char *text)
{
    g_autoptr(json_t) names = naming_index(dataset);
    g_autoptr(Mentions) mentions = mentions_cut(text, names, dataset->job->inputs);
    naming_bind(mentions, dataset, names);
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_array_set_clear_func(parts, part_clear);
    g_autoptr(GRegex) cut =
        g_regex_new(LIST_MARK "(*SKIP)(*FAIL)|(?:" SENTENCE_END "|" LISTING "|" PAUSE ") *|\\z",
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
        part = (Part){part.end, .opens_sentence = has_group(match, 1), .is_item = has_group(match, 2)};
    }
    return parts;
}
