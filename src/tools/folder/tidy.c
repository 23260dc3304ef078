/* move and delete: a file or a whole folder inside the granted one. They only propose; see grant.h. */
#include "base/files.h"
#include "tools/builtin.h"
#include "tools/folder/draft.h"
#include "tools/folder/grant.h"
#include "tools/sandbox.h"

#define PREFIX GRANT_MOUNT "/"

static gboolean has_folder(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return grant_mount(desk) != NULL;
}

/* One {"path", "emptied"?} for each file that `name` stands for. */
static json_t *files_named(const DeskFile *named, GError **error)
{
    if (!g_str_has_prefix(named->name, PREFIX)) {
        fail(error, CADRE_ERROR_INPUT, "Name a file or a folder inside " PREFIX ".");
        return NULL;
    }
    g_autoptr(GPtrArray) names = desk_files_in(named);
    if (names->len == 0 || names->len > SANDBOX_MOST_FILES) {
        fail(error, CADRE_ERROR_INPUT, "%s must hold from 1 to %d files.", named->name, SANDBOX_MOST_FILES);
        return NULL;
    }
    json_t *files = json_array();
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(
            files, json_pack("{ss ss*}", "path", (char *)names->pdata[i] + strlen(PREFIX), "emptied",
                             desk_file_is_folder(named) ? named->name + strlen(PREFIX) : NULL));
    return files;
}

static ToolStatus run_delete(ToolCall *call, GError **error)
{
    g_auto(DeskFile) file = desk_file(call->desk, json_text(call->arguments, "path"), ACCESS_READ, error);
    g_autoptr(json_t) changes = file.path ? files_named(&file, error) : NULL;
    json_each (change, changes) {
        g_autofree char *real = g_build_filename(call->desk->role->folder, json_text(change, "path"), NULL);
        if (!change_note_old(change, real, error))
            return TOOL_FAILED;
    }
    call->data = json_pack("{sO}", "proposal", changes);
    return changes ? TOOL_DONE : TOOL_FAILED;
}

/* As with mv, a folder as the target means into it. A name outside every mount is in the granted one. */
static char *target_name(const Desk *desk, const char *given, const char *source, GError **error)
{
    gboolean is_mounted =
        g_regex_match_simple("^(\\./)?(" GRANT_MOUNT "|inbox|outbox)(/|$)|^[/~]", given, 0, 0);
    g_autofree char *mounted = g_strconcat(is_mounted ? "" : PREFIX, given, NULL);
    g_auto(DeskFile) present = desk_file(desk, mounted, ACCESS_READ, NULL);
    g_autofree char *base = g_path_get_basename(source);
    gboolean is_into = g_str_has_suffix(mounted, "/") || (present.path && desk_file_is_folder(&present));
    g_autofree char *whole = g_build_filename(mounted, is_into ? base : NULL, NULL);
    g_autofree char *name = mounts_name(desk->mounts, whole, ACCESS_WRITE, error);
    if (!name)
        return NULL;
    g_auto(DeskFile) taken = desk_file(desk, name, ACCESS_READ, NULL);
    if (!g_str_has_prefix(name, PREFIX) || files_within(name, source))
        fail(error, CADRE_ERROR_INPUT, "Name another place inside " PREFIX ".");
    else if (taken.path)
        fail(error, CADRE_ERROR_INPUT, "%s already exists. Choose another name, or delete it first.", name);
    else
        return g_steal_pointer(&name);
    return NULL;
}

static ToolStatus run_move(ToolCall *call, GError **error)
{
    g_auto(DeskFile) source = desk_file(call->desk, json_text(call->arguments, "from"), ACCESS_READ, error);
    g_autoptr(json_t) changes = source.path ? files_named(&source, error) : NULL;
    g_autofree char *target =
        changes ? target_name(call->desk, json_text(call->arguments, "to"), source.name, error) : NULL;
    if (!target)
        return TOOL_FAILED;
    json_each (change, changes) {
        const char *from = json_text(change, "path");
        g_autofree char *path =
            g_strconcat(target + strlen(PREFIX), from + strlen(source.name) - strlen(PREFIX), NULL);
        g_autofree char *made = missing_parent(call->desk->role->folder, path);
        json_object_update_new(change, json_pack("{ss ss ss*}", "from", from, "path", path, "made", made));
    }
    call->data = json_pack("{sO}", "proposal", changes);
    return TOOL_DONE;
}

const Tool move_tool = {
    .name = "move",
    .schema = ARGUMENTS(TEXT_ARGUMENT("from") "," TEXT_ARGUMENT("to"), "\"from\",\"to\""),
    .effect = EFFECT_WRITES,
    .run = run_move,
    .is_available = has_folder,
};

const Tool delete_tool = {
    .name = "delete",
    .schema = ARGUMENTS(TEXT_ARGUMENT("path"), "\"path\""),
    .effect = EFFECT_WRITES,
    .run = run_delete,
    .is_available = has_folder,
};
