#include "model/hub.h"

#include "base/error.h"
#include "base/files.h"
#include "base/http.h"

#include <fcntl.h>

enum {
    SILENT_SECONDS = 300, /* a mirror may fetch the whole file before it answers */
    LISTING_SECONDS = 60,
    MOST_FRUITLESS_TRIES = 3,
    STATUS_PARTIAL = 206,
    READ_SIZE = 1 << 20,
};

typedef struct {
    Hub *hub;
    const char *name;
    const char *path;
    int fd;
    gint64 size;
    gboolean is_large; /* summed with SHA-256; a small file is summed as git does */
    GChecksum *sum;    /* of the `done` bytes on disk */
    gint64 done;
    gboolean has_answer;
    gboolean cannot_write;
} Download;

static char *hub_url(const char *path)
{
    const char *endpoint = g_getenv("HF_ENDPOINT");
    if (!endpoint || !*endpoint)
        endpoint = "https://huggingface.co";
    return g_strconcat(endpoint, g_str_has_suffix(endpoint, "/") ? "" : "/", path, NULL);
}

static gboolean refuse(Hub *hub, long status, GError **error)
{
    hub->refused = TRUE;
    return fail(error, CADRE_ERROR_FAILED, _("The hub refused %s (status %ld)."), hub->repository, status);
}

static gboolean fail_to_reach(const GError *cause, GError **error)
{
    return fail(error, CADRE_ERROR_FAILED,
                _("The download failed (%s). Run the command again to resume, or name a mirror of "
                  "huggingface.co in HF_ENDPOINT."),
                cause->message);
}

static json_t *list_files(Hub *hub, GError **error)
{
    g_autofree char *path = g_strdup_printf("api/models/%s/tree/main", hub->repository);
    g_autofree char *url = hub_url(path);
    HttpRequest request = {.url = url,
                           .follow = TRUE,
                           .direct = http_is_local(url),
                           .total_seconds = LISTING_SECONDS,
                           .cancel = hub->cancel};
    g_auto(HttpResponse) response = {0};
    g_autoptr(GError) cause = NULL;
    if (!http_send(&request, &response, &cause)) {
        fail_to_reach(cause, error);
        return NULL;
    }
    g_autoptr(json_t) listing = json_loads(response.body->str, 0, NULL);
    if (json_is_array(listing))
        return g_steal_pointer(&listing);
    refuse(hub, response.status, error);
    return NULL;
}

static void reset_sum(Download *download)
{
    g_autofree char *header = g_strdup_printf("blob %" G_GINT64_FORMAT, download->size);
    g_checksum_reset(download->sum);
    if (!download->is_large)
        g_checksum_update(download->sum, (const guchar *)header, (gssize)strlen(header) + 1);
    download->done = 0;
}

static void advance(Download *download, const char *bytes, gssize size)
{
    g_checksum_update(download->sum, (const guchar *)bytes, size);
    download->done += size;
    download->hub->progress(download->name, download->done, download->size, download->hub->data);
}

static gboolean sum_what_is_there(Download *download, GError **error)
{
    g_autofree char *buffer = g_malloc(READ_SIZE);
    reset_sum(download);
    for (gssize got; (got = TEMP_FAILURE_RETRY(read(download->fd, buffer, READ_SIZE)));) {
        if (got < 0)
            return fail_errno(error, download->path);
        if (!not_cancelled(download->hub->cancel, error))
            return FALSE;
        advance(download, buffer, got);
    }
    return TRUE;
}

static gboolean start_over(Download *download)
{
    reset_sum(download);
    return ftruncate(download->fd, 0) == 0;
}

static gboolean on_bytes(long status, const char *bytes, gsize size, gpointer data, GError **error)
{
    Download *download = data;
    gboolean ignored_range = !download->has_answer && status != STATUS_PARTIAL;
    download->has_answer = TRUE;
    download->cannot_write =
        (ignored_range && !start_over(download)) || !files_write_all(download->fd, bytes, size);
    if (download->cannot_write)
        return fail_errno(error, download->path);
    advance(download, bytes, (gssize)size);
    return download->done <= download->size || fail(error, CADRE_ERROR_FAILED, _("The answer is too large."));
}

static gboolean fetch_rest(Download *download, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/resolve/main/%s", download->hub->repository, download->name);
    g_autofree char *url = hub_url(path);
    gint64 furthest = download->done;
    for (int fruitless = 0; download->done < download->size;) {
        HttpRequest request = {.url = url,
                               .follow = TRUE,
                               .direct = http_is_local(url),
                               .from_byte = download->done,
                               .silent_seconds = SILENT_SECONDS,
                               .cancel = download->hub->cancel,
                               .receive = on_bytes,
                               .data = download};
        g_auto(HttpResponse) response = {0};
        g_autoptr(GError) cause = NULL;
        download->has_answer = FALSE;
        gboolean answered = http_send(&request, &response, &cause);
        if (!not_cancelled(download->hub->cancel, error))
            return FALSE;
        if (download->cannot_write)
            return fail(error, CADRE_ERROR_FAILED, "%s", cause->message);
        fruitless = download->done > furthest ? 0 : fruitless + 1;
        furthest = MAX(furthest, download->done);
        if (fruitless == MOST_FRUITLESS_TRIES || response.status / 100 == 4)
            return answered ? refuse(download->hub, response.status, error) : fail_to_reach(cause, error);
    }
    return TRUE;
}

static gboolean fetch_file(Hub *hub, const json_t *listed, const char *folder, GError **error)
{
    const json_t *large = json_object_get(listed, "lfs");
    const char *name = json_text(listed, "path");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_auto(Fd) fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return fail_errno(error, path);
    g_autoptr(GChecksum) sum = g_checksum_new(large ? G_CHECKSUM_SHA256 : G_CHECKSUM_SHA1);
    Download download = {.hub = hub,
                         .name = name,
                         .path = path,
                         .fd = fd,
                         .size = json_int(listed, "size"),
                         .is_large = large != NULL,
                         .sum = sum};
    if (!sum_what_is_there(&download, error) || !fetch_rest(&download, error))
        return FALSE;
    if (json_text_is(large ? large : listed, "oid", g_checksum_get_string(sum)))
        return TRUE;
    unlink(path);
    return fail(error, CADRE_ERROR_FAILED,
                _("%s did not match its checksum, and was deleted. Run the command again."), name);
}

static const json_t *find_file(const json_t *listing, const char *name)
{
    json_each (file, listing)
        if (json_text_is(file, "path", name))
            return file;
    return NULL;
}

gboolean hub_fetch(Hub *hub, const char *const *files, const char *folder, GError **error)
{
    g_autoptr(json_t) listing = list_files(hub, error);
    if (!listing)
        return FALSE;
    for (; *files; files++) {
        const json_t *listed = find_file(listing, *files);
        hub->refused = !listed;
        if (!listed)
            return fail(error, CADRE_ERROR_FAILED, _("The hub has no %s in %s."), *files, hub->repository);
        if (!fetch_file(hub, listed, folder, error))
            return FALSE;
    }
    return TRUE;
}
