#include "documents/source.h"

#include "base/capped.h"
#include "base/files.h"
#include "base/hash.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>

/* Raise this whenever a file would be read differently. */
#define CACHE_FORMAT 6

enum {
    COARSEST_TICK = 2, /* seconds, on FAT */
    MOST_KNOWN_FILES = 1000,
};

const char *source_setting(const Source *source, const char *key)
{
    return json_text(source->reading->settings, key);
}

gboolean source_fits(const Source *source, int mebibytes, GError **error)
{
    return capped_size(source->path, source->name, mebibytes, error);
}

gboolean source_starts_with(const Source *source, const char *signature)
{
    g_auto(Fd) fd = open(source->path, O_RDONLY | O_CLOEXEC);
    char start[8] = {0};
    return fd >= 0 && read(fd, start, sizeof start - 1) > 0 && g_str_has_prefix(start, signature);
}

gboolean source_damaged(const Source *source, GError **error)
{
    return fail(
        error, CADRE_ERROR_INPUT,
        _("%s is damaged, has a password, or is not what its extension says. Open it and save it again, "
          "without a password."),
        source->name);
}

/* Each query opens its files anew, so their hashes are kept. A file that has only just changed could change
 * again within one tick of its clock, and is hashed each time. */
static char *content_hash(const char *path, GError **error)
{
    static GMutex mutex;
    static GHashTable *known;
    GStatBuf status;
    if (g_stat(path, &status) || MAX(status.st_ctime, status.st_mtime) + COARSEST_TICK >= time(NULL))
        return hash_file(path, error);
    g_autofree char *key =
        g_strdup_printf("%ju %ju %jd %jd %jd", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                        (intmax_t)status.st_size, (intmax_t)status.st_mtime, (intmax_t)status.st_ctime);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
    known = known ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    char *hash = g_strdup(g_hash_table_lookup(known, key)) ?: hash_file(path, error);
    if (g_hash_table_size(known) == MOST_KNOWN_FILES)
        g_hash_table_remove_all(known);
    g_hash_table_insert(known, g_steal_pointer(&key), g_strdup(hash));
    return hash;
}

char *source_cache_path(const Source *source, const char *extension, GError **error)
{
    g_autofree char *content = content_hash(source->path, error);
    if (!content || !files_make_folder(source->reading->cache, 0700, error))
        return NULL;
    g_autofree char *settings = source->reading->settings ? json_to_text(source->reading->settings) : NULL;
    g_autofree char *base = g_path_get_basename(source->name);
    g_autofree char *all = g_strdup_printf("%d %s %s %s", CACHE_FORMAT, content, settings ?: "{}", base);
    g_autofree char *key = hash_text(all);
    return g_strdup_printf("%s/%s.%s", source->reading->cache, key, extension);
}

gboolean is_listed(const char *word, const char *list)
{
    gsize length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return TRUE;
    return FALSE;
}

gboolean has_extension(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    return !strchr(extension, ' ') && is_listed(extension, extensions);
}
