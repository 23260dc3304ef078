#include "tools/outside.h"

#include "base/files.h"

enum {
    LONGEST_NAME = 60 /* in characters, of up to four bytes */
};

gboolean outside_needs_more(const GPtrArray *tools)
{
    for (guint i = 0; i < tools->len; i++) {
        const Tool *tool = tools->pdata[i];
        if (tool == &web_fetch_tool || tool == &mail_list_tool || tool == &mail_read_tool ||
            tool == &calendar_read_tool || strstr(tool->name, "__"))
            return TRUE;
    }
    return FALSE;
}

const json_t *outside_settings(const Desk *desk, const char *table)
{
    return json_object_get(desk->config->settings, table);
}

char *outside_key(const Config *config, const char *name, GError **error)
{
    char *key = config_key(config, name);
    if (!key)
        fail(error, CADRE_ERROR_INPUT, _("%s is not set. Add the line %s=... to private/keys."), name, name);
    return key;
}

int seconds_until(gint64 deadline)
{
    return (int)MAX((deadline - g_get_monotonic_time() + G_USEC_PER_SEC / 2) / G_USEC_PER_SEC, 1);
}

/* The end is kept, because the extension is there. */
static char *plain_name(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    glong excess = MAX(g_utf8_strlen(valid, -1) - LONGEST_NAME, 0);
    g_autoptr(GRegex) odd = g_regex_new("^[.\\s]|^$|[/\\\\\\p{C}]|\\s$", 0, 0, NULL);
    return g_regex_replace_literal(odd, g_utf8_offset_to_pointer(valid, excess), -1, 0, "_", 0, NULL);
}

static gboolean holds_other(const char *path, GBytes *bytes)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) present = file ? g_mapped_file_get_bytes(file) : NULL;
    return present && !g_bytes_equal(present, bytes);
}

char *outside_save(const Desk *desk, const char *folder, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *plain = plain_name(name);
    for (int number = 1;; number++) {
        g_autofree char *mounted = number == 1 ? g_strdup_printf("outbox/%s/%s", folder, plain)
                                               : g_strdup_printf("outbox/%s/%d-%s", folder, number, plain);
        g_autofree char *path = mounts_resolve(desk->mounts, mounted, ACCESS_WRITE, error);
        if (path && holds_other(path, bytes))
            continue;
        gsize size;
        const char *data = g_bytes_get_data(bytes, &size);
        return path && files_write(path, size ? data : "", (gssize)size, error) ? g_steal_pointer(&mounted)
                                                                                : NULL;
    }
}
