#include "tools/builtin.h"

enum {
    NOTE_TOKENS = 80
};

DeskFile desk_file(const Desk *desk, const char *path, Access access, GError **error)
{
    char *name = mounts_name(desk->mounts, path, access, error);
    return (DeskFile){name, name ? mounts_resolve(desk->mounts, name, access, error) : NULL};
}

void desk_file_clear(DeskFile *file)
{
    g_free(file->name);
    g_free(file->path);
}

gboolean desk_file_is_folder(const DeskFile *file)
{
    return g_file_test(file->path, G_FILE_TEST_IS_DIR);
}

GPtrArray *desk_files_in(const DeskFile *file)
{
    g_autoptr(Mounts) alone = mounts_new();
    mounts_add(alone, file->name, file->path, FALSE);
    GPtrArray *inside = mounts_list(alone);
    if (!desk_file_is_folder(file))
        g_ptr_array_add(inside, g_strdup(file->name));
    return inside;
}

gsize page_room(const Desk *desk)
{
    return MAX(desk->page_tokens, (gsize)2 * NOTE_TOKENS) - NOTE_TOKENS;
}

gboolean page_add_line(ToolCall *call, const char *line)
{
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autofree char *clipped = text_clip(valid, page_room(call->desk) - 3);
    if (text_tokens(call->text->str) + text_tokens(clipped) >= page_room(call->desk) && call->text->len)
        return FALSE;
    g_string_append_printf(call->text, "%s\n", clipped);
    return TRUE;
}
