#include "tools/forms/naming.h"

#include "base/phrases.h"

enum {
    LONGEST_NAME = 4, /* in mentions */
    WHOLE_NAME = 1000,
    HAS_HEAD = 100
};

/* What a word may mean in a table that has no column for it, the likeliest first. */
static const char *const STAND_INS[][7] = {
    {"sales", "amount", "fee"},  {"amount", "sales", "fee", "cost", "salary", "freight"},
    {"cost", "amount", "fee"},   {"fee", "amount", "cost", "sales"},
    {"salary", "amount"},        {"score", "rating"},
    {"rating", "score"},         {"product", "description"},
    {"category", "type"},        {"type", "category"},
    {"customer", "member"},      {"member", "customer"},
    {"salesperson", "employee"}, {"employee", "salesperson", "name"},
    {"student", "name"},
};

static json_t *entry_for(json_t *names, const char *key)
{
    if (!json_object_get(names, key))
        json_object_set_new(names, key, json_object());
    return json_object_get(names, key);
}

static void index_value(json_t *names, const char *key, const Field *field, const char *value)
{
    json_t *entry = entry_for(names, key);
    if (!json_object_get(entry, field->name))
        json_object_set_new(entry, field->name, json_array());
    json_append_text(json_object_get(entry, field->name), value);
}

/* Values are also found by what they mean, under a key that no text has. */
static char *meaning_key(const Concept *concept)
{
    return g_strconcat("\t", concept->name, NULL);
}

static void index_values(json_t *names, const Field *field)
{
    const char *value;
    json_t *count;
    json_object_foreach (field->values, value, count) {
        g_autofree char *key = words_key(value);
        const Word *word = words_find(key);
        index_value(names, key, field, value);
        if (word && concept_is_kind(word->concept, CONCEPT_STATE)) {
            g_autofree char *meaning = meaning_key(word->concept);
            index_value(names, meaning, field, value);
        }
    }
}

json_t *naming_index(const Dataset *dataset)
{
    json_t *names = json_object();
    fields_each (field, dataset) {
        g_autofree char *key = words_key(field->spaced);
        g_autofree char *as_written = words_key(field->name);
        entry_for(names, key);
        entry_for(names, as_written);
        mentions_each (part, field->parts)
            if (part->cue == CUE_UNKNOWN)
                entry_for(names, part->key);
        index_values(names, field);
        json_each (cell, field->column ? field->column->bad_cells : NULL) {
            g_autofree char *text = words_key(json_text_or_empty(cell, "text"));
            entry_for(names, text);
        }
    }
    return names;
}

static gboolean is_whole_name(const Field *field, const Mention *m)
{
    g_autofree char *key = words_key(field->spaced);
    g_autofree char *as_written = words_key(field->name);
    return g_str_equal(key, m->key) || g_str_equal(as_written, m->key);
}

/* "Sales" and not "Sale", where the table has both. */
static gboolean is_spelled_as(const Field *field, const Mention *m)
{
    gsize length = (gsize)(m->end - m->start);
    return strlen(field->spaced) == length && !g_ascii_strncasecmp(field->spaced, m->start, length);
}

static int likeness(const Mention *part, const Mention *m)
{
    if (g_str_equal(part->key, m->key))
    return m->concept || IS(m, CUE_UNKNOWN, CUE_PLAIN, CUE_PERIOD, CUE_NARROW, CUE_HARD) ? 12 : 0;
    return m->concept && m->concept == part->concept ? 8 : 0;
}

