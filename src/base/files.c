#include "base/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/sendfile.h>

gboolean files_make_folder(const char *path, int mode, GError **error)
{
    return g_mkdir_with_parents(path, mode) == 0 || fail_errno(error, path);
}

char *files_unused_name(const char *folder, const char *name)
{
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot && dot != name ? dot - name : (gssize)strlen(name));
    char *path = g_build_filename(folder, name, NULL);
    for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s/%.*s-%d%s", folder, stem, name, number, name + stem);
    }
    return path;
}

gboolean files_write_all(int fd, const char *data, gsize size)
{
    while (size) {
        ssize_t written = write(fd, data, size);
        if (written < 0 && errno != EINTR)
            return FALSE;
        data += MAX(written, 0);
        size -= (gsize)MAX(written, 0);
    }
    return TRUE;
}

static gboolean sync_one(const char *path, GError **error)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fsync(fd) == 0) || fail_errno(error, path);
}

/* A hidden file beside `path`, to be renamed over it. */
typedef struct {
    const char *path;
    gboolean is_durable;
    char *folder, *name;
    int fd;
} Draft;

static void draft_clear(Draft *draft)
{
    if (draft->fd >= 0)
        close(draft->fd);
    g_free(draft->folder);
    g_free(draft->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static Draft draft_open(const char *path, gboolean is_durable)
{
    char *folder = g_path_get_dirname(path);
    char *name = g_build_filename(folder, ".cadre-XXXXXX", NULL);
    int fd = g_mkdir_with_parents(folder, 0777) ? -1 : g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);
    GStatBuf old;
    if (fd >= 0 && is_durable && g_stat(path, &old) == 0)
        fchmod(fd, old.st_mode & 0777);
    return (Draft){path, is_durable, folder, name, fd};
}

static gboolean draft_finish(const Draft *draft, gboolean is_filled, GError **error)
{
    if (is_filled && (!draft->is_durable || fsync(draft->fd) == 0) && rename(draft->name, draft->path) == 0)
        return !draft->is_durable || sync_one(draft->folder, error);
    fail_errno(error, draft->path);
    unlink(draft->name);
    return FALSE;
}

static gboolean replace_with_data(const char *path, const char *data, gssize size, gboolean is_durable,
                                  GError **error)
{
    g_auto(Draft) draft = draft_open(path, is_durable);
    gboolean is_filled =
        draft.fd >= 0 && files_write_all(draft.fd, data, size < 0 ? strlen(data) : (gsize)size);
    return draft_finish(&draft, is_filled, error);
}

static gboolean replace_with_file(const char *path, const char *from, gboolean is_durable, GError **error)
{
    g_auto(Fd) source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return fail_errno(error, from);
    g_auto(Draft) draft = draft_open(path, is_durable);
    ssize_t copied = draft.fd < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(draft.fd, source, NULL, 1 << 30);
    return draft_finish(&draft, copied == 0, error);
}

gboolean files_write(const char *path, const char *data, gssize size, GError **error)
{
    return replace_with_data(path, data, size, FALSE, error);
}

gboolean files_save(const char *path, const char *data, gssize size, GError **error)
{
    return replace_with_data(path, data, size, TRUE, error);
}

gboolean files_copy(const char *from, const char *path, GError **error)
{
    return replace_with_file(path, from, FALSE, error);
}

gboolean files_save_copy(const char *from, const char *path, GError **error)
{
    return replace_with_file(path, from, TRUE, error);
}

static void list_into(GPtrArray *paths, const char *root, const char *relative, mode_t kind)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(relative, name, NULL);
        g_autofree char *full = g_build_filename(root, path, NULL);
        GStatBuf status;
        if (g_lstat(full, &status))
            continue;
        if (S_ISDIR(status.st_mode))
            list_into(paths, root, path, kind);
        else if ((status.st_mode & S_IFMT) == kind)
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *files_list(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    list_into(paths, folder, "", S_IFREG);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

gboolean files_refuse_links(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    list_into(links, folder, "", S_IFLNK);
    for (guint i = 0; i < links->len; i++) {
        g_autofree char *path = g_build_filename(folder, links->pdata[i], NULL);
        /* One that leads nowhere, such as an editor's lock, hides no material. */
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, CADRE_ERROR_INPUT,
                        _("%s is a symbolic link, which Cadre does not follow. Put a copy there instead."),
                        path);
    }
    return TRUE;
}

gboolean files_remove(const char *path, GError **error)
{
    if (unlink(path) == 0 || errno == ENOENT)
        return TRUE;
    if (errno != EISDIR)
        return fail_errno(error, path);
    /* Generated code may have taken the folder's permissions away. */
    chmod(path, 0700);
    g_autoptr(GDir) dir = g_dir_open(path, 0, error);
    if (!dir)
        return FALSE;
    for (const char *name; (name = g_dir_read_name(dir));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!files_remove(child, error))
            return FALSE;
    }
    return rmdir(path) == 0 || fail_errno(error, path);
}

gboolean files_sync(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return sync_one(path, error) && sync_one(folder, error);
}

char *files_socket_path(const char *path, Fd *folder)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    *folder = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return g_strdup_printf("/proc/self/fd/%d/%s", *folder, name);
}

char *files_own_program(void)
{
    char *path = g_file_read_link("/proc/self/exe", NULL);
    return path ? path : g_strdup(".");
}

char *files_identity(const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    return g_strdup_printf("%lld@%lld.%ld", (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec);
}

char *files_real_path(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *real_parent = files_real_path(parent);
    g_autofree char *name = g_path_get_basename(path);
    return g_canonicalize_filename(name, real_parent);
}

gboolean files_within(const char *path, const char *folder)
{
    gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}
