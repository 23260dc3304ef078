#include "documents/docx.h"

#include "base/error.h"
#include "documents/xml.h"

#include <archive.h>
#include <archive_entry.h>

#define OOXML "http://schemas.openxmlformats.org/"
#define RELATION OOXML "officeDocument/2006/relationships"
#define WORD "xmlns:w='" OOXML "wordprocessingml/2006/main'"
#define WORD_TYPE "application/vnd.openxmlformats-officedocument.wordprocessingml."
#define RELATIONSHIPS "<Relationships xmlns='" OOXML "package/2006/relationships'>"

static const char CONTENT_TYPES[] =
    "<Types xmlns='" OOXML "package/2006/content-types'>"
    "<Default Extension='rels' ContentType='application/vnd.openxmlformats-package.relationships+xml'/>"
    "<Default Extension='png' ContentType='image/png'/><Default Extension='jpeg' ContentType='image/jpeg'/>"
    "<Default Extension='svg' ContentType='image/svg+xml'/><Default Extension='xml' "
    "ContentType='application/xml'/>"
    "<Override PartName='/word/document.xml' ContentType='" WORD_TYPE "document.main+xml'/>"
    "<Override PartName='/word/styles.xml' ContentType='" WORD_TYPE "styles+xml'/>"
    "<Override PartName='/word/numbering.xml' ContentType='" WORD_TYPE "numbering+xml'/></Types>";

static const char BASE_STYLES[] =
    "<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii='Calibri' w:hAnsi='Calibri' "
    "w:eastAsia='DengXian'/>"
    "<w:sz w:val='22'/><w:lang w:eastAsia='zh-CN'/></w:rPr></w:rPrDefault>"
    "<w:pPrDefault><w:pPr><w:spacing w:before='60' w:after='80'/></w:pPr></w:pPrDefault></w:docDefaults>"
    "<w:style w:type='paragraph' w:default='1' w:styleId='Normal'><w:name w:val='Normal'/></w:style>"
    "<w:style w:type='paragraph' w:styleId='Quote'><w:name w:val='Quote'/><w:basedOn w:val='Normal'/>"
    "<w:pPr><w:pBdr><w:left w:val='single' w:sz='18' w:space='8' w:color='CCCCDD'/></w:pBdr><w:ind "
    "w:left='360'/></w:pPr>"
    "<w:rPr><w:color w:val='555555'/></w:rPr></w:style>"
    "<w:style w:type='table' w:styleId='TableGrid'><w:name w:val='Table Grid'/><w:tblPr><w:tblBorders>"
    "<w:top w:val='single' w:sz='4'/><w:left w:val='single' w:sz='4'/><w:bottom w:val='single' w:sz='4'/>"
    "<w:right w:val='single' w:sz='4'/><w:insideH w:val='single' w:sz='4'/><w:insideV w:val='single' "
    "w:sz='4'/>"
    "</w:tblBorders><w:tblCellMar><w:left w:w='100' w:type='dxa'/><w:right w:w='100' "
    "w:type='dxa'/></w:tblCellMar>"
    "</w:tblPr></w:style>";

static char *styles_part(void)
{
    static const int half_points[] = {36, 30, 26, 24, 22, 22};
    GString *xml = g_string_new("<w:styles " WORD ">");
    g_string_append(xml, BASE_STYLES);
    for (int i = 0; i < (int)G_N_ELEMENTS(half_points); i++)
        g_string_append_printf(
            xml,
            "<w:style w:type='paragraph' w:styleId='Heading%d'><w:name w:val='heading %d'/><w:basedOn "
            "w:val='Normal'/><w:qFormat/>"
            "<w:pPr><w:keepNext/><w:spacing w:before='280' w:after='120'/><w:outlineLvl w:val='%d'/></w:pPr>"
            "<w:rPr><w:b/><w:sz w:val='%d'/></w:rPr></w:style>",
            i + 1, i + 1, i, half_points[i]);
    return g_string_free(g_string_append(xml, "</w:styles>"), FALSE);
}

static char *numbering_part(const GString *lists)
{
    GString *xml = g_string_new("<w:numbering " WORD ">");
    for (int numbered = 0; numbered < 2; numbered++) {
        g_string_append_printf(xml, "<w:abstractNum w:abstractNumId='%d'>", numbered);
        for (int level = 0; level < DOCX_LIST_LEVELS; level++) {
            char number[] = {'%', (char)('1' + level), '.', '\0'};
            g_string_append_printf(
                xml,
                "<w:lvl w:ilvl='%d'><w:start w:val='1'/><w:numFmt w:val='%s'/><w:lvlText w:val='%s'/>"
                "<w:pPr><w:ind w:left='%d' w:hanging='360'/></w:pPr></w:lvl>",
                level, numbered ? "decimal" : "bullet", numbered ? number : "•", DOCX_INDENT * (level + 1));
        }
        g_string_append(xml, "</w:abstractNum>");
    }
    g_string_append_printf(xml, "%s</w:numbering>", lists->str);
    return g_string_free(xml, FALSE);
}

