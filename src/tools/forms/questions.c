#include "tools/forms/questions.h"

#include "base/phrases.h"
#include "tools/forms/repeats.h"

#define NO_COLUMN "none"

enum {
    MOST_QUESTIONS = 3,
    MOST_COLUMNS = 20,
    ANSWER_TOKENS = 40
};

/* A word that stands where a group does, and names no column. */
static gboolean is_open(const Mention *m)
{
    gboolean unbound =
        m->cue == CUE_UNKNOWN || (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_THING));
    gboolean groups = (IS(m - 1, CUE_WHICH, CUE_NUMBER) && !sentence_find(m, CUE_GROUP)) ||
                      (m[-1].cue == CUE_GROUP && !clause_find(m, CUE_RANK));
    /* A word before another noun may narrow the rows, which no column can stand for. */
    gboolean modifies =
        mention_is_character(m) || (m[1].joined && IS(m + 1, CUE_UNKNOWN, CUE_NOUN, CUE_DATA, CUE_PERIOD));
    return unbound && groups && !modifies && !m->used && !m->field;
}

static gboolean is_mentioned(const Wording *wording, const Field *field)
{
    mentions_each (m, wording->mentions)
        if (m->field == field)
            return TRUE;
    return FALSE;
}

static gboolean is_of_kinds(const Field *field)
{
    return concept_is(field->head->concept, "category") || concept_is(field->head->concept, "type") ||
           concept_is(field->head->concept, "product");
}

/* A column whose name the vocabulary knows would have matched a word in its own language. */
static json_t *candidates(const Wording *wording, const Mention *m)
{
    json_t *names = json_array();
    fields_each (field, wording->dataset) {
        gboolean obscure = !field->head->concept ||
                           (is_of_kinds(field) && (wording->is_cleaned || !m->concept)) ||
                           (m->cue == CUE_UNKNOWN && mention_is_han(m) != mention_is_han(field->head));
        if (obscure && field->role == FIELD_TEXT && !repeats_identifies(wording->dataset, field) &&
            !is_mentioned(wording, field))
            json_append_text(names, field->name);
    }
    return names;
}

/* Where the table has one column to group by, there is nothing to ask. */
static const Field *only_candidate(const Wording *wording, const Mention *m)
{
    guint columns = 0;
    fields_each (field, wording->dataset)
        columns += field->role == FIELD_TEXT && !repeats_identifies(wording->dataset, field);
    g_autoptr(json_t) names = candidates(wording, m);
    return columns == 1 ? dataset_field(wording->dataset, json_string_value(json_array_get(names, 0))) : NULL;
}

static json_t *find_questions(const Wording *wording)
{
    json_t *properties = json_object();
    mentions_each (m, wording->mentions) {
        g_autoptr(json_t) names = is_open(m) && !only_candidate(wording, m) ? candidates(wording, m) : NULL;
        g_autofree char *word = mention_text(m);
        if (!json_array_size(names) || json_array_size(names) > MOST_COLUMNS ||
            json_object_size(properties) == MOST_QUESTIONS)
            continue;
        json_append_text(names, NO_COLUMN);
        json_object_set_new(properties, word, json_pack("{sO}", "enum", names));
    }
    return properties;
}

static void add_message(json_t *messages, const char *role, const char *content)
{
    json_array_append_new(messages, json_pack("{ss ss}", "role", role, "content", content));
}

/* The prompt is English in every language, because small models follow it best. */
static json_t *question_messages(const Wording *wording, const json_t *words)
{
    json_t *messages = json_array();
    g_auto(GStrv) turns = g_strsplit(phrase_lookup(LANGUAGE_EN, "aggregate.matching"), "\n\n", -1);
    for (guint i = 0; turns[i]; i++)
        add_message(messages, !i ? "system" : i % 2 ? "user" : "assistant", turns[i]);
    g_autoptr(json_t) names = json_array();
    fields_each (field, wording->dataset)
        json_append_text(names, field->column ? field->name : NULL);
    g_autofree char *all = json_join(names, ", ");
    g_autofree char *columns = text_clip(all, 300);
    g_autofree char *asked = json_join(words, "\", \"");
    g_autofree char *question =
        phrase(LANGUAGE_EN, "aggregate.which", "columns", columns, "words", asked, NULL);
    add_message(messages, "user", question);
    return messages;
}

Sheet *questions_sheet(const Wording *wording, const char *name,
                       ToolStatus (*run)(ToolCall *call, GError **error))
{
    json_t *properties = find_questions(wording);
    json_t *words = json_array();
    const char *word;
    json_t *choices;
    json_object_foreach (properties, word, choices)
        json_append_text(words, word);
    json_t *messages = question_messages(wording, words);
    gsize count = json_array_size(words);
    Sheet *sheet = sheet_new(
        name, json_pack("{ss so so}", "type", "object", "properties", properties, "required", words),
        messages, run);
    sheet->max_tokens = ANSWER_TOKENS * (count + 1);
    sheet->answer = count ? NULL : json_object();
    return sheet;
}

void questions_apply(Wording *wording, const json_t *answers, json_t *notes)
{
    mentions_each (m, wording->mentions) {
        g_autofree char *word = mention_text(m);
        const Field *field = is_open(m) ? only_candidate(wording, m)
                                              ?: dataset_field(wording->dataset, json_text(answers, word))
                                        : NULL;
        if (!field)
            continue;
        m->cue = CUE_NOUN;
        m->field = field;
        g_autofree char *note = phrase(wording->dataset->job->desk->language, "aggregate.assumed", "word",
                                       word, "column", field->name, NULL);
        if (!json_has_text(notes, note))
            json_append_text(notes, note);
    }
}
