#include "tools/reading/coverage.h"

#include "base/phrases.h"
#include "tools/quotation.h"

char *coverage_text(const json_t *coverage, Language language)
{
    gint64 size = 0;
    gint64 read = 0;
    gsize by_code = 0;
    g_autoptr(json_t) failed = json_array();
    const char *path;
    json_t *file;
    json_object_foreach ((json_t *)coverage, path, file) {
        if (json_text(file, "failed")) {
            json_append_text(failed, source_name(path));
            continue;
        }
        size += json_int(file, "size");
        read += json_int(file, "read");
        by_code += json_flag(file, "by_code");
    }
    GString *text = g_string_new(NULL);
    const char *name = !size || by_code + json_array_size(failed) == json_object_size(coverage)
                           ? "reading.covered"
                       : read >= size ? "reading.read_all"
                                      : "reading.read_share";
    gsize files = json_object_size(coverage);
    phrase_append(text, language, name, "covered", NUMBER_TEXT(files - json_array_size(failed)), "files",
                  NUMBER_TEXT(files), "percent", NUMBER_TEXT(MAX(100 * read / MAX(size, 1), read > 0)), NULL);
    if (by_code)
        phrase_append(text, language, "reading.by_code", "count", NUMBER_TEXT(by_code), NULL);
    g_autofree char *names = json_join(failed, ", ");
    if (json_array_size(failed))
        phrase_append(text, language, "reading.failed_files", "names", names, NULL);
    return g_string_free(text, FALSE);
}
