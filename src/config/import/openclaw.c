/* An openclaw.json as tables that are added to the end of config.toml, and files. Nothing that config.toml
 * already sets is changed. */
#include "config/import/claw.h"

#include "base/files.h"
#include "base/secrets.h"
#include "config/roles.h"
#include "config/settings.h"
#include "config/team.h"
#include "config/team/outline.h"
#include "config/toml.h"

#include <fcntl.h>

static void claw_clear(Claw *claw)
{
    json_t *values[] = {claw->original, claw->source, claw->tables, claw->skills, claw->report};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_free(claw->home);
    parcel_free(claw->parcel);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Claw, claw_clear)

static char *role_name(const char *id)
{
    g_autofree char *lower = g_utf8_strdown(id, -1);
    g_autofree char *name = member_id(lower);
    return g_strconcat(name, settings_role_is_misspelt(name) ? "_agent" : "", NULL);
}

/* The roles that it may delegate to. With no list that is itself. */
static json_t *delegates_of(Claw *claw, const Agent *agent)
{
    json_t *listed = claw_setting(claw, agent, "subagents.allowAgents");
    g_autoptr(json_t) wanted = json_array();
    json_each (item, listed) {
        g_autofree char *name = json_is_string(item) ? role_name(json_string_value(item)) : NULL;
        json_append_text(wanted, name && *name && !json_has_text(wanted, name) ? name : NULL);
    }
    json_t *delegates = json_array();
    const char *id;
    json_t *entry;
    json_object_foreach (claw_at(claw->original, "agents.entries"), id, entry) {
        g_autofree char *name = role_name(id);
        if (listed ? json_has_text(listed, "*") || json_has_text(wanted, name) : entry == agent->entry)
            json_append_text(delegates, name);
    }
    json_each (item, wanted) {
        const char *name = json_string_value(item);
        if (g_str_equal(name, "reviewer") && !json_has_text(delegates, name))
            json_append_text(delegates, name);
        else if (!json_has_text(delegates, name))
            import_say(claw->report, NOT_IMPORTED, _("%s may delegate to %s, but there is no such agent."),
                       agent->id, name);
    }
    return delegates;
}

static gboolean is_worker(Claw *claw, const Agent *agent)
{
    const char *id;
    json_t *entry;
    json_object_foreach (claw_at(claw->original, "agents.entries"), id, entry) {
        g_autoptr(json_t) delegates = delegates_of(claw, &(Agent){id, .entry = entry});
        if (entry != agent->entry && json_has_text(delegates, agent->role))
            return TRUE;
    }
    return FALSE;
}

/* A list of delegates would grant the tool, and the tool without a list would reach every role. */
static void add_delegates(Claw *claw, const Agent *agent)
{
    json_t *allow = json_object_get(agent->table, "allow");
    json_t *delegates = json_has_text(allow, "delegate") ? delegates_of(claw, agent) : json_array();
    json_object_set_new(agent->table, "delegates", delegates);
    json_each (tool, json_array_size(delegates) ? NULL : allow)
        if (g_str_equal(json_string_value(tool), "delegate"))
            json_array_remove(allow, tool_index);
    claw_use(agent->unused, "subagents.allowAgents id default");
}

static void add_limits(Claw *claw)
{
    static const char *const keys[][2] = {
        {"maxSpawnDepth", "depth"}, {"maxConcurrent", "concurrency"}, {"maxChildrenPerAgent", "concurrency"}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        gint64 limit = json_int(claw_at(claw->original, "agents.defaults.subagents"), keys[i][0]);
        gint64 present = json_int(json_object_get(claw->tables, "delegation"), keys[i][1]);
        if (limit > 0 && (!present || limit < present))
            json_object_set_new(claw_table(claw, "delegation", NULL), keys[i][1], json_integer(limit));
    }
    claw_use(claw_at(claw->source, "agents.defaults.subagents"),
             "maxSpawnDepth maxConcurrent maxChildrenPerAgent allowAgents");
}

static const char *default_id(json_t *entries)
{
    const char *id;
    json_t *entry;
    json_object_foreach (entries, id, entry)
        if (json_flag(entry, "default"))
            return id;
    return json_object_iter_key(json_object_iter(entries));
}

static gboolean add_agents(Claw *claw, GError **error)
{
    json_t *entries = claw_at(claw->original, "agents.entries");
    const char *id;
    json_t *entry;
    json_object_foreach (entries, id, entry) {
        g_autofree char *role = role_name(id);
        if (!*role || !json_is_object(entry) || json_object_get(claw_table(claw, "role", NULL), role))
            return fail(error, CADRE_ERROR_INPUT,
                        _("The agent “%s” needs settings, and a name that no other has."), id);
        Agent agent = {id,
                       role,
                       entry,
                       json_object_get(claw_at(claw->source, "agents.entries"), id),
                       claw_table(claw, "role", role),
                       g_str_equal(id, default_id(entries))};
        claw_add_model(claw, &agent);
        claw_add_tools(claw, &agent, is_worker(claw, &agent));
        add_delegates(claw, &agent);
        if (!claw_add_files(claw, &agent, error))
            return FALSE;
        if (agent.is_default)
            json_set_text(claw_table(claw, "chat", NULL), "role", role);
        json_append_text(json_object_get(claw->report, "roles"), role);
    }
    return TRUE;
}

