/* Files that a later request will name. Each is .cadre/uploads/ID/NAME, where the id holds a hash of its
 * account's name, so that no other account can use it. */
#include "server/request.h"

#include "base/files.h"
#include "base/hash.h"

#include <fcntl.h>
#include <glib/gstdio.h>

enum {
    MOST_MB = 1024,
    MOST_GUEST_MB = 2048, /* of all that one account has waiting, unless it is an admin */
    KEPT_SECONDS = 24 * 3600,
    LONGEST_NAME = 255,
};

static char *id_prefix(const Exchange *exchange)
{
    g_autofree char *hash = hash_text(exchange->account->name);
    return g_strdup_printf("%.16s-", hash);
}

/* NULL where the folder holds none. */
static char *file_in(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *name = dir ? g_dir_read_name(dir) : NULL;
    return name ? g_build_filename(folder, name, NULL) : NULL;
}

/* Removes the old ones, and returns the size of those with `prefix` that stay or are on their way. */
static guint64 tidy_up(const char *uploads, const char *prefix)
{
    guint64 size = 0;
    g_autoptr(GDir) dir = g_dir_open(uploads, 0, NULL);
    for (const char *id; dir && (id = g_dir_read_name(dir));) {
        g_autofree char *folder = g_build_filename(uploads, id, NULL);
        gboolean is_own = g_str_has_prefix(id, prefix);
        g_autofree char *file = is_own ? file_in(folder) : NULL;
        GStatBuf status;
        if (g_stat(folder, &status) == 0 && status.st_mtime < time(NULL) - KEPT_SECONDS)
            files_remove(folder, NULL);
        else if (is_own && g_stat(file ?: folder, &status) == 0)
            size += (guint64)status.st_size;
    }
    return size;
}

gboolean upload_reserve(Exchange *exchange, guint64 size, Fd *file, GError **error)
{
    g_autofree char *uploads = uploads_folder(exchange->site);
    g_autofree char *prefix = id_prefix(exchange);
    g_autofree char *path = g_strdup_printf("%s/%spart-XXXXXX", uploads, prefix);
    if (!files_make_folder(uploads, 0700, error))
        return FALSE;
    if ((*file = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666)) < 0)
        return fail_errno(error, uploads);
    exchange->upload = g_steal_pointer(&path);
    if (ftruncate(*file, (off_t)size) != 0)
        return fail_errno(error, uploads);
    return tidy_up(uploads, prefix) <= (guint64)MOST_GUEST_MB << 20 || exchange->account->kind == ADMIN ||
           refuse(error, MHD_HTTP_TOO_MANY_REQUESTS, _("This account may upload %d MiB in a day."),
                  MOST_GUEST_MB);
}

static json_t *upload(Exchange *exchange, GError **error)
{
    const char *name = json_text(exchange->query, "name");
    if (strlen(name) > LONGEST_NAME || g_regex_match_simple("^\\.*$|[/\\\\\\p{Cc}]", name, 0, 0))
        return refuse(error, MHD_HTTP_BAD_REQUEST, _("“%s” cannot be the name of a file."), name);
    g_autofree char *uploads = uploads_folder(exchange->site);
    g_autofree char *prefix = id_prefix(exchange);
    g_autofree char *random = g_uuid_string_random();
    g_autofree char *id = g_strconcat(prefix, random, NULL);
    g_autofree char *folder = g_build_filename(uploads, id, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (g_mkdir(folder, 0777) || g_rename(exchange->upload, path) || g_stat(path, &status)) {
        fail_errno(error, ".cadre/uploads");
        return NULL;
    }
    exchange->status = MHD_HTTP_CREATED;
    return json_pack("{ss ss sI}", "upload", id, "name", name, "size", (json_int_t)status.st_size);
}

json_t *upload_paths(const Exchange *exchange, const json_t *ids, GError **error)
{
    g_autofree char *uploads = uploads_folder(exchange->site);
    g_autofree char *prefix = id_prefix(exchange);
    g_autoptr(json_t) paths = json_array();
    json_each (item, ids) {
        const char *id = json_string_value(item) ?: "";
        g_autofree char *folder = g_build_filename(uploads, id, NULL);
        g_autofree char *path = g_str_has_prefix(id, prefix) && g_uuid_string_is_valid(id + strlen(prefix))
                                    ? file_in(folder)
                                    : NULL;
        if (!path)
            return refuse(error, MHD_HTTP_BAD_REQUEST, _("There is no upload %s. Send the file again."), id);
        json_append_text(paths, path);
    }
    return g_steal_pointer(&paths);
}

const Endpoint routes_uploads[] = {
    {"POST", "/api/uploads", TALKERS, .serve = upload, .upload_mb = MOST_MB},
    {0},
};
