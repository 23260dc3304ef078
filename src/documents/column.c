#include "documents/column.h"

#include "documents/tally.h"

#include <sqlite3.h>

enum {
    MOST_VALUES = 200,
    MOST_PREFIXES = 20,
    MOST_BAD_CELLS = 10,
    LONGEST_VALUE = 256, /* bytes; longer texts are counted as distinct, but not listed */
};

typedef struct {
    char *text;
    gint64 count;
} Frequency;

struct ColumnCounts {
    Rule rule;
    gint64 rows, blanks, respelled, unparsed, negatives, parsed;
    double least, greatest;
    char earliest[DATE_TEXT_SIZE], latest[DATE_TEXT_SIZE];
    Tally distinct;
    GArray *frequencies; /* Frequency, by index in `distinct` */
    json_t *prefixes, *bad_cells;
};

static void clear_frequency(gpointer frequency)
{
    g_free(((Frequency *)frequency)->text);
}

ColumnCounts *column_counts_new(const Rule *rule)
{
    ColumnCounts *counts = g_new0(ColumnCounts, 1);
    counts->rule = *rule;
    counts->frequencies = g_array_new(FALSE, FALSE, sizeof(Frequency));
    g_array_set_clear_func(counts->frequencies, clear_frequency);
    counts->prefixes = json_object();
    counts->bad_cells = json_array();
    return counts;
}

void column_counts_free(gpointer data)
{
    ColumnCounts *counts = data;
    tally_clear(&counts->distinct);
    g_array_unref(counts->frequencies);
    json_decref(counts->prefixes);
    json_decref(counts->bad_cells);
    g_free(counts);
}

static void count_prefix(ColumnCounts *counts, Cell cell)
{
    guint length = id_prefix_length(cell);
    json_t *count = length ? json_object_getn(counts->prefixes, cell.text, length) : NULL;
    if (count)
        json_integer_set(count, json_integer_value(count) + 1);
    else if (length && json_object_size(counts->prefixes) < MOST_PREFIXES)
        json_object_setn_new(counts->prefixes, cell.text, length, json_integer(1));
}

static void count_text(ColumnCounts *counts, Cell cell, guint32 index)
{
    if (index < counts->frequencies->len) {
        g_array_index(counts->frequencies, Frequency, index).count++;
    } else if (index < MOST_DISTINCT) {
        Frequency first = {cell.size <= LONGEST_VALUE ? g_strndup(cell.text, cell.size) : NULL, 1};
        g_array_append_val(counts->frequencies, first);
    }
    count_prefix(counts, cell);
}

static void take_number(ColumnCounts *counts, const Number *number, Value *value)
{
    *value =
        (Value){counts->rule.type == COLUMN_INTEGER ? SQLITE_INTEGER : SQLITE_FLOAT, .number = number->value};
    counts->least = counts->parsed ? MIN(counts->least, number->value) : number->value;
    counts->greatest = counts->parsed++ ? MAX(counts->greatest, number->value) : number->value;
    counts->negatives += number->value < 0;
    counts->respelled += number->respelled || number->id;
}

static gboolean take_date(ColumnCounts *counts, const Parsed *parsed, Value *value)
{
    Date date = {0};
    if (parsed->kind == KIND_DATE)
        date = parsed->date;
    else if (parsed->kind == KIND_NUMBER)
        date_from_digits(&parsed->number, &date);
    if (!date.real)
        return FALSE;
    if (counts->rule.to_utc)
        date_to_utc(&date);
    value->size = date_format(&date, counts->rule.times, value->date);
    value->text = value->date;
    if (!counts->parsed++ || strcmp(value->date, counts->earliest) < 0)
        memcpy(counts->earliest, value->date, DATE_TEXT_SIZE);
    if (strcmp(value->date, counts->latest) > 0)
        memcpy(counts->latest, value->date, DATE_TEXT_SIZE);
    counts->respelled += parsed->size != value->size || parsed->cell.size != value->size ||
                         memcmp(parsed->cell.text, value->date, value->size) != 0;
    return TRUE;
}

static void take_unparsed(ColumnCounts *counts, Cell cell)
{
    if (counts->unparsed++ >= MOST_BAD_CELLS)
        return;
    json_array_append_new(counts->bad_cells, json_pack("{sI ss%}", "row", (json_int_t)counts->rows, "text",
                                                       cell.text, (size_t)cell.size));
}

static gboolean needs_tally(const ColumnCounts *counts)
{
    return counts->rule.type == COLUMN_TEXT || counts->distinct.count < MOST_DISTINCT;
}

