#include "documents/formats.h"

#include "documents/lines.h"
#include "documents/tables.h"

typedef struct {
    const char *extensions;
    int most_mib;
    char *(*text)(const Source *source, GError **error);
    SheetsFunc sheets;
} Format;

static const Format FORMATS[] = {
    {"csv tsv tab", MOST_STREAMED_MIB, lines_read_all, delimited_sheets},
    {"json geojson", MOST_HELD_MIB, lines_read_all, json_sheets},
    {"jsonl ndjson", MOST_HELD_MIB, lines_read_all, json_lines_sheets},
    {NULL, MOST_HELD_MIB, lines_read_all, NULL},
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
    return source_fits(source, format_of(source->name)->most_mib, error);
}

GPtrArray *format_sheets(const Source *source, GError **error)
{
    g_autoptr(GPtrArray) sheets = sheets_new();
    return format_of(source->name)->sheets(source, sheets, error) ? g_steal_pointer(&sheets) : NULL;
}

char *format_text(const Source *source, GError **error)
{
    return format_of(source->name)->text(source, error);
}
