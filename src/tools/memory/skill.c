/* skill: a skill's instructions. skill_script: one of its scripts, in the sandbox. */
#include "config/origin.h"
#include "memory/skills.h"
#include "tools/builtin.h"
#include "tools/desk.h"
#include "tools/memory/tools.h"
#include "tools/script.h"

enum {
    FILE_LIST_TOKENS = 120,
    MOST_ENUMERATED = 20, /* more names than this would swell every prompt */
};

static const struct {
    const char *ending, *interpreter;
} interpreters[] = {{".py", "/usr/bin/python3"}, {".sh", "bash"}, {".js", "node"}, {".mjs", "node"}};

json_t *desk_skills(const Desk *desk)
{
    json_t *skills = json_object();
    for (guint i = 0; i < desk->mounts->len; i++) {
        const Mount *mount = desk->mounts->pdata[i];
        if (g_str_has_prefix(mount->name, SKILLS_MOUNT))
            json_set_text(skills, mount->name + strlen(SKILLS_MOUNT), mount->folder);
    }
    return skills;
}

gboolean desk_has_script(const Desk *desk, const char *skill)
{
    g_autoptr(json_t) skills = desk_skills(desk);
    const char *name;
    json_t *folder;
    json_object_foreach (skills, name, folder) {
        g_autoptr(json_t) files =
            !skill || g_str_equal(skill, name) ? skill_files(json_string_value(folder)) : NULL;
        json_each (file, files)
            if (skill_is_script(json_string_value(file)))
                return TRUE;
    }
    return FALSE;
}

static gboolean has_skills(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    g_autoptr(json_t) skills = desk_skills(desk);
    return json_object_size(skills) > 0;
}

static gboolean has_scripts(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return desk_has_script(desk, NULL);
}

static void name_skills(G_GNUC_UNUSED const Tool *tool, const Desk *desk, json_t *schema)
{
    g_autoptr(json_t) skills = desk_skills(desk);
    g_autoptr(json_t) names = json_array();
    const char *name;
    json_t *folder;
    json_object_foreach (skills, name, folder)
        json_append_text(names, name);
    if (json_array_size(names) <= MOST_ENUMERATED)
        json_object_set(json_object_get(json_object_get(schema, "properties"), "name"), "enum", names);
}

/* The mounted paths of the scripts that the instructions speak of. */
static json_t *scripts_named(const json_t *files, const char *mount, const char *body)
{
    json_t *scripts = json_array();
    json_each (file, files) {
        g_autofree char *name = g_path_get_basename(json_string_value(file));
        if (skill_is_script(json_string_value(file)) && strstr(body, name))
            json_array_append_new(scripts, json_sprintf("%s/%s", mount, json_string_value(file)));
    }
    return scripts;
}

static void add_files(ToolCall *call, const DeskFile *skill, const char *body)
{
    g_autofree char *folder = g_path_get_dirname(skill->path);
    g_autoptr(json_t) files = skill_files(folder);
    g_autofree char *listed = json_join(files, ", ");
    g_autofree char *clipped = text_clip(listed, FILE_LIST_TOKENS);
    g_autofree char *mount = g_path_get_dirname(skill->name);
    call->data = json_pack("{so}", "scripts", scripts_named(files, mount, body));
    if (*listed)
        phrase_append(g_string_append(call->text, "\n\n"), call->desk->language, "memory.skill_files",
                      "folder", mount, "files", clipped, NULL);
}

static ToolStatus load(ToolCall *call, GError **error)
{
    g_autofree char *path =
        g_strconcat(SKILLS_MOUNT, json_text(call->arguments, "name"), "/" SKILL_FILE, NULL);
    g_auto(DeskFile) file = desk_file(call->desk, path, ACCESS_READ, error);
    g_autofree char *text = file.path ? desk_text(call->desk, file.name, error) : NULL;
    if (!text)
        return TOOL_FAILED;
    const char *body = skill_body(g_strchomp(text));
    gsize length = text_prefix_within(body, page_room(call->desk));
    const char *last_break = body[length] ? g_strrstr_len(body, (gssize)length, "\n") : NULL;
    const char *end = last_break ? last_break + 1 : body + length;
    g_string_append_len(call->text, body, end - body);
    if (*end)
        phrase_append(call->text, call->desk->language, "memory.skill_more", "path", file.name, "line",
                      NUMBER_TEXT(line_at(text, end)), NULL);
    add_files(call, &file, body);
    return TOOL_DONE;
}

/* NULL unless `folder` holds exactly one. */
static char *only_script_under(const Mounts *skills, const char *folder)
{
    g_autoptr(GPtrArray) paths = mounts_list(skills);
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    const char *only = NULL;
    guint count = 0;
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_prefix(paths->pdata[i], prefix) && skill_is_script(paths->pdata[i]) && count++ == 0)
            only = paths->pdata[i];
    return count == 1 ? g_strdup(only) : NULL;
}

/* A skill names its scripts from its own folder, and a model may do the same. */
static char *script_name(const ToolCall *call, GError **error)
{
    const char *given = json_text(call->arguments, "path");
    g_autoptr(Mounts) skills = mounts_new();
    for (guint i = 0; i < call->desk->mounts->len; i++) {
        const Mount *mount = call->desk->mounts->pdata[i];
        if (g_str_has_prefix(mount->name, SKILLS_MOUNT))
            mounts_add(skills, mount->name, mount->folder, FALSE);
    }
    g_autofree char *name = mounts_name(skills, given, ACCESS_READ, error);
    if (!name || skill_is_script(name))
        return g_steal_pointer(&name);
    char *only = only_script_under(skills, name);
    if (!only)
        fail(error, CADRE_ERROR_INPUT, "%s is not a script.", name);
    return only;
}

static void add_word(GString *command, const char *word)
{
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

static ToolStatus run_script(ToolCall *call, GError **error)
{
    g_autofree char *name = script_name(call, error);
    if (!name)
        return TOOL_FAILED;
    call->data =
        json_pack("{ss sO*}", "script", name, "arguments", json_object_get(call->arguments, "arguments"));
    g_autoptr(GString) command = g_string_new("exec");
    for (gsize i = 0; i < G_N_ELEMENTS(interpreters); i++)
        if (g_str_has_suffix(name, interpreters[i].ending))
            add_word(command, interpreters[i].interpreter);
    add_word(command, name);
    json_each (argument, json_object_get(call->arguments, "arguments"))
        add_word(command, json_string_value(argument));
    return script_run(call, &(Script){"/bin/bash", "script.sh", command->str}, error);
}

const Tool skill_tool = {
    .name = "skill",
    .schema = ARGUMENTS(TEXT_ARGUMENT("name"), "\"name\""),
    .effect = EFFECT_READS,
    .run = load,
    .is_available = has_skills,
    .narrow = name_skills,
};

#define SCRIPT_ARGUMENTS(item_limits, limits)                                                                \
    TEXT_ARGUMENT("path")                                                                                    \
    ",\"arguments\":{\"type\":\"array\",\"items\":{\"type\":\"string\"" item_limits "}" limits "}"

const Tool skill_script_tool = {
    .name = "skill_script",
    .schema = ARGUMENTS(SCRIPT_ARGUMENTS("", ""), "\"path\""),
    .effect = EFFECT_RUNS_CODE,
    .run = run_script,
    .is_available = has_scripts,
};

const Tool skill_script_with_arguments = {
    .name = "skill_script",
    .schema = ARGUMENTS(SCRIPT_ARGUMENTS(",\"minLength\":1", ",\"minItems\":1"), "\"path\",\"arguments\""),
    .effect = EFFECT_RUNS_CODE,
};
