#include "memory/knowledge.h"

#include "base/error.h"
#include "base/files.h"
#include "config/origin.h"
#include "documents/document.h"

#include <glib/gstdio.h>

enum {
    MOST_LISTED = 1000,
    LINES_BEFORE = 20,
    EXCERPT_TOKENS = 20000,
};

static gboolean is_name(const char *name)
{
    return g_utf8_validate(name, -1, NULL) && !g_regex_match_simple("(^|/)([./]|$)|\\p{Cc}", name, 0, 0);
}

static int compare_newest(gconstpointer a, gconstpointer b)
{
    gint64 difference = json_int(*(json_t *const *)b, "modified") - json_int(*(json_t *const *)a, "modified");
    return (int)CLAMP(difference, -1, 1);
}

static char *folder_of(const Config *config)
{
    g_autofree char *folder = g_build_filename(config->workspace, "knowledge", NULL);
    return files_real_path(folder);
}

json_t *knowledge_list(const Config *config)
{
    g_autofree char *folder = folder_of(config);
    g_autoptr(GPtrArray) names = files_list(folder);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)json_delete);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        GStatBuf status;
        if (is_name(names->pdata[i]) && g_stat(path, &status) == 0)
            g_ptr_array_add(files,
                            json_pack("{ss sI sI}", "name", names->pdata[i], "size",
                                      (json_int_t)status.st_size, "modified", (json_int_t)status.st_mtime));
    }
    g_ptr_array_sort(files, compare_newest);
    json_t *newest = json_array();
    for (guint i = 0; i < MIN(files->len, MOST_LISTED); i++)
        json_array_append_new(newest, json_copy(files->pdata[i]));
    return json_pack("{so si}", "files", newest, "count", files->len);
}

char *knowledge_path(const Config *config, const char *name, GError **error)
{
    g_autofree char *folder = folder_of(config);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *real = is_name(name) ? files_real_path(path) : NULL;
    if (g_strcmp0(real, path) == 0 && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&real);
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    fail(error, CADRE_ERROR_INPUT,
         _("“%s” cannot name a document. Give a path that starts with no dot or slash."), shown);
    return NULL;
}

static char *text_of(const Config *config, const char *path, const char *name, GError **error)
{
    g_autofree char *cache = g_build_filename(config->workspace, ".cadre", "tables", NULL);
    return document_text(&(Reading){config->reading, cache}, path, name, error);
}

gboolean knowledge_put(const Config *config, const char *name, const char *source, GError **error)
{
    g_autofree char *path = knowledge_path(config, name, error);
    g_autofree char *text = path ? text_of(config, source, name, error) : NULL;
    return text && files_save_copy(source, path, error);
}

json_t *knowledge_excerpt(const Config *config, const char *name, gint64 line, GError **error)
{
    g_autofree char *path = knowledge_path(config, name, error);
    g_autofree char *text = path ? text_of(config, path, name, error) : NULL;
    if (!text)
        return NULL;
    int lines = line_at(text, strchr(g_strchomp(text), '\0'));
    int first = (int)CLAMP(line, LINES_BEFORE + 1, lines + LINES_BEFORE) - LINES_BEFORE;
    const char *start = text;
    for (int passed = 1; passed < first; passed++)
        start += strcspn(start, "\n") + 1;
    g_autofree char *excerpt = text_clip(start, EXCERPT_TOKENS);
    return json_pack("{ss si si}", "text", excerpt, "first_line", first, "lines", lines);
}
