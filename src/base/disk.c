#include "base/disk.h"

#include "base/error.h"

#include <errno.h>
#include <sys/statvfs.h>

enum {
    LEAST_FREE_BYTES = 64 << 10
};

static GPrivate refusal = G_PRIVATE_INIT(g_free);

void disk_note_full(const char *message)
{
    g_private_replace(&refusal, g_strdup(message));
}

void disk_note_if_full(const char *folder)
{
    struct statvfs disk;
    /* Some network file systems give no sizes at all. */
    if (statvfs(folder, &disk) || !disk.f_blocks || disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES)
        return;
    errno = ENOSPC;
    fail_errno(NULL, folder);
}

void disk_forget(void)
{
    disk_note_full(NULL);
}

gboolean disk_had_room(GError **error)
{
    const char *message = g_private_get(&refusal);
    return !message || fail(error, CADRE_ERROR_FAILED, "%s", message);
}
