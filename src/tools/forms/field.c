#include "tools/forms/field.h"

#include "base/phrases.h"

enum {
    FEWEST_SERIALS = 20
};

char *sql_text(const char *text)
{
    GString *quoted = g_string_new(text);
    g_string_replace(quoted, "'", "''", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '\''), '\''), FALSE);
}

static char *spaced_name(const char *name)
{
    GString *spaced = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, strchr("_.", *at) ? ' ' : *at);
    }
    return g_string_free(spaced, FALSE);
}

/* How well a part can say what the column holds. */
static int head_rank(const Mention *part)
{
    if (concept_is_kind(part->concept, CONCEPT_PART))
        return concept_is(part->concept, "type") ? 3 : 1;
    if (concept_is_kind(part->concept, CONCEPT_STATE))
        return 2;
    return part->concept || IS(part, CUE_UNKNOWN, CUE_PERIOD) ? 3 : 0;
}

static const Mention *find_head(const Mentions *parts)
{
    const Mention *head = parts->first;
    mentions_each (part, parts) {
        if (mention_means(part, CUE_COMMA, "open") && part != parts->first)
            break;
        /* A tax amount is a tax. */
        gboolean vague = concept_is(part->concept, "amount") && concept_is_measure(head->concept);
        if (head_rank(part) >= head_rank(head) && !vague)
            head = part;
    }
    return head;
}

static Field *named_field(const char *name)
{
    Field *field = g_new0(Field, 1);
    field->name = g_strdup(name);
    g_autofree char *key = words_key(name);
    field->spaced =
        words_find(key) && !strchr(key, ' ') ? g_strdup(name) : spaced_name(name); /* "kWh" is one word */
    field->parts = mentions_cut(field->spaced, NULL, NULL);
    field->head = find_head(field->parts);
    field->values = json_object();
    field->prefixes = json_object();
    return field;
}

/* Whatever its name, a column of codes such as J1042 that hardly repeat numbers the rows. */
static gboolean holds_serials(const Column *column)
{
    void *commonest = json_object_iter(column->values);
    return column->distinct >= FEWEST_SERIALS && commonest &&
           json_integer_value(json_object_iter_value(commonest)) <= 3 &&
           g_regex_match_simple("^[A-Za-z#][-A-Za-z_#/]*[0-9][-0-9]*$", json_object_iter_key(commonest), 0,
                                0);
}

static FieldRole role_of(const Field *field)
{
    if (field->column->type == COLUMN_DATE)
        return FIELD_DATE;
    mentions_each (part, field->parts)
        if (concept_is(part->concept, "id") && part[1].cue == CUE_BORDER)
            return FIELD_ID;
    const Concept *concept = field->head->concept;
    gboolean counts =
        g_str_has_suffix(field->name, "s") || field->head[1].cue == CUE_FUNCTION; /* days, 天数 */
    gboolean labels = !counts && field->column->type == COLUMN_INTEGER &&
                      (field->head->cue == CUE_PERIOD || concept_is_kind(concept, CONCEPT_THING));
    if (field->column->type == COLUMN_TEXT)
        return concept_is_kind(concept, CONCEPT_RECORD) || holds_serials(field->column) ? FIELD_ID
                                                                                        : FIELD_TEXT;
    gboolean is_flag = field->column->type == COLUMN_INTEGER && !concept_is_measure(concept) &&
                       !g_strcmp0(field->column->minimum, "0") && !g_strcmp0(field->column->maximum, "1");
    return labels || is_flag ? FIELD_TEXT : FIELD_MEASURE;
}

/* Adds one more file's values. One that differs from an earlier file's only in case is a variant. */
static void take_values(Field *field, const Column *column, json_t *variants, json_t *folded)
{
    json_object_update_missing(variants, column->variants);
    json_object_update_missing(field->prefixes, column->prefixes);
    const char *value;
    json_t *count;
    json_object_foreach (column->values, value, count) {
        if (json_object_get(column->variants, value))
            continue;
        g_autofree char *key = g_utf8_casefold(value, -1);
        const char *usual = json_text(folded, key);
        if (!usual) {
            json_set_text(folded, key, value);
            json_object_set(field->values, value, count);
            json_object_del(variants, value);
        } else if (!g_str_equal(usual, value)) {
            json_set_text(variants, value, usual);
        }
    }
}

