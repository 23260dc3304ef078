/* Downloads from Hugging Face, or from the mirror that HF_ENDPOINT names. A download resumes where it
 * stopped, and succeeds only with the size and the checksum that the hub lists. */
#pragma once

#include "base/json.h"

#include <gio/gio.h>

/* Pointers are borrowed. */
typedef struct {
    const char *repository;
    void (*progress)(const char *file, gint64 done, gint64 size, gpointer data);
    gpointer data;
    GCancellable *cancel; /* may be NULL */
    gboolean refused;     /* set when the hub answered, but not with what was asked for */
} Hub;

/* Brings each of the NULL-ended `files` into `folder`. */
gboolean hub_fetch(Hub *hub, const char *const *files, const char *folder, GError **error);
