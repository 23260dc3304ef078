#include "documents/document.h"

#include "documents/formats.h"
#include "documents/header.h"
#include "documents/tables.h"

char *document_text(const Reading *reading, const char *path, const char *name, GError **error)
{
    Source source = {reading, path, name};
    return format_fits(&source, error) ? format_text(&source, error) : NULL;
}

typedef struct {
    const Source *source;
    Header header;
    guint width;
} Widths;

static gboolean check_width(const Row *row, gpointer data, GError **error)
{
    Widths *widths = data;
    if (row->line < widths->header.first_line || (row->count == 1 && !row_cell(row, 0).size))
        return TRUE;
    widths->width = widths->width ?: row->count;
    return row->count == widths->width ||
           fail(error, CADRE_ERROR_INPUT, _("%s, line %ld: the row has %u cells, and the header has %u."),
                widths->source->name, (long)row->line, row->count, widths->width);
}

static gboolean rows_agree(const Worksheet *sheet, GError **error)
{
    Widths widths = {.source = sheet->source};
    gboolean agree =
        header_find(sheet, &widths.header, error) && sheet_read(sheet, check_width, &widths, error);
    g_ptr_array_unref(widths.header.names);
    return agree;
}

gboolean document_check(const Reading *reading, const char *path, const char *name, GError **error)
{
    Source source = {reading, path, name};
    /* A picture need hold no words. */
    if (g_regex_match_simple("\\.(png|jpe?g|tiff?|bmp|webp)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
        picture_is_sound(&source))
        return TRUE;
    if (!tables_can_read(name)) {
        g_autofree char *text = document_text(reading, path, name, error);
        return text != NULL;
    }
    g_autoptr(GPtrArray) sheets = format_fits(&source, error) ? format_sheets(&source, error) : NULL;
    const Worksheet *first = sheets && sheets->len ? sheets->pdata[0] : NULL;
    return sheets && (!first || !first->delimiter || rows_agree(first, error));
}