static char *unified_cell(const char *cell, json_t *variants)
{
    if (!json_object_size(variants))
        return g_strdup(cell);
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "CASE %s", cell);
    const char *spelling;
    json_t *usual;
    json_object_foreach (variants, spelling, usual) {
        const char *further = json_text(variants, json_string_value(usual));
        g_autofree char *from = sql_text(spelling);
        g_autofree char *to = sql_text(further ? further : json_string_value(usual));
        g_string_append_printf(sql, " WHEN %s THEN %s", from, to);
    }
    g_string_append_printf(sql, " ELSE %s END", cell);
    return g_string_free(sql, FALSE);
}

static gboolean holds_money(const Field *field)
{
    const Concept *concept = field->head->concept;
    const json_t *units = field->column->units;
    return concept_is_kind(concept, CONCEPT_MONEY) || concept_is(concept, "price") ||
           (json_array_size(units) && !json_has_text(units, "%")) ||
           (!concept_is_measure(concept) && phrase_matches("shapes.money", field->spaced));
}

Field *field_new(const GPtrArray *columns, const char *table)
{
    const Column *column = columns->pdata[0];
    Field *field = named_field(column->name);
    field->column = column;
    field->role = role_of(field);
    field->adds_up = field->role == FIELD_MEASURE && !concept_is_kind(field->head->concept, CONCEPT_LEVEL);
    field->is_money = field->role == FIELD_MEASURE && holds_money(field);
    g_autoptr(json_t) variants = json_object();
    g_autoptr(json_t) folded = json_object();
    gboolean doubtful = FALSE;
    for (guint i = 0; i < columns->len; i++) {
        const Column *same = columns->pdata[i];
        take_values(field, same, variants, folded);
        doubtful |= same->unparsed || same->type != column->type;
    }
    g_autofree char *name = sql_identifier(column->name);
    g_autofree char *cell = g_strconcat(table, ".", name, NULL);
    field->cell = unified_cell(cell, variants);
    if (doubtful && field->role == FIELD_MEASURE)
        field->sql = g_strdup_printf("iif(typeof(%s) = 'text', NULL, %s)", cell, cell);
    else if (doubtful && field->role == FIELD_DATE)
        field->sql =
            g_strdup_printf("iif(date(%s, '+0 days') = substr(%s, 1, 10), %s, NULL)", cell, cell, cell);
    else
        field->sql = g_strdup(field->cell);
    return field;
}

Field *field_new_computed(const char *name, const char *sql, const char *formula)
{
    Field *field = named_field(name);
    field->role = FIELD_MEASURE;
    gboolean is_named_for_product = strchr(name, '*') && !strchr(name, '/');
    field->adds_up = is_named_for_product || !concept_is_kind(field->head->concept, CONCEPT_LEVEL);
    field->formula = g_strdup(formula);
    field->cell = g_strdup(sql);
    field->sql = g_strdup(sql);
    return field;
}

void field_free(Field *field)
{
    mentions_free(field->parts);
    json_decref(field->values);
    json_decref(field->prefixes);
    g_free(field->name);
    g_free(field->formula);
    g_free(field->cell);
    g_free(field->sql);
    g_free(field->spaced);
    g_free(field);
}

char *field_label(const Field *field, Language language)
{
    const Mention *head = field->head;
    gboolean one_word = head == field->parts->first && head[1].cue == CUE_BORDER;
    if (one_word && head->concept && (text_language(field->name) != language || head->cue == CUE_FUNCTION))
        return g_strdup(head->concept->words[language]->pdata[0]);
    return g_strdup(field->spaced);
}
