#include "documents/package.h"

#include "documents/markup.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

struct Package {
    const Source *source;
    GHashTable *parts;       /* "/lower/case/name" to GBytes */
    GHashTable *targets;     /* "part id-or-type" to part; "part" alone once its relationships are read */
    gint64 unpacked, parsed; /* bytes; a part can be parsed for any number of sheets or slides */
};

void package_free(Package *package)
{
    g_hash_table_unref(package->parts);
    g_hash_table_unref(package->targets);
    g_free(package);
}

static char *part_name(const char *name, const char *folder)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_canonicalize_filename(g_strdelimit(lower, "\\", '/'), folder);
}

static gboolean spend(const Package *package, gint64 *total, gint64 size, GError **error)
{
    if (size < 0 || size > (gint64)MOST_UNPACKED_MIB * MEBIBYTE - *total)
        return fail(error, CADRE_ERROR_INPUT,
                    _("%s unpacks to more than the limit of %d MiB. Split it, or save it as CSV or text."),
                    package->source->name, MOST_UNPACKED_MIB);
    *total += size;
    return TRUE;
}

/* Reads no more than the size that the entry declares, so a false one cannot get past the limit. */
static gboolean unpack(Package *package, Archive *archive, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry);
    if (!name || !has_extension(name, "xml rels"))
        return TRUE;
    gint64 size = archive_entry_size(entry);
    if (!spend(package, &package->unpacked, size, error))
        return FALSE;
    char *data = g_malloc(size + 1);
    g_hash_table_insert(package->parts, part_name(name, "/"), g_bytes_new_take(data, size));
    return archive_read_data(archive, data, size + 1) == size || source_damaged(package->source, error);
}

static gboolean unpack_all(Package *package, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    int status = archive_read_open_filename(archive, package->source->path, 1 << 16);
    for (struct archive_entry *entry; status >= ARCHIVE_WARN;) {
        status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF)
            return TRUE;
        if (status >= ARCHIVE_WARN && !unpack(package, archive, entry, error))
            return FALSE;
    }
    return source_damaged(package->source, error);
}

Package *package_open(const Source *source, GError **error)
{
    xmlInitParser();
    Package *package = g_new0(Package, 1);
    package->source = source;
    package->parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    package->targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (unpack_all(package, error))
        return package;
    package_free(package);
    return NULL;
}

gboolean package_each(Package *package, const char *part, const char *names, ElementFunc visit, gpointer data,
                      GError **error)
{
    GBytes *bytes = part ? g_hash_table_lookup(package->parts, part) : NULL;
    if (!bytes)
        return source_damaged(package->source, error);
    gsize size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (!spend(package, &package->parsed, (gint64)size, error))
        return FALSE;
    MarkupFeed feed = {.at = text, .end = text + size};
    g_autoptr(xmlTextReader) reader = markup_read_xml(&feed);
    int status = xmlTextReaderRead(reader);
    while (status == 1 && xmlTextReaderNodeType(reader) != XML_READER_TYPE_DOCUMENT_TYPE) {
        feed.nodes = 0;
        if (xmlTextReaderNodeType(reader) != XML_READER_TYPE_ELEMENT ||
            !xml_is(xmlTextReaderCurrentNode(reader), names)) {
            status = xmlTextReaderRead(reader);
            continue;
        }
        const xmlNode *element = xmlTextReaderExpand(reader);
        if (element && !visit(element, data, error))
            return FALSE;
        status = element ? xmlTextReaderNext(reader) : -1;
    }
    return markup_fits(&feed, package->source->name, error) &&
           (status == 0 || source_damaged(package->source, error));
}

typedef struct {
    GHashTable *targets;
    const char *part, *folder;
} Relating;

static gboolean take_relationship(const xmlNode *element, gpointer data, G_GNUC_UNUSED GError **error)
{
    Relating *relating = data;
    g_autofree char *type = g_path_get_basename(xml_attribute(element, "Type"));
    const char *keys[] = {type, xml_attribute(element, "Id")};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        g_hash_table_insert(relating->targets, g_strconcat(relating->part, " ", keys[i], NULL),
                            part_name(xml_attribute(element, "Target"), relating->folder));
    return TRUE;
}

const char *package_target(Package *package, const char *part, const char *id_or_type)
{
    if (!part)
        return NULL;
    if (g_hash_table_insert(package->targets, g_strdup(part), NULL)) {
        const char *base = *part ? strrchr(part, '/') + 1 : part;
        g_autofree char *folder = *part ? g_strndup(part, base - part) : g_strdup("/");
        g_autofree char *list = g_strconcat(folder, "_rels/", base, ".rels", NULL);
        package_each(package, list, "Relationship", take_relationship,
                     &(Relating){package->targets, part, folder}, NULL);
    }
    g_autofree char *key = g_strconcat(part, " ", id_or_type, NULL);
    return g_hash_table_lookup(package->targets, key);
}