/* How well `length` mentions in a row name the field; 0 unless each is a word of its name. */
static int fit(const Field *field, const Mention *run, guint length)
{
    if (IS(run, CUE_STOP, CUE_LINK, CUE_TELLS, CUE_DROP, CUE_AND))
        return 0;
    if (length == 1 && is_spelled_as(field, run))
        return WHOLE_NAME + 1;
    if (length == 1 && field->role == FIELD_ID && concept_is_kind(run->concept, CONCEPT_MONEY))
        return 0; /* "revenue" is never the column "sales no" */
    if (length == 1 && is_whole_name(field, run))
        return WHOLE_NAME;
    int score = 20;
    guint matched = 0;
    mentions_each (part, field->parts) {
        int best = 0;
        for (guint i = 0; i < length && !best; i++)
            if (!(matched & 1U << i) && (best = likeness(part, run + i)))
                matched |= 1U << i;
        if (best)
            score += best + (part == field->head ? HAS_HEAD : 0);
        else if (!concept_is(part->concept, "name") && (part->concept || IS(part, CUE_UNKNOWN, CUE_NARROW)))
            score -= concept_is(part->concept, "id") ? 1 : 2;
    }
    gboolean side_word_serves =
        run->cue != CUE_PERIOD &&
        (field->role == FIELD_MEASURE || field->role == FIELD_DATE ||
         (concept_is_kind(run->concept, CONCEPT_PART) && (length > 1 || !g_str_equal(run->key, "number"))) ||
         concept_is(field->head->concept, "type"));
    return matched + 1 == 1U << length && (score > HAS_HEAD || side_word_serves) ? score : 0;
}

/* Returns the best score, with *best NULL if two fields share it. Of two dates, the main one is meant. */
static int best_fit(const Dataset *dataset, const Mention *run, guint length, const Field **best)
{
    int most = 0;
    fields_each (field, dataset) {
        int score = fit(field, run, length);
        if (score > most)
            *best = field;
        else if (score && score == most)
            *best = field->role == FIELD_DATE && concept_is(run->concept, "date") ? dataset_main_date(dataset)
                                                                                  : NULL;
        most = MAX(most, score);
    }
    return most;
}

static gboolean sells(const Dataset *dataset)
{
    g_autofree char *files = json_join(dataset->files, " ");
    g_autoptr(Mentions) words = mentions_cut(g_strdelimit(files, "./", ' '), NULL, NULL);
    mentions_each (word, words)
        if (concept_is(word->concept, "sales"))
            return TRUE;
    return FALSE;
}

/* The table's one sum of money, or one figure with decimals, where its name does not say of what kind. */
static const Field *only_figure(const Dataset *dataset)
{
    const Field *money = NULL, *other = NULL;
    guint monies = 0, others = 0, figures = 0;
    fields_each (field, dataset) {
        figures += field->role == FIELD_MEASURE;
        if (field->is_money && !monies++)
            money = field;
        else if (field->role == FIELD_MEASURE && !concept_is_measure(field->head->concept) && !others++)
            other = field;
    }
    if (!monies)
        return others == 1 && other->column && other->column->type == COLUMN_NUMBER ? other : NULL;
    return monies == 1 && !concept_is_kind(money->head->concept, CONCEPT_MONEY) &&
                   (money->adds_up || figures == 1)
               ? money
               : NULL;
}

/* "product line", where the column is called "line". */
static const Field *named_by_ending(const Dataset *dataset, const Mention *m)
{
    fields_each (field, dataset) {
        g_autofree char *key = words_key(field->spaced);
        g_autofree char *ending = g_strconcat(" ", key, NULL);
        if (m->cue == CUE_NOUN && g_str_has_suffix(m->key, ending))
            return field;
    }
    return NULL;
}

/* The one column whose name is made as those of trades are: picker, stylist, 技师. */
static const Field *only_people(const Dataset *dataset)
{
    const Field *only = NULL;
    guint count = 0;
    fields_each (field, dataset)
        if (field->role == FIELD_TEXT && phrase_matches("shapes.trade", field->head->key) && !count++)
            only = field;
    return count == 1 ? only : NULL;
}

static const Field *stand_in(const Dataset *dataset, const Concept *concept)
{
    if (concept_is(concept, "date"))
        return dataset_main_date(dataset);
    if (concept_is(concept, "cost") && sells(dataset))
        return NULL;
    for (guint i = 0; i < G_N_ELEMENTS(STAND_INS); i++)
        for (const char *const *name = STAND_INS[i] + 1; concept_is(concept, STAND_INS[i][0]) && *name;
             name++) {
            const Field *field = NULL;
            Mention other = {.key = "", .concept = words_concept(*name), .cue = CUE_NOUN};
            if (best_fit(dataset, &other, 1, &field) > HAS_HEAD)
                return field;
        }
    if (concept_is(concept, "visitors") || concept_is(concept, "quantity"))
        return dataset_tally(dataset);
    if (concept_is(concept, "employee"))
        return only_people(dataset);
    const Field *only = only_figure(dataset);
    if (only && (concept_is(concept, "sales") || concept_is(concept, "amount") ||
                 concept_is(concept, "fee") || concept_is(concept, "cost")))
        return only;
    const Field *price = dataset_find(dataset, FIELD_MEASURE, "price");
    return price && price->adds_up && (concept_is(concept, "sales") || concept_is(concept, "amount")) ? price
                                                                                                      : NULL;
}

