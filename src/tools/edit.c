/* edit: replaces the one place where a text occurs, and keeps every other byte of the file. */
#include "base/capped.h"
#include "base/files.h"
#include "documents/source.h"
#include "tools/builtin.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/references.h"

static gboolean has_bare_line_feed(const char *content)
{
    for (const char *at = content; (at = strchr(at, '\n')); at++)
        if (at == content || at[-1] != '\r')
            return TRUE;
    return FALSE;
}

/* The read tool shows every line end as "\n", so the model's text is given the file's own. */
static GString *with_line_ends_of(const char *content, const char *text)
{
    GString *converted = g_string_new(text);
    if (strstr(content, "\r\n") && !strchr(text, '\r') && !has_bare_line_feed(content))
        g_string_replace(converted, "\n", "\r\n", 0);
    return converted;
}

static gboolean replace_once(ToolCall *call, const DeskFile *file, const char *content, GError **error)
{
    const char *typed = json_text(call->arguments, "new");
    g_autofree char *new = desk_is_prose(file->name) && !deliverable_is_page(file->name, content)
                               ? references_expand(call, typed, error)
                               : g_strdup(typed);
    if (!new)
        return FALSE;
    g_autoptr(GString) old = with_line_ends_of(content, json_text(call->arguments, "old"));
    g_autoptr(GString) replacement = with_line_ends_of(content, new);
    const char *found = strstr(content, old->str);
    if (!old->len)
        return fail(error, CADRE_ERROR_FAILED, "old is empty. Give the text to replace.");
    if (!found)
        return fail(error, CADRE_ERROR_FAILED, "old is not in %s. Read the file and copy the text exactly.",
                    file->name);
    if (strstr(found + 1, old->str))
        return fail(error, CADRE_ERROR_FAILED,
                    "old is in %s more than once. Include more of the text around it.", file->name);
    g_autoptr(GString) edited = g_string_new_len(content, found - content);
    g_string_append(g_string_append(edited, replacement->str), found + old->len);
    return files_write(file->path, edited->str, (gssize)edited->len, error);
}

static gboolean edit(ToolCall *call, const DeskFile *file, GError **error)
{
    g_autofree char *existing = mounts_resolve(call->desk->mounts, file->name, ACCESS_READ, error);
    g_autoptr(GBytes) bytes = existing ? capped_read(existing, file->name, MOST_HELD_MIB, error) : NULL;
    if (!bytes)
        return FALSE;
    gsize size;
    const char *content = g_bytes_get_data(bytes, &size);
    if (!g_utf8_validate_len(content, size, NULL))
        return fail(error, CADRE_ERROR_FAILED,
                    "%s is not plain text, so it cannot be edited. Write it again, whole.", file->name);
    return replace_once(call, file, content, error);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_auto(DeskFile) file = desk_file(call->desk, json_text(call->arguments, "path"), ACCESS_WRITE, error);
    if (!file.path || !edit(call, &file, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "tools.edit.done", "path", file.name, NULL);
    return TOOL_DONE;
}

const Tool edit_tool = {
    .name = "edit",
    .schema = ARGUMENTS(TEXT_ARGUMENT("path") "," TEXT_ARGUMENT("old") "," TEXT_ARGUMENT("new"),
                        "\"path\",\"old\",\"new\""),
    .effect = EFFECT_WRITES,
    .run = run,
};
