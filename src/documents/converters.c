#include "documents/converters.h"

#include "base/files.h"
#include "base/process.h"

#define POPPLER_MAPS "poppler-data"

enum {
    MOST_SECONDS = 300,
    MOST_MEMORY_MIB = 4096,
};

gboolean conversion_start(Conversion *conversion, const Source *source, GError **error)
{
    g_autofree char *extension = g_ascii_strdown(strrchr(source->name, '.'), -1);
    g_autofree char *cache = g_canonicalize_filename(source->reading->cache, NULL);
    g_autofree char *folder = g_build_filename(cache, "converting-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0700) || !g_mkdtemp(folder))
        return fail_errno(error, cache);
    *conversion = (Conversion){source, g_steal_pointer(&folder), g_strconcat("input", extension, NULL)};
    g_autofree char *copy = g_build_filename(conversion->folder, conversion->input, NULL);
    return files_copy(source->path, copy, error);
}

void conversion_clear(Conversion *conversion)
{
    if (conversion->folder)
        files_remove(conversion->folder, NULL);
    g_free(conversion->folder);
    g_free(conversion->input);
}

char *conversion_run(const Conversion *conversion, const char *const *argv, const char *package,
                     GError **error)
{
    const char *name = conversion->source->name;
    /* Tesseract's threads spin, and take the cores from the model. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_THREAD_LIMIT", "1", TRUE);
    Process process = {.argv = argv,
                       .environment = (const char *const *)environment,
                       .folder = conversion->folder,
                       .limits = {(guint64)MOST_MEMORY_MIB * MEBIBYTE, (guint64)MOST_STREAMED_MIB * MEBIBYTE},
                       .deadline = g_get_monotonic_time() + MOST_SECONDS * G_TIME_SPAN_SECOND,
                       .output_cap = (gsize)MOST_HELD_MIB * MEBIBYTE};
    g_autoptr(ProcessResult) result = process_run(&process, NULL);
    /* Poppler succeeds without its character maps, and leaves out the text that needed them. */
    gboolean lacks_maps = result && strstr(result->errors->str, "Missing language pack");
    if (result && process_succeeded(result) && !lacks_maps)
        return g_utf8_make_valid(result->output->str, (gssize)result->output->len);
    if (!result || lacks_maps)
        fail(error, CADRE_ERROR_INPUT, _("Reading %s needs %s. Install it with: sudo apt install %s"), name,
             lacks_maps ? POPPLER_MAPS : argv[0], lacks_maps ? POPPLER_MAPS : package);
    else if (result->end == PROCESS_TIMED_OUT || result->end == PROCESS_FLOODED)
        fail(error, CADRE_ERROR_INPUT,
             _("%s is too much for %s to read in %d seconds. Split it into smaller files."), name, argv[0],
             MOST_SECONDS);
    else
        source_damaged(conversion->source, error);
    return NULL;
}

char *conversion_save_as(const Conversion *conversion, const char *extension, GError **error)
{
    /* With a profile of its own, it does not hand the job to a LibreOffice that the user has open. */
    g_autofree char *uri = g_filename_to_uri(conversion->folder, NULL, NULL);
    g_autofree char *profile = g_strconcat("-env:UserInstallation=", uri, "/profile", NULL);
    const char *argv[] = {"soffice", profile,           "--headless", "--convert-to",
                          extension, conversion->input, NULL};
    g_autofree char *printed = conversion_run(conversion, argv, "libreoffice", error);
    g_autofree char *path = g_strconcat(conversion->folder, "/input.", extension, NULL);
    if (printed && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail(error, CADRE_ERROR_INPUT,
             _("LibreOffice could not open %s. Save it as .%s, without a password."),
             conversion->source->name, extension);
    else if (printed)
        return g_steal_pointer(&path);
    return NULL;
}
