#include "board/remote/depot.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/remote/packet.h"
#include "journal/store.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static gboolean stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, ".."))
            return FALSE;
    return *parts != NULL;
}

gboolean depot_check(const json_t *manifest, GError **error)
{
    const char *path;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, path, hash)
        if (!stays_inside(path) || !id_is_valid(json_string_value(hash), HASH_DIGITS))
            return fail(error, CADRE_ERROR_FAILED,
                        _("The other machine named a file that cannot be used: %s"), path);
    return TRUE;
}

gboolean depot_has(const char *store, const char *hash)
{
    g_autofree char *path = store_path(store, hash);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

GBytes *depot_read(const char *path, gint64 offset, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    g_autofree char *data = g_malloc(PIECE_BYTES);
    gsize size = 0;
    ssize_t count = fd < 0 ? -1 : 1;
    while (count > 0 && size < PIECE_BYTES) {
        count = pread(fd, data + size, PIECE_BYTES - size, offset + (gint64)size);
        size += (gsize)MAX(count, 0);
    }
    if (count >= 0)
        return g_bytes_new_take(g_steal_pointer(&data), size);
    fail_errno(error, path);
    return NULL;
}

static gboolean name_by_content(const char *draft, const char *store, const char *hash, GError **error)
{
    g_autofree char *found = hash_file(draft, error);
    if (!found)
        return FALSE;
    if (g_strcmp0(found, hash) != 0)
        return fail(error, CADRE_ERROR_FAILED,
                    _("A file changed while it was being sent between machines. Run the task again."));
    g_autofree char *path = store_path(store, hash);
    return files_sync(draft, error) && (g_rename(draft, path) == 0 || fail_errno(error, path));
}

gboolean depot_write(const char *draft, const char *hash, gint64 offset, GBytes *piece, GError **error)
{
    g_autofree char *store = g_path_get_dirname(draft);
    if (!files_make_folder(store, 0777, error))
        return FALSE;
    gsize size;
    const char *data = g_bytes_get_data(piece, &size);
    g_auto(Fd) fd = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC | (offset ? O_APPEND : O_TRUNC), 0666);
    if (fd < 0 || !files_write_all(fd, data, size))
        return fail_errno(error, draft);
    return size == PIECE_BYTES || name_by_content(draft, store, hash, error);
}