void column_add(ColumnCounts *counts, const Parsed *parsed, Value *value)
{
    ColumnType type = counts->rule.type;
    counts->rows++;
    if (parsed->kind == KIND_BLANK || (parsed->kind == KIND_PLACEHOLDER && type != COLUMN_TEXT)) {
        counts->blanks++;
        *value = (Value){.type = SQLITE_NULL};
        return;
    }
    *value = (Value){SQLITE_TEXT, parsed->cell.size, .text = parsed->cell.text};
    if (type == COLUMN_TEXT)
        counts->respelled += parsed->size != parsed->cell.size;
    else if (type != COLUMN_DATE && parsed->kind == KIND_NUMBER)
        take_number(counts, &parsed->number, value);
    else if (type != COLUMN_DATE || !take_date(counts, parsed, value))
        take_unparsed(counts, parsed->cell);
    value->hash = value->type == SQLITE_TEXT ? tally_hash(value->text, value->size)
                                             : tally_hash((const char *)&value->number, sizeof value->number);
    if (needs_tally(counts))
        tally_prefetch(&counts->distinct, value->hash);
}

void column_tally(ColumnCounts *counts, const Value *value)
{
    if (value->type == SQLITE_NULL || !needs_tally(counts))
        return;
    guint32 index = tally_add(&counts->distinct, value->hash, MOST_DISTINCT);
    if (counts->rule.type == COLUMN_TEXT)
        count_text(counts, (Cell){.text = value->text, .size = value->size}, index);
}

static int commoner_first(gconstpointer a, gconstpointer b)
{
    gint64 difference = ((const Frequency *)b)->count - ((const Frequency *)a)->count;
    return (difference > 0) - (difference < 0);
}

/* The same for spellings that differ only in case, width or spaces. */
static char *folded(const char *text)
{
    g_autofree char *normal = g_str_is_ascii(text) ? NULL : g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    char *key = normal ? g_utf8_casefold(normal, -1) : g_ascii_strdown(text, -1);
    char *kept = key;
    for (const char *at = key; *at; at++)
        if (!g_ascii_isspace(*at) || (kept > key && g_ascii_isdigit(kept[-1]) && g_ascii_isdigit(at[1])))
            *kept++ = *at;
    *kept = '\0';
    return key;
}

static void describe_texts(const ColumnCounts *counts, json_t *values, json_t *variants)
{
    g_array_sort(counts->frequencies, commoner_first);
    g_autoptr(GHashTable) commonest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < counts->frequencies->len; i++) {
        const Frequency *frequency = &g_array_index(counts->frequencies, Frequency, i);
        if (!frequency->text)
            continue;
        if (json_object_size(values) < MOST_VALUES)
            json_object_set_new(values, frequency->text, json_integer(frequency->count));
        g_autofree char *key = folded(frequency->text);
        const char *usual = g_hash_table_lookup(commonest, key);
        if (usual)
            json_set_text(variants, frequency->text, usual);
        else
            g_hash_table_insert(commonest, g_steal_pointer(&key), frequency->text);
    }
}

static void describe_range(const ColumnCounts *counts, json_t *column)
{
    char text[NUMBER_TEXT_SIZE];
    gboolean dates = counts->rule.type == COLUMN_DATE;
    json_set_text(column, "minimum", dates ? counts->earliest : number_format(counts->least, text));
    json_set_text(column, "maximum", dates ? counts->latest : number_format(counts->greatest, text));
}

json_t *column_describe(const ColumnCounts *counts, const char *name, const Survey *survey)
{
    json_t *values = json_object(), *variants = json_object(), *units = json_array();
    describe_texts(counts, values, variants);
    gboolean mostly_numbers = 2 * survey->numbers.cells >= counts->rows - counts->blanks;
    for (int i = 0; mostly_numbers && i < MOST_UNITS; i++)
        json_append_text(units, survey->units[i]);
    if (counts->rule.to_utc)
        json_append_text(units, "UTC");
    json_t *column = json_pack(
        "{ss si sI sI sI sI sI so so so so sO}", "name", name, "type", counts->rule.type, "blanks",
        (json_int_t)counts->blanks, "distinct", (json_int_t)counts->distinct.count, "respelled",
        (json_int_t)counts->respelled, "unparsed", (json_int_t)counts->unparsed, "negatives",
        (json_int_t)counts->negatives, "values", values, "variants", variants, "units", units, "prefixes",
        mostly_numbers ? json_incref(counts->prefixes) : json_object(), "bad_cells", counts->bad_cells);
    if (counts->parsed)
        describe_range(counts, column);
    return column;
}
