/* Getting a model of the catalogue in the background, one at a time, and choosing it once it is there. Safe
 * from any thread. */
#pragma once

#include "config/config.h"

#include <gio/gio.h>

typedef struct Download Download;

/* Gets a borrowed view whenever the state changes, and a few times a second in between. */
typedef void DownloadHerald(json_t *view, gpointer data);

Download *download_new(DownloadHerald *herald, gpointer data);

/* No download_run may be under way. */
void download_free(Download *download);

/* Fails with G_IO_ERROR_BUSY while another is under way. download_run must follow a success. */
gboolean download_claim(Download *download, const char *name, GError **error);

/* Blocks until it has ended. `take_up` then gets the same data as the herald, to load the changed settings.
 */
void download_run(Download *download, const Config *config, GCancellable *stopping,
                  gboolean (*take_up)(gpointer data, GError **error));

/* What has come so far is kept for the next try. */
void download_cancel(Download *download);

/* {"state": "idle" | "fetching" | "converting" | "done" | "cancelled" | "failed", "model"?, "file"?, "done"?,
 *  "size"?, "error"?, "next"?: the model to try where the hub refused this one}, owned by the caller. */
json_t *download_view(Download *download);
