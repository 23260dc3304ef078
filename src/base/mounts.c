/* No link is ever followed, wherever it points. Checking a path before opening it is enough, because a
 * step's calls run one at a time and nothing else writes in its folders. */
#include "base/mounts.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <glib/gstdio.h>

enum {
    LONGEST_PATH = 1024
};

static void mount_free(gpointer data)
{
    Mount *mount = data;
    g_free(mount->name);
    g_free(mount->folder);
    g_free(mount);
}

Mounts *mounts_new(void)
{
    return g_ptr_array_new_with_free_func(mount_free);
}

void mounts_add(Mounts *mounts, const char *name, const char *folder, gboolean writable)
{
    Mount mount = {g_strdup(name), g_canonicalize_filename(folder, NULL), .writable = writable};
    g_ptr_array_add(mounts, g_memdup2(&mount, sizeof mount));
}

void mounts_add_aside(Mounts *mounts, const char *name, const char *folder, gboolean is_searched)
{
    /* The folder itself may be a link, which only the user can have made. */
    g_autofree char *real = files_real_path(folder);
    mounts_add(mounts, name, real, FALSE);
    Mount *mount = mounts->pdata[mounts->len - 1];
    mount->is_aside = TRUE;
    mount->is_searched = is_searched;
}

GPtrArray *mounts_list(const Mounts *mounts)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < mounts->len; i++) {
        const Mount *mount = mounts->pdata[i];
        g_autoptr(GPtrArray) files = mount->is_aside ? g_ptr_array_new() : files_list(mount->folder);
        for (guint j = 0; j < files->len; j++)
            g_ptr_array_add(paths, g_build_filename(mount->name, files->pdata[j], NULL));
    }
    return paths;
}

static const Mount *mount_of(const Mounts *mounts, const char *name)
{
    for (guint i = 0; i < mounts->len; i++) {
        const Mount *mount = mounts->pdata[i];
        gsize length = strlen(mount->name);
        if (g_str_has_prefix(name, mount->name) && (!name[length] || name[length] == '/'))
            return mount;
    }
    return NULL;
}

static char *real_path(const Mount *mount, const char *name)
{
    return g_build_filename(mount->folder, name + strlen(mount->name), NULL);
}

/* 0 when the file is missing. Whatever is on the way and is no folder counts as a link. */
static mode_t type_of(const Mount *mount, const char *name)
{
    g_autofree char *path = real_path(mount, name);
    GStatBuf status;
    for (char *slash = path + strlen(mount->folder); (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        if (g_lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
            return S_IFLNK;
        *slash = '/';
    }
    return g_lstat(path, &status) ? 0 : status.st_mode & S_IFMT;
}

static char *refuse_outside(const Mounts *mounts, const char *path, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < mounts->len; i++)
        g_string_append_printf(names, "%s%s/", i ? ", " : "", ((const Mount *)mounts->pdata[i])->name);
    fail(error, CADRE_ERROR_INPUT, "\"%s\" is not a path in the task. Start with one of: %s", path,
         names->str);
    return NULL;
}

static char *refuse_missing(const Mounts *mounts, const char *name, GError **error)
{
    g_autoptr(GPtrArray) files = mounts_list(mounts);
    g_ptr_array_add(files, NULL);
    const char *nearest = text_nearest(name, (const char *const *)files->pdata);
    if (nearest)
        fail(error, CADRE_ERROR_INPUT, "%s does not exist. The nearest file is %s.", name, nearest);
    else
        fail(error, CADRE_ERROR_INPUT, "%s does not exist. There are no files yet.", name);
    return NULL;
}

static char *find_unmounted(const Mounts *mounts, const char *relative, GError **error)
{
    g_autofree char *found = NULL;
    for (guint i = 0; i < mounts->len; i++) {
        const Mount *mount = mounts->pdata[i];
        g_autofree char *name = g_build_filename(mount->name, relative, NULL);
        if (!type_of(mount, name) || (found && mount->is_aside && !mount_of(mounts, found)->is_aside))
            continue;
        if (found) {
            fail(error, CADRE_ERROR_INPUT, "%s could be %s or %s. Say which.", relative, found, name);
            return NULL;
        }
        found = g_steal_pointer(&name);
    }
    return found ? g_steal_pointer(&found) : refuse_missing(mounts, relative, error);
}

static char *place_unmounted(const Mounts *mounts, const char *relative, GError **error)
{
    /* "logs/a" or "from/other/a" was meant as another place, so only a bare name is moved. */
    for (guint i = 0; i < mounts->len && !strchr(relative, '/'); i++) {
        const Mount *mount = mounts->pdata[i];
        if (mount->writable || mount->draft)
            return g_build_filename(mount->name, relative, NULL);
    }
    return refuse_outside(mounts, relative, error);
}

/* Without empty parts and "."; NULL for a path that is absolute, empty or climbs. */
static char *tidy(const char *path)
{
    g_autofree char *stripped = g_strstrip(g_strdup(path));
    g_auto(GStrv) parts = g_strsplit(stripped, "/", -1);
    if (*stripped == '/' || *stripped == '~' || g_strv_contains((const char *const *)parts, ".."))
        return NULL;
    g_autofree char *rooted = g_canonicalize_filename(stripped, "/");
    const char *relative = rooted + strspn(rooted, "/");
    return *relative ? g_strdup(relative) : NULL;
}

static gboolean check(const Mounts *mounts, const char *name, Access access, GError **error)
{
    const Mount *mount = mount_of(mounts, name);
    mode_t type = type_of(mount, name);
    if (type && type != S_IFREG && type != S_IFDIR)
        return fail(error, CADRE_ERROR_INPUT,
                    "%s is not a regular file in a real folder. Links are not followed.", name);
    if (access == ACCESS_READ)
        return type || refuse_missing(mounts, name, error) != NULL;
    if (!mount->writable && !mount->draft)
        return fail(error, CADRE_ERROR_INPUT, "%s/ is read-only. Write under outbox/.", mount->name);
    if (type == S_IFDIR || g_str_equal(name, mount->name))
        return fail(error, CADRE_ERROR_INPUT, "%s is a folder. Name a file in it.", name);
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            return fail(error, CADRE_ERROR_INPUT, "A file's name cannot hold control characters.");
    return TRUE;
}

char *mounts_name(const Mounts *mounts, const char *path, Access access, GError **error)
{
    if (strlen(path) > LONGEST_PATH) {
        fail(error, CADRE_ERROR_INPUT, "The path is longer than %d bytes.", LONGEST_PATH);
        return NULL;
    }
    /* Models often put a slash before a mount's name. */
    g_autofree char *relative = tidy(path + (*path == '/' && mount_of(mounts, path + 1)));
    if (!relative)
        return refuse_outside(mounts, path, error);
    g_autofree char *name = mount_of(mounts, relative) ? g_strdup(relative)
                            : access == ACCESS_READ    ? find_unmounted(mounts, relative, error)
                                                       : place_unmounted(mounts, relative, error);
    return name && check(mounts, name, access, error) ? g_steal_pointer(&name) : NULL;
}

char *mounts_resolve(const Mounts *mounts, const char *path, Access access, GError **error)
{
    g_autofree char *name = mounts_name(mounts, path, access, error);
    const Mount *mount = name ? mount_of(mounts, name) : NULL;
    if (mount && mount->draft && access == ACCESS_WRITE)
        return g_build_filename(mount->draft, name + strlen(mount->name), NULL);
    return mount ? real_path(mount, name) : NULL;
}
