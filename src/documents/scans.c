/* PDFs and pictures as text. Poppler gives a page's own text, and Tesseract reads a page that has next to
 * none. */
#include "base/phrases.h"
#include "documents/converters.h"
#include "documents/formats.h"

#define TESSERACT_PACKAGES "tesseract-ocr tesseract-ocr-chi-sim"

enum {
    LEAST_CONFIDENCE = 60,      /* of 100; below it lies a script that Tesseract lacks, or a blur */
    LEAST_PAGE_CHARACTERS = 40, /* a scan may still carry a page number or a scanner's stamp as text */
    MOST_SCANNED_PAGES = 200,
};

static double mean_confidence(const char *words)
{
    enum {
        CONFIDENCE_FIELD = 10
    };
    g_auto(GStrv) lines = g_strsplit(words, "\n", -1);
    double sum = 0, count = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        if (**line == '5' && g_strv_length(fields) > CONFIDENCE_FIELD + 1 &&
            !text_is_blank(fields[CONFIDENCE_FIELD + 1])) {
            sum += g_ascii_strtod(fields[CONFIDENCE_FIELD], NULL);
            count++;
        }
    }
    return count ? sum / count : 0;
}

static char *read_output(const Conversion *conversion, const char *name)
{
    g_autofree char *path = g_build_filename(conversion->folder, name, NULL);
    g_autofree char *text = NULL;
    return g_utf8_make_valid(g_file_get_contents(path, &text, NULL, NULL) ? text : "", -1);
}

static char *recognise(const Conversion *conversion, const char *picture, GError **error)
{
    const char *argv[] = {
        "tesseract", picture, "words", "-l", "chi_sim+eng", "-c", "preserve_interword_spaces=1",
        "txt",       "tsv",   NULL};
    g_autofree char *printed = conversion_run(conversion, argv, TESSERACT_PACKAGES, error);
    g_autofree char *words = read_output(conversion, "words.tsv");
    if (printed && mean_confidence(words) >= LEAST_CONFIDENCE)
        return g_strstrip(g_strdelimit(read_output(conversion, "words.txt"), "\f", '\n'));
    if (printed)
        fail(error, CADRE_ERROR_INPUT,
             _("Tesseract found no clear text in %s. Use a sharper scan; for Chinese, install "
               "tesseract-ocr-chi-sim."),
             conversion->source->name);
    return NULL;
}

gboolean picture_is_sound(const Source *source)
{
    static const char *const signatures[] = {"\x89PNG", "\xFF\xD8\xFF", "II*", "MM", "BM", "RIFF"};
    for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (source_starts_with(source, signatures[i]))
            return TRUE;
    return FALSE;
}

char *picture_text(const Source *source, GError **error)
{
    /* Tesseract takes any other file for a list of paths and addresses to read. */
    if (!picture_is_sound(source)) {
        source_damaged(source, error);
        return NULL;
    }
    g_auto(Conversion) conversion = {0};
    return conversion_start(&conversion, source, error) ? recognise(&conversion, conversion.input, error)
                                                        : NULL;
}

static char *scan_page(const Conversion *conversion, const char *page, GError **error)
{
    const char *argv[] = {"pdftoppm",  "-f",   page,    "-l",          page,
                          "-scale-to", "3000", "-gray", "-singlefile", conversion->input,
                          "page",      NULL};
    g_autofree char *printed = conversion_run(conversion, argv, "poppler-utils", error);
    return printed ? recognise(conversion, "page.pgm", error) : NULL;
}

static gboolean lacks_text(const char *page)
{
    return text_characters(page) < LEAST_PAGE_CHARACTERS;
}

/* A page that cannot be read is marked. A file with no text at all fails, with the first page's reason. */
static char *join_pages(const Conversion *conversion, GStrv pages, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    gboolean any = FALSE;
    for (int i = 0; pages[i] && pages[i + 1]; i++) {
        const char *number = NUMBER_TEXT(i + 1);
        g_autofree char *scanned =
            lacks_text(pages[i]) ? scan_page(conversion, number, failure ? NULL : &failure) : NULL;
        const char *text = scanned && !lacks_text(scanned)      ? scanned
                           : text_is_blank(pages[i]) && scanned ? scanned
                                                                : g_strchomp(pages[i]);
        any |= !text_is_blank(text);
        g_string_append_printf(out, "[p. %s%s]\n%s\n\n", number,
                               text == scanned       ? ", OCR"
                               : text_is_blank(text) ? UNREAD_PAGE
                                                     : "",
                               text);
    }
    if (any || !failure)
        return g_string_free(g_steal_pointer(&out), FALSE);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

char *pdf_text(const Source *source, GError **error)
{
    g_auto(Conversion) conversion = {0};
    if (!conversion_start(&conversion, source, error))
        return NULL;
    /* The order of drawing keeps both a table's rows and a page's columns together. */
    const char *argv[] = {"pdftotext", "-raw", "-enc", "UTF-8", conversion.input, "-", NULL};
    g_autofree char *text = conversion_run(&conversion, argv, "poppler-utils", error);
    if (!text)
        return NULL;
    g_auto(GStrv) pages = g_strsplit(text, "\f", -1);
    int scanned = 0;
    for (int i = 0; pages[i] && pages[i + 1]; i++)
        scanned += lacks_text(pages[i]);
    if (scanned <= MOST_SCANNED_PAGES)
        return join_pages(&conversion, pages, error);
    fail(error, CADRE_ERROR_INPUT,
         _("%s is over the limit of %d scanned pages. Split it into smaller files."), source->name,
         MOST_SCANNED_PAGES);
    return NULL;
}
