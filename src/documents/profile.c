/* What a model is told of a file before it opens it. Examples give way until the profile fits its budget. */
#include "base/phrases.h"
#include "documents/tables.h"

enum {
    MOST_EXAMPLES = 12,
    FEW_EXAMPLES = 3,
    EXAMPLE_TOKENS = 30,
};

typedef struct {
    GString *out;
    Language language;
    gsize examples; /* the most in any one list */
} Writer;

/* Quoted as JSON, so that a cell cannot pass for part of the prompt. */
static void append_quoted(GString *out, const char *text)
{
    g_autofree char *clipped = text_clip(text, EXAMPLE_TOKENS);
    g_autoptr(json_t) string = json_string(clipped);
    g_autofree char *quoted = json_to_text(string);
    g_string_append(out, quoted);
}

/* Lists an object's keys with their values, or the "text" of an array's items. */
static char *examples_of(json_t *all, gsize most, gsize total)
{
    GString *list = g_string_new(NULL);
    void *member = json_object_iter(all);
    gsize shown = 0;
    for (; shown < most && (member || json_array_get(all, shown)); shown++) {
        json_t *value = json_object_iter_value(member);
        g_string_append(list, shown ? ", " : "");
        append_quoted(list,
                      member ? json_object_iter_key(member) : json_text(json_array_get(all, shown), "text"));
        if (json_is_string(value))
            append_quoted(g_string_append(list, "≠"), json_string_value(value));
        else if (json_integer_value(value) > 1)
            g_string_append_printf(list, "×%" JSON_INTEGER_FORMAT, json_integer_value(value));
        member = json_object_iter_next(all, member);
    }
    return g_string_free(g_string_append(list, shown < total ? "…" : ""), FALSE);
}

static void append_count(Writer *writer, const char *name, gint64 count)
{
    if (count)
        phrase_append(writer->out, writer->language, name, "count", NUMBER_TEXT(count), NULL);
}

static void append_list(Writer *writer, const char *name, json_t *all, gint64 count)
{
    g_autofree char *list = examples_of(all, CLAMP(writer->examples, 1, FEW_EXAMPLES), count);
    if (count)
        phrase_append(writer->out, writer->language, name, "count", NUMBER_TEXT(count), "list", list, NULL);
}

static void append_values(Writer *writer, const Column *column)
{
    append_count(writer, column->distinct < MOST_DISTINCT ? "profile.distinct" : "profile.many",
                 column->distinct);
    gsize most = column->distinct <= MOST_EXAMPLES ? writer->examples : MIN(writer->examples, FEW_EXAMPLES);
    g_autofree char *list = examples_of(column->values, most, column->distinct);
    if (most && json_object_size(column->values))
        phrase_append(writer->out, writer->language, "profile.values", "list", list, NULL);
    append_list(writer, "profile.variants", column->variants, (gint64)json_object_size(column->variants));
    append_list(writer, "profile.prefixes", column->prefixes, (gint64)json_object_size(column->prefixes));
}

static void append_column(Writer *writer, const Column *column)
{
    static const char *const types[] = {[COLUMN_TEXT] = "profile.text",
                                        [COLUMN_INTEGER] = "profile.integer",
                                        [COLUMN_NUMBER] = "profile.number",
                                        [COLUMN_DATE] = "profile.date"};
    g_autofree char *name = sql_identifier(column->name);
    g_autofree char *units = json_join(column->units, " ");
    g_string_append_printf(writer->out, "- %s %s", name,
                           phrase_lookup(writer->language, types[column->type]));
    if (*units)
        phrase_append(writer->out, writer->language,
                      column->type == COLUMN_TEXT ? "profile.mixed" : "profile.unit", "units", units, NULL);
    if (column->minimum)
        phrase_append(writer->out, writer->language, "profile.range", "least", column->minimum, "greatest",
                      column->maximum, NULL);
    if (column->type == COLUMN_TEXT)
        append_values(writer, column);
    append_count(writer, "profile.blanks", column->blanks);
    append_count(writer, "profile.negatives", column->negatives);
    append_count(writer, "profile.respelled",
                 writer->examples && column->type != COLUMN_TEXT ? column->respelled : 0);
    append_list(writer, "profile.unparsed", column->bad_cells, column->unparsed);
    g_string_append_c(writer->out, '\n');
}

