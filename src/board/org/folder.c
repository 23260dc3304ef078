#include "board/org/folder.h"

#include "base/error.h"
#include "base/files.h"

static gboolean is_within(const char *path, const char *folder)
{
    g_autoptr(GFile) inner = g_file_new_for_path(path);
    g_autoptr(GFile) outer = g_file_new_for_path(folder);
    return g_file_equal(inner, outer) || g_file_has_prefix(inner, outer);
}

static gboolean stays_clear(const char *workspace, const char *folder, GError **error)
{
    static const char *const own[] = {"tasks",  "logs",   "private", ".cadre",   "models",
                                      "memory", "skills", "teams",   "workflows"};
    gboolean overlaps = is_within(workspace, folder);
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++) {
        g_autofree char *path = g_build_filename(workspace, own[i], NULL);
        overlaps |= is_within(folder, path);
    }
    return !overlaps ||
           fail(
               error, CADRE_ERROR_INPUT,
               _("%s would give the team the workspace's own files. Choose a folder for this project alone."),
               folder);
}

char *folder_prepare(const Config *config, const char *given, GError **error)
{
    g_autofree char *path = config_path(config->workspace, given);
    if (!stays_clear(config->workspace, path, error) || !files_make_folder(path, 0777, error))
        return NULL;
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        fail_errno(error, path);
    return real && stays_clear(config->workspace, real, error) ? g_steal_pointer(&real) : NULL;
}
