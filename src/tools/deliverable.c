#include "tools/deliverable.h"

#include "base/files.h"
#include "documents/export.h"

/* A picture's path is relative to the outbox, as in a browser, or a mounted path. */
static GBytes *load_picture(const char *path, gpointer mounts)
{
    g_autofree char *in_outbox = g_strconcat("outbox/", path, NULL);
    g_autofree char *real = mounts_resolve(mounts, in_outbox, ACCESS_READ, NULL);
    if (!real)
        real = mounts_resolve(mounts, path, ACCESS_READ, NULL);
    /* Mapped, so that one over the limit is refused unread. */
    g_autoptr(GMappedFile) file = real ? g_mapped_file_new(real, FALSE, NULL) : NULL;
    return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file) : NULL;
}

static gboolean has_extension(const char *path, const char *pattern)
{
    return g_regex_match_simple(pattern, path, G_REGEX_CASELESS, 0);
}

gboolean deliverable_is_page(const char *path, const char *text)
{
    return has_extension(path, "\\.html?$") && text[strspn(text, " \t\r\n")] == '<';
}

static GBytes *lay_out(const Desk *desk, const char *path, const char *markdown, GError **error)
{
    Export export = {markdown, load_picture, (gpointer)desk->mounts};
    if (has_extension(path, "\\.docx$"))
        return export_docx(&export, error);
    gboolean is_exported = has_extension(path, "\\.html?$") && !deliverable_is_page(path, markdown);
    char *text = is_exported ? export_html(&export, error) : g_strdup(markdown);
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

gboolean deliverable_write(const Desk *desk, const char *path, const char *markdown, GError **error)
{
    g_autofree char *real = mounts_resolve(desk->mounts, path, ACCESS_WRITE, error);
    g_autoptr(GBytes) bytes = real ? lay_out(desk, path, markdown, error) : NULL;
    return bytes && files_write(real, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error);
}
