#include "base/capped.h"

#include "base/error.h"

#include <glib/gstdio.h>

enum {
    MOST_FILES = 200000
};

gboolean capped_length(gint64 bytes, const char *name, int mebibytes, GError **error)
{
    return bytes <= (gint64)mebibytes << 20 ||
           fail(error, CADRE_ERROR_INPUT, _("%s is over the limit of %d MiB. Split it into smaller files."),
                name, mebibytes);
}

gboolean capped_size(const char *path, const char *name, int mebibytes, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status))
        return fail_errno(error, name);
    if (!S_ISREG(status.st_mode))
        return fail(error, CADRE_ERROR_INPUT, _("%s is not a file."), name);
    return capped_length(status.st_size, name, mebibytes, error);
}

GBytes *capped_read(const char *path, const char *name, int mebibytes, GError **error)
{
    char *content;
    gsize size;
    g_autoptr(GError) problem = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !capped_size(path, name, mebibytes, error))
        return NULL;
    if (g_file_get_contents(path, &content, &size, &problem))
        return g_bytes_new_take(content, size);
    fail(error, CADRE_ERROR_INPUT, "%s", problem->message);
    return NULL;
}

gboolean capped_count(gsize files, const char *name, GError **error)
{
    return files <= MOST_FILES ||
           fail(error, CADRE_ERROR_INPUT, _("%s is over the limit of %d files. Choose fewer."), name,
                MOST_FILES);
}
