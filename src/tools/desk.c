#include "tools/desk.h"

char *desk_text(const Desk *desk, const char *path, GError **error)
{
    g_autofree char *real = mounts_resolve(desk->mounts, path, ACCESS_READ, error);
    return real ? document_text(&desk->reading, real, path, error) : NULL;
}

gboolean desk_is_prose(const char *path)
{
    return g_regex_match_simple("\\.(md|markdown|txt|html?|docx)$", path, G_REGEX_CASELESS, 0);
}
