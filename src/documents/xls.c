/* Every sheet of an Excel 97-2003 workbook. FreeXL would leave each formula's cell blank, so libgsf opens the
 * container and the records are read here. Their names and layouts are those of [MS-XLS] 2.4. */
#include "documents/biff.h"
#include "documents/book.h"

#include <gsf/gsf.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsfInput, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsfInfile, g_object_unref)

enum {
    FORMULA = 0x06,
    END = 0x0A,
    DATE_1904 = 0x22,
    PASSWORD = 0x2F,
    SHEET = 0x85,
    MULTIPLE_RK = 0xBD,
    STYLE = 0xE0,
    MERGES = 0xE5,
    SHARED_STRINGS = 0xFC,
    SHARED_LABEL = 0xFD,
    NUMBER = 0x203,
    LABEL = 0x204,
    BOOLEAN_OR_ERROR = 0x205,
    FORMULA_TEXT = 0x207,
    RK = 0x27E,
    FORMAT = 0x41E,
    BEGIN = 0x809,
    VERSION_8 = 0x600,
    NOT_AVAILABLE = 0x2A,
};

static double as_double(guint64 bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Thirty bits of an integer or of a double, and a flag for hundredths. */
static double rk_value(guint32 rk)
{
    double value = rk & 2 ? (double)((gint32)rk >> 2) : as_double((guint64)(rk & ~3U) << 32);
    return rk & 1 ? value / 100 : value;
}

static const char *flag_text(guint value, gboolean is_error)
{
    if (is_error)
        return value == NOT_AVAILABLE ? "#N/A" : "#ERROR";
    return value ? "true" : "false";
}

static gboolean take_text(Book *book, Biff *biff, Place place, GError **error)
{
    g_autofree char *text = biff_string(biff, 2);
    return book_put_text(book, place, text, error);
}

/* A formula's result that is no number has a kind in its first byte. A text follows in a record of its own.
 */
static gboolean take_result(Book *book, Place place, guint style, guint64 bits, GError **error)
{
    guint kind = bits & 0xFF;
    if (bits >> 48 != 0xFFFF)
        return book_put_number(book, place, style, as_double(bits), error);
    return book_put_text(book, place, kind == 1 || kind == 2 ? flag_text(bits >> 16 & 0xFF, kind == 2) : "",
                         error);
}

static gboolean take_cells(Book *book, Biff *biff, guint type, Place *place, GError **error)
{
    place->row = biff_integer(biff, 2);
    place->column = biff_integer(biff, 2);
    guint style = biff_integer(biff, 2);
    if (type == NUMBER || type == FORMULA)
        return take_result(book, *place, style, biff_integer(biff, 8), error);
    if (type == SHARED_LABEL)
        return book_put_shared(book, *place, biff_integer(biff, 4), error);
    if (type == LABEL)
        return take_text(book, biff, *place, error);
    if (type == BOOLEAN_OR_ERROR) {
        guint flag = biff_integer(biff, 2);
        return book_put_text(book, *place, flag_text(flag & 0xFF, flag > 0xFF), error);
    }
    for (; book_put_number(book, *place, style, rk_value(biff_integer(biff, 4)), error); place->column++) {
        if (biff->broken || biff->end - biff->at < 6)
            return TRUE;
        style = biff_integer(biff, 2);
    }
    return FALSE;
}

static gboolean take_merges(Book *book, Biff *biff, GError **error)
{
    for (guint count = biff_integer(biff, 2); count && !biff->broken; count--) {
        guint64 range = biff_integer(biff, 8);
        if (!book_merge(book, (Place){range & 0xFFFF, range >> 32 & 0xFFFF}, range >> 16 & 0xFFFF, error))
            return FALSE;
    }
    return TRUE;
}

/* A chart within the sheet has records of its own, one level down. */
static gboolean read_sheet(Book *book, Biff *biff, GError **error)
{
    Place place = {0};
    gboolean read = TRUE;
    int depth = 0;
    do {
        guint type = biff_next(biff);
        depth += (type == BEGIN) - (type == END);
        if (depth != 1)
            continue;
        if (type == NUMBER || type == FORMULA || type == SHARED_LABEL || type == LABEL ||
            type == BOOLEAN_OR_ERROR || type == RK || type == MULTIPLE_RK)
            read = take_cells(book, biff, type, &place, error);
        else if (type == FORMULA_TEXT)
            read = take_text(book, biff, place, error);
        else if (type == MERGES)
            read = take_merges(book, biff, error);
    } while (read && depth > 0 && !biff->broken);
    return read && (!biff->broken || source_damaged(book->sheet->source, error));
}

static void take_global(Book *book, Biff *biff, guint type)
{
    if (type == DATE_1904) {
        book->from_1904 = biff_integer(biff, 2) != 0;
    } else if (type == FORMAT) {
        guint id = biff_integer(biff, 2);
        g_autofree char *code = biff_string(biff, 2);
        book_add_format(book, id, code);
    } else if (type == STYLE) {
        guint id = biff_integer(biff, 4) >> 16;
        g_array_append_val(book->styles, id);
    } else if (type == SHARED_STRINGS) {
        for (guint count = biff_integer(biff, 8) >> 32;
             count && !biff->broken && book->strings->len < MOST_HELD_CELLS; count--)
            g_ptr_array_add(book->strings, biff_string(biff, 2));
    }
}

static gboolean read_workbook(const Source *source, Biff start, GPtrArray *sheets, GError **error)
{
    g_auto(Book) book = book_new();
    Biff biff = start;
    biff.broken = biff_next(&biff) != BEGIN || biff_integer(&biff, 2) != VERSION_8;
    for (guint type; (type = biff_next(&biff)) != END; take_global(&book, &biff, type))
        if (biff.broken || type == PASSWORD)
            return source_damaged(source, error);
    biff = start;
    for (guint type; (type = biff_next(&biff)) != END;) {
        if (biff.broken)
            return source_damaged(source, error);
        if (type != SHEET)
            continue;
        Biff cells = {start.data, start.size, .end = biff_integer(&biff, 4)};
        gboolean worksheet = biff_integer(&biff, 2) >> 8 == 0;
        g_autofree char *name = biff_string(&biff, 1);
        if (worksheet &&
            (!(book.sheet = sheet_add(sheets, source, name, error)) || !read_sheet(&book, &cells, error)))
            return FALSE;
    }
    book_tidy(sheets);
    return TRUE;
}

static void ignore(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                   G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gpointer data)
{
}

/* libgsf logs the details of a damaged file, of which the user gets a clearer message. */
static gpointer silence_library(G_GNUC_UNUSED gpointer data)
{
    g_log_set_handler("libgsf", G_LOG_LEVEL_MASK, ignore, NULL);
    g_log_set_handler("libgsf:msole", G_LOG_LEVEL_MASK, ignore, NULL);
    return NULL;
}

gboolean xls_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    static GOnce silenced = G_ONCE_INIT;
    g_once(&silenced, silence_library, NULL);
    g_autoptr(GsfInput) file = gsf_input_stdio_new(source->path, NULL);
    g_autoptr(GsfInfile) container = file ? gsf_infile_msole_new(file, NULL) : NULL;
    g_autoptr(GsfInput) stream = container ? gsf_infile_child_by_name(container, "Workbook") : NULL;
    gsize size = stream && gsf_input_size(stream) <= gsf_input_size(file) ? gsf_input_size(stream) : 0;
    const guint8 *data = size ? gsf_input_read(stream, size, NULL) : NULL;
    return data ? read_workbook(source, (Biff){.data = data, .size = size}, sheets, error)
                : source_damaged(source, error);
}