/* Names what is left, each part that was never touched by its outermost key. */
static void list_unused(Claw *claw, json_t *left, const json_t *original, const char *path)
{
    const char *key;
    json_t *value;
    json_object_foreach (left, key, value) {
        g_autofree char *inner = g_strconcat(path, *path ? "." : "", key, NULL);
        if (json_is_object(value) &&
            (!json_equal(value, json_object_get(original, key)) || !json_object_size(value) ||
             g_regex_match_simple("^(agents|agents\\.\\w+|tools)$", inner, 0, 0)))
            list_unused(claw, value, json_object_get(original, key), inner);
        else if (!g_regex_match_simple("^(\\$schema|meta|wizard|models\\.mode)$", inner, 0, 0))
            import_say(claw->report, NOT_IMPORTED, "%s", inner);
    }
}

static const json_t *table_named(json_t *tables, const char *name)
{
    const char *key;
    json_t *table;
    json_object_foreach (tables, key, table)
        if (role_names_equal(key, name))
            return table;
    return NULL;
}

static void leave_present(Claw *claw, json_t *tables, json_t *present, const char *group)
{
    const char *name;
    json_t *table;
    void *next;
    json_object_foreach_safe (tables, next, name, table) {
        const json_t *own = table_named(present, name);
        if (!*group && g_regex_match_simple("^(role|model|alias|mcp)$", name, 0, 0)) {
            leave_present(claw, table, (json_t *)own, name);
            own = json_object_size(table) ? NULL : table;
        }
        if (own && !json_equal(own, table))
            import_say(claw->report, NOT_IMPORTED, _("[%s%s%s], which config.toml already has."), group,
                       *group ? "." : "", name);
        if (own)
            json_object_del(tables, name);
    }
}

/* The text to add, owned by the caller, once the whole has been seen to load. */
static char *checked_addition(Claw *claw, const char *path, GError **error)
{
    g_autofree char *text = typed_file(path, error);
    g_autofree char *team = text ? team_template(claw->config, NULL, LANGUAGE_EN, NULL) : NULL;
    if (!text)
        return NULL;
    int line;
    g_autofree char *problem = NULL;
    g_autoptr(json_t) present = toml_parse(text, NULL, &line, &problem);
    g_autoptr(json_t) masked = secrets_mask(claw->tables);
    leave_present(claw, masked, present, "");
    g_autofree char *tables = toml_format(masked);
    g_autofree char *addition = json_object_size(masked)
                                    ? g_strdup_printf("\n# Imported from OpenClaw.\n\n%s\n", tables)
                                    : g_strdup("");
    g_autofree char *whole = g_strconcat(text, addition, NULL);
    g_autoptr(Config) config = config_parse(claw->config->workspace, whole, team ? team : "",
                                            (const char *const *)claw->config->tools, error);
    if (!config)
        g_prefix_error(error, "%s ", _("Nothing was imported, because the result would not load."));
    return config && typed_fits(whole, path, error) ? g_steal_pointer(&addition) : NULL;
}

static gboolean write_all(Claw *claw, gboolean replaces, GError **error)
{
    g_autoptr(json_t) masked = json_array();
    parcel_mask(claw->parcel, claw_note_keys, masked);
    json_each (file, masked)
        import_say(claw->report, NOTES, _("A key was left out of %s."), json_string_value(file));
    g_autofree char *path = g_build_filename(claw->config->workspace, "config.toml", NULL);
    g_autofree char *addition = checked_addition(claw, path, error);
    json_t *files = json_object_get(claw->report, "files");
    if (!addition || !parcel_unpack(claw->parcel, claw->config->workspace, replaces, files, error))
        return FALSE;
    json_append_text(files, *addition ? "config.toml" : NULL);
    g_auto(Fd) fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    return (fd >= 0 && files_write_all(fd, addition, strlen(addition))) || fail_errno(error, path);
}

json_t *import_openclaw(const Config *config, const char *path, gboolean replaces, GError **error)
{
    g_autofree char *given = g_canonicalize_filename(path, NULL);
    g_autofree char *file =
        g_build_filename(given, g_file_test(given, G_FILE_TEST_IS_DIR) ? "openclaw.json" : NULL, NULL);
    g_auto(Claw) claw = {config,
                         g_path_get_dirname(file),
                         .tables = json_object(),
                         .skills = json_object(),
                         .report = import_report_new(),
                         .parcel = parcel_new()};
    if (!claw_read(&claw, file, error))
        return NULL;
    claw_add_aliases(&claw);
    claw_add_servers(&claw);
    claw_add_workspace_deny(&claw);
    add_limits(&claw);
    if (!add_agents(&claw, error))
        return NULL;
    list_unused(&claw, claw.source, claw.original, "");
    return write_all(&claw, replaces, error) ? secrets_mask(claw.report) : NULL;
}
