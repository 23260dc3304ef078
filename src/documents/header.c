#include "documents/header.h"

#include "documents/database.h"

enum {
    HEAD_ROWS = 40,
    LONGEST_UNIT = 12, /* bytes */
};

typedef struct {
    GStrv texts; /* trimmed, and on one line */
    guint cells, filled, values;
    guint start, end; /* of the filled cells */
    gint64 line;
} HeadRow;

/* The first rows that hold anything, and the columns that any row does. */
typedef struct {
    HeadRow rows[HEAD_ROWS];
    guint count;
    guint start, end;
    gboolean whole; /* whether to look at every row for `start` and `end` */
} Head;

static const char *text_at(const HeadRow *row, guint column)
{
    return column < row->end ? row->texts[column] : "";
}

/* Years head columns as often as they fill them. */
static gboolean is_value(const char *text)
{
    Parsed parsed;
    cell_parse((Cell){.text = text, .size = strlen(text)}, CLUE_NONE, &parsed);
    if (parsed.kind != KIND_NUMBER)
        return parsed.kind == KIND_DATE || *text == '=';
    return parsed.number.digits != 4 || parsed.number.value < 1900 || parsed.number.value > 2100;
}

static void keep_row(HeadRow *kept, const Row *row)
{
    kept->texts = g_new0(char *, kept->end + 1);
    for (guint i = 0; i < kept->end; i++) {
        Cell cell = row_cell(row, i);
        kept->texts[i] = g_strdelimit(g_strndup(cell.text, cell.size), "\n\r\t", ' ');
        kept->values += is_value(kept->texts[i]);
    }
}

static gboolean take_row(const Row *row, gpointer data, G_GNUC_UNUSED GError **error)
{
    Head *head = data;
    HeadRow found = {.cells = row->count, .line = row->line};
    for (guint i = 0; i < row->count; i++)
        if (row_cell(row, i).size) {
            found.start = found.filled++ ? found.start : i;
            found.end = i + 1;
        }
    if (!found.filled)
        return TRUE;
    head->start = head->count ? MIN(head->start, found.start) : found.start;
    head->end = MAX(head->end, found.end);
    if (head->count < HEAD_ROWS) {
        keep_row(&found, row);
        head->rows[head->count++] = found;
    }
    return head->whole || head->count < HEAD_ROWS;
}

/* The width that most rows reach. */
static guint usual_end(const Head *head)
{
    for (guint end = head->end; end; end--) {
        guint reaching = 0;
        for (guint i = 0; i < head->count; i++)
            reaching += head->rows[i].end >= end;
        if (3 * reaching >= head->count)
            return end;
    }
    return 0;
}

static gboolean heads_values(const Head *head, guint index)
{
    return index + 1 < head->count && !head->rows[index].values && head->rows[index + 1].values;
}

/* A title, or a line such as "Exported:, 2026-03-05". */
static gboolean is_preamble(const Head *head, guint index, guint end)
{
    const HeadRow *row = &head->rows[index];
    const char *first = row->texts[row->start];
    guint width = end - MIN(end, head->start);
    gboolean labelled =
        *first == '#' || g_str_has_suffix(first, ":") || strstr(first, "：") || strstr(first, ": ");
    gboolean apart = index + 1 < head->count && head->rows[index + 1].line > row->line + 1;
    if (row->filled >= width)
        return FALSE;
    if (row->filled == 1 || labelled)
        return TRUE;
    return row->end < end &&
           (2 * row->filled <= width || row->values || apart || heads_values(head, index + 1) ||
            (index + 1 < head->count && is_preamble(head, index + 1, end)));
}

static guint find_header_row(const Head *head)
{
    guint end = usual_end(head);
    for (guint i = 0; i < head->count; i++) {
        const HeadRow *row = &head->rows[i];
        if (is_preamble(head, i, end))
            continue;
        /* Months or days may head all columns but the first. */
        gboolean names = !row->values ||
                         (head->rows[0].filled == 1 && i && head->rows[0].end < row->end && row->filled > 3 &&
                          row->values == row->filled - 1 && !is_value(row->texts[row->start]));
        return names ? i : 0;
    }
    return 0;
}