static void bind_field(Mentions *mentions, Mention *m, const Dataset *dataset)
{
    guint length = 0;
    while (length < LONGEST_NAME && m[length].cue != CUE_BORDER)
        length++;
    int score = 0;
    while (length && !(score = best_fit(dataset, m, length, &m->field)))
        length--;
    const Field *other =
        score < HAS_HEAD && length <= 1 ? stand_in(dataset, m->concept) ?: named_by_ending(dataset, m) : NULL;
    if (other) {
        m->field = other;
        return;
    }
    m->weak = score && score < HAS_HEAD;
    if (m->weak && ((length == 1 && !IS(m, CUE_NOUN, CUE_UNKNOWN) && !mention_is_grouped_by(m)) ||
                    concept_is_kind(m->concept, CONCEPT_STATE)))
        m->field = NULL;
    m->exact = score >= WHOLE_NAME || (length && concept_is(m[length - 1].concept, "id"));
    if (m->exact && m->field && m->field->role == FIELD_TEXT && concept_is_measure(m->concept) &&
        mention_is_grouped_by(m))
    m->concept = NULL; /* 每个销售 is a person */
    if (length > 1) {
        m->concept = m->field ? m->field->head->concept : NULL;
        m->cue = m->field ? CUE_NOUN : CUE_HARD;
        mentions_merge(mentions, m, m + length - 1);
    } else if (m->field && !IS(m, CUE_FUNCTION, CUE_PERIOD, CUE_PERIODIC)) {
        m->cue = CUE_NOUN;
    } else if (!m->field && score > HAS_HEAD && m->cue == CUE_NOUN) {
        m->cue = CUE_HARD;
    }
}

/* After 每个 or "which", a piece of one column's name is short for it: 顾问 for 会籍顾问. */
static void bind_short_name(Mention *m, const Dataset *dataset)
{
    gboolean is_classifier = IS(m, CUE_STOP, CUE_UNIT) && mention_is_character(m) &&
                             mention_is_character(m - 1) && !IS(m + 1, CUE_DATA, CUE_PLAIN, CUE_PERIOD);
    if (m->field || !(is_classifier || IS(m, CUE_UNKNOWN, CUE_PLAIN, CUE_NOUN)) ||
        concept_is_measure(m->concept) || concept_is_kind(m->concept, CONCEPT_RECORD) ||
        !(mention_is_grouped_by(m) || m[-1].cue == CUE_WHICH) ||
        (m[1].field && m[1].field->role == FIELD_TEXT))
        return;
    g_autofree char *written = mention_text(m);
    const Field *found = NULL;
    guint count = 0;
    fields_each (field, dataset) {
        gboolean has_it = mention_is_han(m) && strstr(field->name, written);
        mentions_each (part, field->parts)
            has_it |= g_str_equal(part->key, m->key);
        if (has_it && field->role == FIELD_TEXT && !count++)
            found = field;
    }
    if (count == 1) {
        m->field = found;
        m->exact = TRUE;
        m->cue = CUE_NOUN;
    }
}

/* Whether all the values of its column are words for money, as Income and Expense are. */
static gboolean is_kind_of_money(const Dataset *dataset, const json_t *values)
{
    const Field *field = dataset_field(dataset, json_object_iter_key(json_object_iter((json_t *)values)));
    const char *value;
    json_t *count;
    json_object_foreach (field->values, value, count) {
        g_autofree char *key = words_key(value);
        if (!words_find(key) || !concept_is_kind(words_find(key)->concept, CONCEPT_MONEY))
            return FALSE;
    }
    return TRUE;
}

