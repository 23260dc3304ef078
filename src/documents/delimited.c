/* CSV and TSV, streamed through libcsv. The delimiter is the one that gives the most rows of one width. */
#include "documents/lines.h"
#include "documents/sheet.h"

#include <csv.h>

enum {
    SAMPLE_ROWS = 50,
    SAMPLE_LINES = 2000, /* under a wrong delimiter, quotation marks can make one cell of the whole file */
};

typedef struct {
    const Source *source;
    struct csv_parser csv;
    RowFunc take;
    gpointer data;
    char *text; /* the row's cells, end to end */
    gsize size, room;
    Cell cells[MOST_COLUMNS];
    guint count, last_count;
    gint64 first_line, line, most_lines;
    gboolean stopped;
    GError *error;
} Parser;

gboolean starts_like_formula(const char *text)
{
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

static void take_cell(void *text, size_t size, void *data)
{
    Parser *parser = data;
    if (size && *(char *)text == '\'' && starts_like_formula(text)) {
        text = (char *)text + 1;
        size--;
    } else if (size > 3 && !memcmp(text, "=\"", 2) &&
               strchr((char *)text + 2, '"') == (char *)text + size - 1) {
        /* Exports write ="007" so that a spreadsheet keeps the zeros. */
        text = (char *)text + 2;
        size -= 3;
    }
    if (parser->count++ >= MOST_COLUMNS)
        return;
    if (parser->size + size >= parser->room)
        parser->text = g_realloc(parser->text, parser->room = 2 * (parser->size + size) + 1);
    memcpy(parser->text + parser->size, text, size);
    parser->size += size;
    parser->cells[parser->count - 1].size = size;
}

static gboolean fail_quote(Parser *parser)
{
    return fail(&parser->error, CADRE_ERROR_INPUT,
                _("%s, line %ld: a quotation mark is not closed. Close it, or remove it."),
                parser->source->name, (long)parser->first_line);
}

static gboolean hand_on_row(Parser *parser)
{
    if (parser->count > MOST_COLUMNS)
        return fail(&parser->error, CADRE_ERROR_INPUT,
                    _("%s, line %ld: the row is over the limit of %d columns."), parser->source->name,
                    (long)parser->first_line, MOST_COLUMNS);
    /* A stray quotation mark swallows lines up to the next one, which seldom leaves the row its width. */
    if (parser->line > parser->first_line && parser->count < parser->last_count)
        return fail_quote(parser);
    parser->last_count = parser->count;
    return parser->take(&(Row){parser->cells, parser->count, parser->first_line}, parser->data,
                        &parser->error);
}

static void end_row(Parser *parser)
{
    parser->stopped = parser->stopped || (parser->count && !hand_on_row(parser));
    parser->first_line = parser->line + 1;
    parser->size = parser->count = 0;
}

static void take_row(G_GNUC_UNUSED int terminator, void *data)
{
    Parser *parser = data;
    const char *text = parser->text;
    for (guint i = 0; i < MIN(parser->count, MOST_COLUMNS); text += parser->cells[i++].size)
        parser->cells[i].text = text;
    end_row(parser);
}

static gboolean is_separator_line(const char *text, gsize size)
{
    return size == strlen("sep=;\n") && g_ascii_strncasecmp(text, "sep=", 4) == 0;
}

/* The cell at `at`, and where it ends. NULL where it needs libcsv: an escape, an inner line end or a stray
 * mark. */
static const char *split_cell(const char *at, const char *end, char delimiter, Cell *cell)
{
    gboolean quoted = *at == '"';
    const char *start = at + quoted, *stop = start;
    if (quoted && !(stop = memchr(start, '"', end - start)))
        return NULL;
    while (!quoted && stop < end && *stop != delimiter)
        stop++;
    *cell = (Cell){.text = start, .size = stop - start};
    stop += quoted;
    gboolean padded = !quoted && cell->size && ((guchar)*start <= ' ' || (guchar)stop[-1] <= ' ');
    return padded || *start == '\'' || *start == '=' || (stop < end && *stop != delimiter) ? NULL : stop;
}

/* Most lines are a whole row of simple cells, which can be used where they lie. Copying them through libcsv
 * would take a third of the time of reading. */
static gboolean split_line(Parser *parser, const char *text, gsize size)
{
    if (parser->line != parser->first_line || size < 2 || text[size - 1] != '\n')
        return FALSE;
    char delimiter = (char)csv_get_delim(&parser->csv);
    guint count = 0;
    for (const char *at = text, *end = text + size - 1; at <= end; at++)
        if (count == MOST_COLUMNS || !(at = split_cell(at, end, delimiter, &parser->cells[count++])))
            return FALSE;
    parser->count = count;
    return TRUE;
}

static gboolean take_line(const char *text, gsize size, gint64 number, gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    Parser *parser = data;
    parser->line = number;
    if (number > parser->most_lines) {
        parser->stopped = TRUE;
        return FALSE;
    }
    if ((number == 1 && is_separator_line(text, size)) || split_line(parser, text, size))
        end_row(parser);
    else if (csv_parse(&parser->csv, text, size, take_cell, take_row, parser) < size ||
             parser->size + csv_get_buffer_size(&parser->csv) > (gsize)2 * MOST_LINE_MIB * MEBIBYTE)
        parser->stopped = parser->stopped || !fail_quote(parser);
    return !parser->stopped;
}

static gboolean read_rows(const Source *source, char delimiter, gint64 most_lines, RowFunc take,
                          gpointer data, GError **error)
{
    g_autofree Parser *parser = g_new(Parser, 1);
    *parser = (Parser){source, .take = take, .data = data, .first_line = 1, .most_lines = most_lines};
    csv_init(&parser->csv, CSV_REPALL_NL | CSV_APPEND_NULL | CSV_STRICT_FINI);
    csv_set_delim(&parser->csv, delimiter);
    csv_set_blk_size(&parser->csv, MEBIBYTE);
    gboolean read = lines_read(source, take_line, parser, error);
    /* Strictness from here on only makes an open quotation an error. */
    csv_set_opts(&parser->csv, csv_get_opts(&parser->csv) | CSV_STRICT);
    if (read && !parser->stopped && csv_fini(&parser->csv, take_cell, take_row, parser))
        fail_quote(parser);
    csv_free(&parser->csv);
    g_free(parser->text);
    if (parser->error)
        g_propagate_error(error, parser->error);
    return read && !parser->error;
}

gboolean delimited_read(const Source *source, char delimiter, RowFunc take, gpointer data, GError **error)
{
    return read_rows(source, delimiter, G_MAXINT64, take, data, error);
}

typedef struct {
    guint widths[SAMPLE_ROWS];
    guint count;
} Sample;

static gboolean sample_row(const Row *row, gpointer data, G_GNUC_UNUSED GError **error)
{
    Sample *sample = data;
    sample->widths[sample->count++] = row->count;
    return sample->count < SAMPLE_ROWS;
}

/* The share of rows that have the commonest width above one, with that width to break ties. */
static double fitness(const Source *source, char delimiter)
{
    Sample sample = {0};
    read_rows(source, delimiter, SAMPLE_LINES, sample_row, &sample, NULL);
    double best = 0;
    for (guint i = 0; i < sample.count; i++) {
        guint alike = 0;
        for (guint j = 0; j < sample.count; j++)
            alike += sample.widths[j] == sample.widths[i];
        if (sample.widths[i] > 1 && (i == 0 || (alike > 1 && 2 * alike >= sample.count)))
            best = MAX(best, (double)alike / sample.count + sample.widths[i] * 1e-6);
    }
    return best;
}

static char best_delimiter(const Source *source, double *best)
{
    const char *candidates = has_extension(source->name, "csv") ? ",;\t|" : "\t;,|";
    char chosen = *candidates;
    for (*best = 0; *candidates; candidates++) {
        double score = fitness(source, *candidates);
        if (score > *best) {
            *best = score;
            chosen = *candidates;
        }
    }
    return chosen;
}

/* The setting covers a whole workspace, so it yields where it parts nothing and another parts every row. */
static char choose_delimiter(const Source *source)
{
    double best;
    char found = best_delimiter(source, &best);
    const char *setting = source_setting(source, "delimiter");
    if (!setting || !*setting)
        return found;
    char set = (char)(is_listed(setting, "\\t tab") ? '\t' : *setting);
    return (char)(best >= 1 && fitness(source, set) == 0 ? found : set);
}

gboolean delimited_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    Worksheet *sheet = sheet_add(sheets, source, NULL, error);
    if (sheet)
        sheet->delimiter = choose_delimiter(source);
    return sheet != NULL;
}
