#include "documents/book.h"

#include <math.h>

enum {
    SECONDS_PER_DAY = 86400,
    LAST_SERIAL = 2957000, /* near the end of the year 9999 */
    DAYS_TO_1904 = 1462,
    FALSE_LEAP_DAY = 60, /* Excel counts a 29 February 1900 */
};

typedef struct {
    gboolean date, time;
    int zeros; /* 00000 shows 42 as 00042 */
    char unit[16];
} NumberFormat;

/* Formats that a file uses without spelling them out (ECMA-376, part 1, 18.8.30), East Asian ones included.
 */
static const struct {
    guint first, last;
    const char *code;
} BUILT_IN[] = {{14, 17, "y"}, {18, 21, "h"}, {22, 22, "y"}, {27, 31, "y"},
                {32, 33, "h"}, {34, 36, "y"}, {45, 47, "h"}, {50, 58, "y"}};

Book book_new(void)
{
    Book book = {.strings = g_ptr_array_new_with_free_func(g_free),
                 .formats = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                 .styles = g_array_new(FALSE, FALSE, sizeof(guint))};
    for (gsize i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
        for (guint id = BUILT_IN[i].first; id <= BUILT_IN[i].last; id++)
            book_add_format(&book, id, BUILT_IN[i].code);
    return book;
}

void book_clear(Book *book)
{
    g_ptr_array_unref(book->strings);
    g_hash_table_unref(book->formats);
    g_array_unref(book->styles);
}

/* Keeps a piece of a format's literal text if it names a currency, or in quotation marks a unit of measure.
 * Outside them, the "l" of "General" would be litres. */
static void try_unit(NumberFormat *format, const char *text, gsize size, gboolean is_quoted)
{
    g_autofree char *amount = g_strdup_printf("1 %.*s", (int)size, text);
    Number number;
    if (number_parse(amount, CLUE_POINT, &number) && number.unit && number.value == 1 &&
        (is_quoted || !number.measured))
        g_strlcpy(format->unit, number.unit, sizeof format->unit);
}

void book_add_format(Book *book, guint id, const char *code)
{
    NumberFormat format = {.zeros = strspn(code, "0") == strlen(code) ? (int)strnlen(code, 20) : 0};
    for (const char *at = code; *at && *at != ';';) {
        gboolean escape = at[1] && strchr("\\_*", *at);
        const char *close = *at == '"' || *at == '[' ? strchr(at + 1, *at == '"' ? '"' : ']') : NULL;
        const char *next = close ? close + 1 : g_utf8_next_char(at + escape);
        if (close && g_str_has_prefix(at, "[$"))
            try_unit(&format, at + 2, strcspn(at + 2, "-]"), FALSE);
        else if (close ? *at == '"' : !escape || *at == '\\')
            try_unit(&format, at + (close || escape), (close ?: next) - at - (close || escape),
                     close != NULL);
        format.date |= strchr("yYdD", *at) != NULL || g_ascii_strncasecmp(at, "mmm", 3) == 0;
        format.time |= strchr("hHsS", *at) != NULL || g_str_has_prefix(at, "[h");
        at = next;
    }
    /* "Standard" and "General" are words. */
    if (g_ascii_strcasecmp(code, "standard") == 0)
        format = (NumberFormat){0};
    g_hash_table_insert(book->formats, GUINT_TO_POINTER(id), g_memdup2(&format, sizeof format));
}

static char *date_text(const Book *book, double serial)
{
    g_autoptr(GDateTime) origin = g_date_time_new_utc(1899, 12, 30, 0, 0, 0);
    double days = serial + (book->from_1904 ? DAYS_TO_1904 : serial < FALSE_LEAP_DAY);
    g_autoptr(GDateTime) moment = g_date_time_add_seconds(origin, round(days * SECONDS_PER_DAY));
    return g_date_time_format(moment, serial == floor(serial) ? "%F" : "%F %T");
}

static char *time_text(double serial)
{
    long seconds = lround(serial * SECONDS_PER_DAY);
    return g_strdup_printf("%02ld:%02ld:%02ld", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

gboolean book_put_number(Book *book, Place place, guint style, double value, GError **error)
{
    guint id = style < book->styles->len ? g_array_index(book->styles, guint, style) : 0;
    const NumberFormat *format =
        g_hash_table_lookup(book->formats, GUINT_TO_POINTER(id)) ?: &(NumberFormat){0};
    gboolean moment = (format->date || format->time) && value >= 0 && value < LAST_SERIAL;
    char digits[NUMBER_TEXT_SIZE];
    g_autofree char *text = NULL;
    if (moment)
        text = format->date ? date_text(book, value) : time_text(value);
    else if (value == floor(value) && value >= 0 && value < 1e20)
        text = g_strdup_printf("%0*.0f%s%s", format->zeros, value, *format->unit ? " " : "", format->unit);
    else
        text = g_strconcat(number_format(value, digits), *format->unit ? " " : NULL, format->unit, NULL);
    return sheet_put(book->sheet, place.row, place.column, text, !moment, error);
}

gboolean book_put_text(Book *book, Place place, const char *text, GError **error)
{
    return !*text || sheet_put(book->sheet, place.row, place.column, text, FALSE, error);
}

gboolean book_put_shared(Book *book, Place place, guint64 index, GError **error)
{
    return index < book->strings->len ? book_put_text(book, place, book->strings->pdata[index], error)
                                      : source_damaged(book->sheet->source, error);
}

gboolean book_merge(Book *book, Place first, guint last_row, GError **error)
{
    Row top = sheet_row(book->sheet, first.row);
    Cell label = first.column < top.count ? top.cells[first.column] : (Cell){0};
    Parsed parsed;
    cell_parse(row_cell(&top, first.column), CLUE_POINT, &parsed);
    /* A number that starts its row is a label too: a year, or an order's number. */
    if (!label.size || (parsed.kind == KIND_NUMBER && first.column && row_cell(&top, first.column - 1).size))
        return TRUE;
    for (guint index = first.row + 1; index <= last_row; index++) {
        Row row = sheet_row(book->sheet, index);
        if (!row.count || row_cell(&row, first.column).size)
            break;
        if (!sheet_put(book->sheet, index, first.column, label.text, label.native, error))
            return FALSE;
    }
    return TRUE;
}

void book_tidy(GPtrArray *sheets)
{
    for (guint i = sheets->len; i--;)
        if (!((Worksheet *)sheets->pdata[i])->cells->len)
            g_ptr_array_remove_index(sheets, i);
    if (sheets->len == 1)
        g_clear_pointer(&((Worksheet *)sheets->pdata[0])->name, g_free);
}
