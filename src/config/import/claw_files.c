/* An agent's folder: its persona becomes the role's prompt, and its memory and skills are copied. */
#include "config/import/claw.h"

#include "base/files.h"
#include "base/phrases.h"
#include "config/origin.h"

enum {
    PERSONA_TOKENS = 1500 /* OpenClaw allows ten times as much, which a local model's window does not hold */
};

/* The settings may have been copied here from the machine that they describe. */
static char *local_path(const Claw *claw, const json_t *given)
{
    if (!json_is_string(given))
        return NULL;
    g_autoptr(GString) text = g_string_new(json_string_value(given));
    g_string_replace(text, "${HOME}", "~", 1);
    const char *own = strstr(text->str, "/.openclaw/");
    g_autofree char *moved = own ? g_build_filename(claw->home, own + strlen("/.openclaw/"), NULL) : NULL;
    return moved && g_file_test(moved, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&moved)
                                                           : config_path(claw->home, text->str);
}

static char *workspace_of(const Claw *claw, const Agent *agent)
{
    char *own = local_path(claw, json_object_get(agent->entry, "workspace"));
    if (own)
        return own;
    g_autofree char *usual = local_path(claw, claw_at(claw->original, "agents.defaults.workspace"));
    if (agent->is_default)
        return usual ? g_steal_pointer(&usual) : g_build_filename(claw->home, "workspace", NULL);
    g_autofree char *inside = usual ? g_build_filename(usual, agent->id, NULL) : NULL;
    return inside && g_file_test(inside, G_FILE_TEST_IS_DIR)
               ? g_steal_pointer(&inside)
               : g_strdup_printf("%s/workspace-%s", claw->home, agent->id);
}

static gboolean add_to_memory(Claw *claw, const Agent *agent, const char *folder, const char *name,
                              GError **error)
{
    g_autofree char *from = g_build_filename(folder, name, NULL);
    g_autofree char *to =
        g_build_filename("memory", agent->role, g_str_equal(name, "memory") ? "days" : name, NULL);
    return g_file_test(from, G_FILE_TEST_IS_REGULAR) ? parcel_add_file(claw->parcel, to, from, error)
                                                     : parcel_add_folder(claw->parcel, to, from, error);
}

static gboolean add_persona(Claw *claw, const Agent *agent, const char *folder, GError **error)
{
    static const char *const names[] = {"IDENTITY.md", "SOUL.md", "AGENTS.md"};
    const char *name =
        json_text(claw_at(agent->entry, "identity"), "name") ?: json_text(agent->entry, "name");
    g_autoptr(GString) prompt = g_string_new(NULL);
    if (name)
        phrase_append(prompt, text_language(name), "team.you_are", "name", name, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        g_autofree char *text = typed_file(path, error);
        if (!text)
            return FALSE;
        claw_note_keys(text);
        gsize fitting =
            text_prefix_within(text, PERSONA_TOKENS - MIN(text_tokens(prompt->str), PERSONA_TOKENS));
        const char *end = text[fitting] ? g_strrstr_len(text, (gssize)fitting, "\n") : text + fitting;
        g_string_append_printf(prompt, *text ? "\n\n%.*s" : "%.*s", (int)(end ? end - text : 0), text);
        if (text[fitting])
            import_say(claw->report, NOTES,
                       _("%s is too long for a prompt. The whole of it is in memory/%s/, and is recalled as "
                         "needed."),
                       path, agent->role);
        if (text[fitting] && !add_to_memory(claw, agent, folder, names[i], error))
            return FALSE;
    }
    json_set_text(agent->table, "system_prompt", *g_strstrip(prompt->str) ? prompt->str : NULL);
    return TRUE;
}

/* Adds each skill under `root` to `found`, {name: folder}, unless one of that name is there. Takes over
 * `root`. */
static void find_skills(json_t *found, char *root)
{
    g_autofree char *owned = root;
    g_autoptr(GPtrArray) files = owned ? files_list(owned) : g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(owned, files->pdata[i], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *name = g_path_get_basename(folder);
        if (g_str_has_suffix(path, "/SKILL.md") && !json_object_get(found, name))
            json_set_text(found, name, folder);
    }
}

static json_t *skills_of(const Claw *claw, const char *folder)
{
    json_t *found = json_object();
    find_skills(found, g_build_filename(folder, "skills", NULL));
    find_skills(found, g_build_filename(folder, ".agents", "skills", NULL));
    find_skills(found, g_build_filename(g_get_home_dir(), ".agents", "skills", NULL));
    find_skills(found, g_build_filename(claw->home, "skills", NULL));
    json_each (extra, claw_at(claw->original, "skills.load.extraDirs"))
        find_skills(found, local_path(claw, extra));
    return found;
}

static gboolean add_skills(Claw *claw, const Agent *agent, const char *folder, GError **error)
{
    const json_t *listed = claw_setting(claw, agent, "skills");
    g_autoptr(json_t) found = skills_of(claw, folder);
    json_t *names = json_array();
    json_object_set_new(agent->table, "skills", names);
    const char *name;
    json_t *from;
    json_object_foreach (found, name, from) {
        const json_t *entry = json_object_get(claw_at(claw->original, "skills.entries"), name);
        claw_use(json_object_get(claw_at(claw->source, "skills.entries"), name), "enabled");
        if ((listed && !json_has_text(listed, name)) || json_is_false(json_object_get(entry, "enabled")))
            continue;
        gboolean is_taken =
            json_object_get(claw->skills, name) && !json_equal(json_object_get(claw->skills, name), from);
        g_autofree char *own = is_taken ? g_strjoin("-", agent->role, name, NULL) : g_strdup(name);
        g_autofree char *to = g_build_filename("skills", own, NULL);
        if (!json_object_get(claw->skills, own) &&
            !parcel_add_folder(claw->parcel, to, json_string_value(from), error))
            return FALSE;
        json_object_set(claw->skills, own, from);
        json_append_text(names, own);
    }
    json_each (wanted, listed)
        if (json_is_string(wanted) && !json_object_get(found, json_string_value(wanted)))
            import_say(claw->report, NOT_IMPORTED, _("The skill %s, whose folder was not found."),
                       json_string_value(wanted));
    return TRUE;
}

gboolean claw_add_files(Claw *claw, const Agent *agent, GError **error)
{
    static const char *const memories[] = {"USER.md", "MEMORY.md", "DREAMS.md", "memory"};
    static const char *const others[] = {"HEARTBEAT.md", "TOOLS.md", "BOOTSTRAP.md"};
    g_autofree char *folder = workspace_of(claw, agent);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        import_say(claw->report, NOTES, _("%s has no persona or memory, because there is no folder %s."),
                   agent->role, folder);
    else if (json_flag(agent->table, "folder_only") && !claw_setting(claw, agent, "sandbox.mode") &&
             !files_within(claw->config->workspace, folder))
        json_set_text(agent->table, "folder", folder);
    for (gsize i = 0; i < G_N_ELEMENTS(memories); i++)
        if (!add_to_memory(claw, agent, folder, memories[i], error))
            return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autofree char *path = g_build_filename(folder, others[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            import_say(claw->report, NOT_IMPORTED, "%s", path);
    }
    claw_use(agent->unused, "workspace name identity.name skills");
    claw_use(claw->source, "agents.defaults.workspace agents.defaults.skills skills.load.extraDirs");
    return add_persona(claw, agent, folder, error) && add_skills(claw, agent, folder, error);
}
