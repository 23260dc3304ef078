#include "board/setup/download.h"

#include "base/error.h"
#include "base/hardware.h"
#include "board/setup/choice.h"
#include "model/engine_get.h"
#include "model/pull.h"

enum {
    QUIET_MICROSECONDS = 250000
};

struct Download {
    DownloadHerald *herald;
    gpointer data;
    gint64 told; /* only download_run's thread uses it */

    GMutex lock; /* guards what follows */
    json_t *view;
    const CatalogueEntry *entry; /* NULL unless one is under way */
    GCancellable *cancel;
};

Download *download_new(DownloadHerald *herald, gpointer data)
{
    Download *download = g_new(Download, 1);
    *download =
        (Download){herald, data, .view = json_pack("{ss}", "state", "idle"), .cancel = g_cancellable_new()};
    g_mutex_init(&download->lock);
    return download;
}

void download_free(Download *download)
{
    g_mutex_clear(&download->lock);
    json_decref(download->view);
    g_object_unref(download->cancel);
    g_free(download);
}

/* Under the lock. Takes over `view`. */
static void show(Download *download, json_t *view)
{
    json_set_text(view, "model", download->entry->name);
    json_decref(download->view);
    download->view = view;
    download->herald(view, download->data);
}

gboolean download_claim(Download *download, const char *name, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&download->lock);
    if (download->entry) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_BUSY, _("Another command is already getting %s."),
                    download->entry->name);
        return FALSE;
    }
    if (!(download->entry = catalogue_find(name, error)))
        return FALSE;
    g_cancellable_reset(download->cancel);
    show(download, json_pack("{ss}", "state", "fetching"));
    return TRUE;
}

static void note_progress(const char *file, gint64 done, gint64 size, gpointer data)
{
    Download *download = data;
    if (done < size && g_get_monotonic_time() < download->told + QUIET_MICROSECONDS)
        return;
    download->told = g_get_monotonic_time();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&download->lock);
    show(download, file ? json_pack("{ss ss sI sI}", "state", "fetching", "file", file, "done",
                                    (json_int_t)done, "size", (json_int_t)size)
                        : json_pack("{ss}", "state", "converting"));
}

static json_t *outcome_of(const Download *download, const Hub *hub, const GError *error)
{
    if (!error || g_cancellable_is_cancelled(download->cancel))
        return json_pack("{ss}", "state", error ? "cancelled" : "done");
    const CatalogueEntry *next =
        hub->refused ? catalogue_next(download->entry, hardware_memory(), hardware_gpu_memory()) : NULL;
    json_t *view = json_pack("{ss ss*}", "state", "failed", "next", next ? next->name : NULL);
    json_set_text(view, "error", error->message);
    return view;
}

static void pass_on(G_GNUC_UNUSED GCancellable *stopping, gpointer cancel)
{
    g_cancellable_cancel(cancel);
}

void download_run(Download *download, const Config *config, GCancellable *stopping,
                  gboolean (*take_up)(gpointer data, GError **error))
{
    gulong link = g_cancellable_connect(stopping, G_CALLBACK(pass_on), download->cancel, NULL);
    Hub hub = {.progress = note_progress, .data = download, .cancel = download->cancel};
    g_autoptr(GError) error = NULL;
    /* The model is worth having even if this fails, and whatever then needs the engine says so. */
    if (engine_is_missing(config))
        engine_get(FALSE, download->cancel, NULL);
    g_autofree char *path = pull_model(config, download->entry, &hub, &error);
    g_autofree char *relative = g_build_filename("models", download->entry->file, NULL);
    if (path && choice_of_file(config, relative, &error))
        take_up(download->data, &error);
    g_cancellable_disconnect(stopping, link);
    json_t *outcome = outcome_of(download, &hub, error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&download->lock);
    show(download, outcome);
    download->entry = NULL;
}

void download_cancel(Download *download)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&download->lock);
    g_cancellable_cancel(download->cancel);
}

json_t *download_view(Download *download)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&download->lock);
    return json_deep_copy(download->view);
}