static void append_table(Writer *writer, const Table *table)
{
    g_autofree char *name = sql_identifier(table->name);
    phrase_append(writer->out, writer->language, "profile.table", "file", table->file, "table", name, "rows",
                  NUMBER_TEXT(table->rows), "columns", NUMBER_TEXT(table->columns->len), NULL);
    append_count(writer, "profile.duplicates", table->duplicates);
    append_list(writer, "profile.asides", table->asides, (gint64)json_array_size(table->asides));
    g_string_append_c(writer->out, '\n');
    for (guint i = 0; i < table->columns->len; i++)
        append_column(writer, table->columns->pdata[i]);
}

/* The last resort: every column's name matters more than the first columns' details. */
static void append_names(GString *out, const Table *table)
{
    g_autofree char *name = sql_identifier(table->name);
    g_string_append_printf(out, "%s: %s[%" G_GINT64_FORMAT "](", table->file, name, table->rows);
    for (guint i = 0; i < table->columns->len; i++) {
        g_autofree char *column = sql_identifier(((const Column *)table->columns->pdata[i])->name);
        g_string_append_printf(out, "%s%s", i ? "," : "", column);
    }
    g_string_append(out, ")\n");
}

static char *profile_tables(const GPtrArray *tables, Language language, gsize tokens)
{
    static const gsize examples[] = {MOST_EXAMPLES, FEW_EXAMPLES, 1, 0};
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize level = 0; level < G_N_ELEMENTS(examples); level++) {
        for (guint i = 0; i < tables->len; i++)
            append_table(&(Writer){out, language, examples[level]}, tables->pdata[i]);
        if (text_tokens(out->str) <= tokens)
            return g_strchomp(g_strdup(out->str));
        g_string_truncate(out, 0);
    }
    for (guint i = 0; i < tables->len; i++)
        append_names(out, tables->pdata[i]);
    return text_clip(g_strchomp(out->str), tokens);
}

static char *profile_text(const char *text, const char *name, Language language, gsize tokens)
{
    g_autoptr(GString) outline = g_string_new(NULL);
    gint64 lines = 0;
    for (const char *line = text; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        lines++;
        if (*line == '#' && line[strspn(line, "#")] == ' ' && outline->len < 8 * tokens)
            g_string_append_printf(outline, "%" G_GINT64_FORMAT ": %.*s\n", lines, length, line);
        line += length;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    phrase_append(out, language, "profile.document", "file", name, "lines", NUMBER_TEXT(lines), "characters",
                  NUMBER_TEXT(text_characters(text)), NULL);
    gboolean outlined = outline->len && text_prefix_within(text, tokens) < strlen(text);
    g_autofree char *shown = text_clip(outlined ? outline->str : text, tokens);
    if (!text_is_blank(shown))
        phrase_append(out, language, outlined ? "profile.outline" : "profile.start", "text", shown, NULL);
    return text_clip(g_strchomp(out->str), tokens);
}

char *document_profile(const Reading *reading, const char *path, const char *name, Language language,
                       gsize tokens, GError **error)
{
    g_autoptr(Tables) tables = tables_new(reading);
    if (tables_can_read(name) && !tables_add(tables, path, name, error))
        return NULL;
    if (tables_list(tables)->len)
        return profile_tables(tables_list(tables), language, tokens);
    g_autofree char *text = document_text(reading, path, name, error);
    return text ? profile_text(text, name, language, tokens) : NULL;
}