static gboolean names_column_of(const Mention *m, const json_t *values)
{
    return m->field && json_object_get(values, m->field->name);
}

/* A value that is also a common word, such as "A" or "Sales", counts only beside its column's name. */
static gboolean is_beside_column(const Mention *m, const json_t *values)
{
    const Mention *before = m - 1;
    while (IS(before, CUE_STOP, CUE_TELLS, CUE_EQUALS, CUE_NOT))
        before--;
    if (m->cue == CUE_STOP && g_ascii_islower(*m->start))
        return FALSE;
    return names_column_of(before, values) || names_column_of(m + 1, values);
}

/* "only the people who attended" */
static gboolean follows_a_choice(const Mention *m)
{
    while (!IS(m, CUE_END, CUE_COMMA, CUE_BORDER, CUE_ONLY, CUE_DROP))
        m--;
    return IS(m, CUE_ONLY, CUE_DROP);
}

static void bind_value(Mention *m, const Dataset *dataset, const json_t *names)
{
    const json_t *values = json_object_get(names, m->key);
    if (concept_is_kind(m->concept, CONCEPT_STATE) && m->cue != CUE_TELLS) {
        g_autofree char *meaning = meaning_key(m->concept);
        values = json_object_get(names, meaning) ? json_object_get(names, meaning) : values;
    }
    if (!json_object_size(values) || mention_is_break(m))
        return;
    gboolean stands_alone =
        !m->field && (IS(m, CUE_UNKNOWN, CUE_NOUN, CUE_NARROW, CUE_HARD) ||
                      (m->cue == CUE_PLAIN && (m->concept || g_ascii_isupper(*m->start))));
    /* "open tickets" and "excluding export" */
    gboolean describes =
        !m->field && ((!IS(m, CUE_STOP, CUE_LINK, CUE_TELLS, CUE_FUNCTION, CUE_PERIODIC, CUE_GROUP, CUE_DROP,
                           CUE_NUMBER) &&
                       m[1].cue == CUE_NOUN) ||
                      (IS(m - 1, CUE_DROP, CUE_ONLY, CUE_NOT) && !IS(m, CUE_STOP, CUE_NUMBER)));
    gboolean is_picked = !m->field && m->cue == CUE_PLAIN && follows_a_choice(m);
    gboolean is_subject = !m->field && mention_is_break(m - 1) && IS(m + 1, CUE_TELLS, CUE_NOT, CUE_WANT) &&
                          IS(m, CUE_MAKE, CUE_PLAIN, CUE_DATA, CUE_REPORT, CUE_CLEAN, CUE_TIDY) &&
                          m->end[-1] == 's';
    gboolean listed = mention_is_break(m - 1) && m[-2].cue == CUE_VALUE && g_ascii_isupper(*m->start);
    /* It only stands in for a column, as "rent" does for "amount". */
    gboolean is_no_figure =
        m->field && !m->exact &&
        (IS(m - 1, CUE_DROP, CUE_ONLY, CUE_NOT) || m[1].cue == CUE_DROP || is_kind_of_money(dataset, values));
    if (stands_alone || describes || listed || is_no_figure || is_subject || is_picked ||
        is_beside_column(m, values)) {
        m->cue = CUE_VALUE;
        m->values = values;
        m->field = NULL;
    }
}

/* "TBC", where that is what stands in place of a number or a date. */
static void bind_placeholder(Mention *m, const Dataset *dataset)
{
    fields_each (field, dataset)
        json_each (cell, field->column && !m->field && IS(m, CUE_UNKNOWN, CUE_NOUN) ? field->column->bad_cells
                                                                                    : NULL) {
            g_autofree char *text = words_key(json_text_or_empty(cell, "text"));
            if (g_str_equal(text, m->key)) {
                m->cue = CUE_BLANK;
                m->sense = "invalid";
            }
        }
}

void naming_bind(Mentions *mentions, const Dataset *dataset, const json_t *names)
{
    mentions_each (m, mentions)
        bind_field(mentions, m, dataset);
    mentions_each (m, mentions) {
        bind_value(m, dataset, names);
        bind_short_name(m, dataset);
        bind_placeholder(m, dataset);
    }
}