/* The upper row has gaps or repeats where it spans several names in the lower, and values come under them. */
static gboolean has_second_row(const Head *head, guint index)
{
    if (index + 2 >= head->count)
        return FALSE;
    const HeadRow *upper = &head->rows[index], *lower = upper + 1;
    gboolean spans = FALSE;
    for (guint i = upper->start + 1; i < lower->end; i++) {
        gboolean continued = !*text_at(upper, i) || g_str_equal(text_at(upper, i), text_at(upper, i - 1));
        spans |= continued && *text_at(lower, i) && *text_at(lower, i - 1) && is_value(text_at(lower + 1, i));
    }
    return spans && !lower->values;
}

/* Nothing at the row's start, and short words over columns of values. */
static gboolean holds_units(const Head *head, const HeadRow *row)
{
    if (row + 2 >= head->rows + head->count || row->values || row->start == head->start ||
        row[1].start != head->start)
        return FALSE;
    for (guint i = row->start; i < row->end; i++)
        if (*row->texts[i] && (strlen(row->texts[i]) > LONGEST_UNIT || !is_value(text_at(row + 1, i))))
            return FALSE;
    return TRUE;
}

static Parsed parsed_at(const HeadRow *row, guint column)
{
    Parsed parsed;
    const char *text = text_at(row, column);
    cell_parse((Cell){.text = text, .size = strlen(text)}, CLUE_NONE, &parsed);
    return parsed;
}

/* The row has values, and each cell is of the same kind as the one under it. Numbers that head columns would
 * rise, as days and doses do, or be a lone index of 0. */
static gboolean is_like_next(const Head *head, const HeadRow *row)
{
    if (!row->values || row + 1 == head->rows + head->count)
        return FALSE;
    guint numbers = 0;
    double last = 0;
    gboolean rising = TRUE;
    for (guint i = head->start; i < head->end; i++) {
        Parsed cell = parsed_at(row, i);
        if (cell.kind != parsed_at(row + 1, i).kind ||
            (cell.kind == KIND_NUMBER && !is_value(text_at(row, i))))
            return FALSE;
        rising &= cell.kind != KIND_DATE;
        if (cell.kind == KIND_NUMBER) {
            rising &= !numbers++ || cell.number.value > last;
            last = cell.number.value;
        }
    }
    return !rising || (numbers == 1 && last != 0);
}

static void add_name(Header *header, GHashTable *taken, const char *name)
{
    g_autofree char *numbered = g_strdup_printf("column_%u", header->names->len + 1);
    g_ptr_array_add(header->names, database_unique_name(taken, *name ? name : numbered));
}

static void name_columns(const Head *head, Header *header, GHashTable *taken)
{
    guint index = find_header_row(head);
    const HeadRow *upper = &head->rows[index], *lower = upper + has_second_row(head, index);
    gboolean headless = upper->values == upper->filled || (!index && is_like_next(head, upper));
    header->first_column = head->start;
    header->first_line = headless ? 0 : upper->line;
    header->last_line = headless ? 0 : lower->line;
    header->units_line = !headless && holds_units(head, lower + 1) ? lower[1].line : 0;
    const char *group = "";
    for (guint i = head->start; i < head->end; i++) {
        const char *name = text_at(lower, i);
        group = *text_at(upper, i) || !*name ? text_at(upper, i) : group;
        g_autofree char *both = g_strstrip(g_strjoin(" ", group, g_str_equal(group, name) ? "" : name, NULL));
        add_name(header, taken, headless ? "" : both);
    }
}

gboolean header_find(const Worksheet *sheet, Header *header, GError **error)
{
    *header = (Header){.names = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(taken, g_strdup("rowid"));
    for (guint i = 0; sheet->names && i < sheet->names->len; i++)
        add_name(header, taken, g_strstrip((char *)sheet->names->pdata[i]));
    if (sheet->names)
        return TRUE;
    Head head = {.whole = !sheet->delimiter};
    gboolean read = sheet_read(sheet, take_row, &head, error);
    if (read && head.count) {
        /* In a delimited file, a row wider than the header means that a cell lacks its quotation marks. */
        if (sheet->delimiter)
            head.end = MIN(head.end, head.rows[find_header_row(&head)].cells);
        name_columns(&head, header, taken);
    }
    for (guint i = 0; i < head.count; i++)
        g_strfreev(head.rows[i].texts);
    return read;
}
