#include "documents/formats.h"

#include "base/files.h"
#include "documents/converters.h"
#include "documents/lines.h"
#include "documents/markdown.h"
#include "documents/tables.h"

typedef struct {
    const char *extensions;
    char *(*text)(const Source *source, GError **error);
    SheetsFunc sheets;
    const char *through; /* the format that LibreOffice must first save it in */
    gboolean slow;       /* its text is worth keeping */
} Format;

gboolean text_fits(const Source *source, const GString *text, GError **error)
{
    return text->len <= (gsize)MOST_HELD_MIB * MEBIBYTE ||
           fail(error, CADRE_ERROR_INPUT,
                _("The text of %s is over the limit of %d MiB. Split it into smaller files."), source->name,
                MOST_HELD_MIB);
}

static gboolean see_markup(const char *text, gsize size, G_GNUC_UNUSED gint64 number, gpointer markup,
                           G_GNUC_UNUSED GError **error)
{
    Cell line = cell_trim((Cell){.text = text, .size = size});
    *(gboolean *)markup = line.size && *line.text == '<';
    return !line.size;
}

/* Exports that are called .xls are often a web page or delimited text. */
static gboolean spreadsheet_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    if (source_starts_with(source, OLE_SIGNATURE))
        return xls_sheets(source, sheets, error);
    if (source_starts_with(source, ZIP_SIGNATURE) || !has_extension(source->name, "xls"))
        return xlsx_sheets(source, sheets, error);
    gboolean markup = FALSE;
    return lines_read(source, see_markup, &markup, error) &&
           (markup ? html_sheets : delimited_sheets)(source, sheets, error);
}

static char *spreadsheet_text(const Source *source, GError **error)
{
    g_autoptr(GPtrArray) sheets = sheets_new();
    if (!spreadsheet_sheets(source, sheets, error))
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < sheets->len; i++) {
        const Worksheet *sheet = sheets->pdata[i];
        if (sheet->delimiter)
            return lines_read_all(source, error);
        if (sheet->name)
            g_string_append_printf(out, "%s## %s\n\n", i ? "\n" : "", sheet->name);
        markdown_append_sheet(out, sheet);
    }
    return text_fits(source, out, error) ? g_string_free(g_steal_pointer(&out), FALSE) : NULL;
}

static const Format FORMATS[] = {
    {"csv tsv tab", lines_read_all, .sheets = delimited_sheets},
    {"json geojson", lines_read_all, .sheets = json_sheets},
    {"jsonl ndjson", lines_read_all, .sheets = json_lines_sheets},
    {"xlsx xlsm xls et", spreadsheet_text, .sheets = spreadsheet_sheets, .slow = TRUE},
    {"ods xlsb", spreadsheet_text, .sheets = spreadsheet_sheets, .through = "xlsx", .slow = TRUE},
    {"docx docm", .text = word_text},
    {"pptx pptm ppsx", .text = slides_text},
    {"doc wps rtf odt", word_text, .through = "docx", .slow = TRUE},
    {"ppt dps odp", slides_text, .through = "pptx", .slow = TRUE},
    {"html htm xhtml", .text = html_text},
    {"pdf", pdf_text, .slow = TRUE},
    {"png jpg jpeg tif tiff bmp webp", picture_text, .slow = TRUE},
    {.text = lines_read_all},
};

static const Format *format_of(const char *name)
{
    const Format *format = FORMATS;
    while (format->extensions && !has_extension(name, format->extensions))
        format++;
    return format;
}

gboolean tables_can_read(const char *name)
{
    return format_of(name)->sheets != NULL;
}

gboolean format_fits(const Source *source, GError **error)
{
    return source_fits(
        source, format_of(source->name)->sheets == delimited_sheets ? MOST_STREAMED_MIB : MOST_HELD_MIB,
        error);
}

/* Runs one of the format's two readers: for `text` where that is given, and otherwise for `sheets`. */
static gboolean read_as(const Source *source, char **text, GPtrArray *sheets, GError **error)
{
    const Format *format = format_of(source->name);
    g_auto(Conversion) conversion = {0};
    g_autofree char *path = NULL;
    if (format->through && (!conversion_start(&conversion, source, error) ||
                            !(path = conversion_save_as(&conversion, format->through, error))))
        return FALSE;
    Source readable = {source->reading, path ?: source->path, source->name};
    if (text)
        return (*text = format->text(&readable, error)) != NULL;
    gboolean read = format->sheets(&readable, sheets, error);
    for (guint i = 0; i < sheets->len; i++)
        ((Worksheet *)sheets->pdata[i])->source = source;
    return read;
}

GPtrArray *format_sheets(const Source *source, GError **error)
{
    g_autoptr(GPtrArray) sheets = sheets_new();
    return read_as(source, NULL, sheets, error) ? g_steal_pointer(&sheets) : NULL;
}

char *format_text(const Source *source, GError **error)
{
    g_autofree char *kept = format_of(source->name)->slow ? source_cache_path(source, "txt", NULL) : NULL;
    char *text = NULL;
    gsize size;
    /* The closing NUL is kept too, and shows that the copy is whole. */
    if (kept && g_file_get_contents(kept, &text, &size, NULL) && size && !text[size - 1] &&
        g_utf8_validate_len(text, size - 1, NULL))
        return text;
    g_clear_pointer(&text, g_free);
    if (read_as(source, &text, NULL, error) && kept && !strstr(text, UNREAD_PAGE))
        files_write(kept, text, (gssize)strlen(text) + 1, NULL);
    return text;
}