static char *relationships_part(const DocxParts *parts)
{
    GString *xml = g_string_new(
        RELATIONSHIPS "<Relationship Id='styles' Type='" RELATION "/styles' Target='styles.xml'/>"
                      "<Relationship Id='numbering' Type='" RELATION "/numbering' Target='numbering.xml'/>");
    for (guint i = 0; i < parts->pictures->len; i++)
        g_string_append_printf(
            xml, "<Relationship Id='picture%u' Type='" RELATION "/image' Target='media/%u.%s'/>", i, i,
            ((const Picture *)parts->pictures->pdata[i])->extension);
    for (guint i = 0; i < parts->links->len; i++) {
        g_string_append_printf(
            xml, "<Relationship Id='link%u' Type='" RELATION "/hyperlink' TargetMode='External' Target=\"",
            i);
        xml_append_escaped(xml, parts->links->pdata[i]);
        g_string_append(xml, "\"/>");
    }
    return g_string_free(g_string_append(xml, "</Relationships>"), FALSE);
}

static char *document_part(const GString *body)
{
    return g_strconcat("<w:document " WORD " xmlns:r='" RELATION "' xmlns:a='" OOXML
                       "drawingml/2006/main' xmlns:pic='" OOXML "drawingml/2006/picture' xmlns:wp='" OOXML
                       "drawingml/2006/wordprocessingDrawing'><w:body>",
                       body->str,
                       "<w:sectPr><w:pgSz w:w='11906' w:h='16838'/><w:pgMar w:top='1440' w:right='1440' "
                       "w:bottom='1440' w:left='1440' "
                       "w:header='720' w:footer='720' w:gutter='0'/></w:sectPr></w:body></w:document>",
                       NULL);
}

static la_ssize_t append_block(G_GNUC_UNUSED struct archive *archive, void *zip, const void *block,
                               size_t size)
{
    g_byte_array_append(zip, block, size);
    return (la_ssize_t)size;
}

static gboolean add_file(struct archive *archive, const char *name, const void *data, gsize size)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (gint64)size);
    gboolean added =
        archive_write_header(archive, entry) == ARCHIVE_OK && archive_write_data(archive, data, size) >= 0;
    archive_entry_free(entry);
    return added;
}

/* Frees `xml`. */
static gboolean add_xml(struct archive *archive, const char *name, char *xml)
{
    g_autofree char *whole =
        g_strconcat("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n", xml, NULL);
    g_free(xml);
    return add_file(archive, name, whole, strlen(whole));
}

static gboolean add_parts(struct archive *archive, const DocxParts *parts)
{
    gboolean added =
        add_xml(archive, "[Content_Types].xml", g_strdup(CONTENT_TYPES)) &&
        add_xml(archive, "_rels/.rels",
                g_strdup(RELATIONSHIPS "<Relationship Id='main' Type='" RELATION
                                       "/officeDocument' Target='word/document.xml'/></Relationships>")) &&
        add_xml(archive, "word/document.xml", document_part(parts->body)) &&
        add_xml(archive, "word/_rels/document.xml.rels", relationships_part(parts)) &&
        add_xml(archive, "word/styles.xml", styles_part()) &&
        add_xml(archive, "word/numbering.xml", numbering_part(parts->lists));
    for (guint i = 0; added && i < parts->pictures->len; i++) {
        const Picture *picture = parts->pictures->pdata[i];
        g_autofree char *name = g_strdup_printf("word/media/%u.%s", i, picture->extension);
        added =
            add_file(archive, name, g_bytes_get_data(picture->bytes, NULL), g_bytes_get_size(picture->bytes));
    }
    return added;
}

GBytes *docx_pack(const DocxParts *parts, GError **error)
{
    g_autoptr(GByteArray) zip = g_byte_array_new();
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_set_bytes_in_last_block(archive, 1);
    gboolean packed = (archive_write_open(archive, zip, NULL, append_block, NULL) == ARCHIVE_OK &&
                       add_parts(archive, parts) && archive_write_close(archive) == ARCHIVE_OK) ||
                      fail(error, CADRE_ERROR_FAILED, "%s", archive_error_string(archive));
    archive_write_free(archive);
    return packed ? g_byte_array_free_to_bytes(g_steal_pointer(&zip)) : NULL;
}
