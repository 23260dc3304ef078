#include "config/config.h"

#include "config/keys.h"
#include "config/roles.h"
#include "config/settings.h"
#include "config/team.h"

static Setting setting_from(const json_t *table, const char *key)
{
    if (!json_object_get(table, key))
        return SETTING_AUTO;
    return json_flag(table, key) ? SETTING_ON : SETTING_OFF;
}

char *config_path(const char *workspace, const char *path)
{
    if (path && (g_str_equal(path, "~") || g_str_has_prefix(path, "~/")))
        return g_build_filename(g_get_home_dir(), path + 1, NULL);
    return path ? g_canonicalize_filename(path, workspace) : NULL;
}

static EngineConfig engine_from(const json_t *table, const char *workspace)
{
    return (EngineConfig){
        .model_path = config_path(workspace, json_text(table, "model_path")),
        .server_path = config_path(workspace, json_text(table, "server_path")),
        .context_length = setting_int(table, "context_length", 8192),
        .gpu_layers = setting_int(table, "gpu_layers", -1),
        .threads = setting_int(table, "threads", 0),
        .small = setting_from(table, "small"),
    };
}

static SandboxConfig sandbox_from(const json_t *table)
{
    return (SandboxConfig){
        .timeout = setting_int(table, "timeout", 60),
        .memory_mb = setting_int(table, "memory_mb", 2048),
        .output_mb = setting_int(table, "output_mb", 256),
    };
}

static void model_free(gpointer data)
{
    ModelConfig *model = data;
    g_free(model->name);
    g_free(model->base_url);
    g_free(model->model);
    g_free(model->api_key);
    g_strfreev(model->fallbacks);
    json_decref(model->settings);
    g_free(model);
}

static GPtrArray *models_from(json_t *tables, const json_t *keys)
{
    GPtrArray *models = g_ptr_array_new_with_free_func(model_free);
    const char *name;
    json_t *table;
    json_object_foreach (tables, name, table) {
        ModelConfig model = {
            .name = g_strdup(name),
            .base_url = g_strdup(json_text(table, "base_url")),
            .model = g_strdup(json_text(table, "model")),
            .api_key = keys_find(keys, json_text(table, "api_key_env")),
            .fallbacks = json_to_strv(json_object_get(table, "fallbacks")),
            .cloud = setting_from(table, "cloud"),
            .context_length = setting_int(table, "context_length", 0),
            .small = setting_from(table, "small"),
            .settings = json_incref(table),
        };
        g_ptr_array_add(models, g_memdup2(&model, sizeof model));
    }
    return models;
}

static Config *config_from(const char *workspace, const char *const *tools, json_t *settings, json_t *keys)
{
    keys_find_all(keys, settings);
    const json_t *team = json_object_get(settings, "team");
    const char *default_role = json_text(team, "default_role");
    json_t *reading = json_object_get(settings, "reading");
    Config config = {
        .workspace = g_strdup(workspace),
        .engine = engine_from(json_object_get(settings, "engine"), workspace),
        .sandbox = sandbox_from(json_object_get(settings, "sandbox")),
        .models = models_from(json_object_get(settings, "model"), keys),
        .default_role = g_strdup(default_role ? default_role : built_in_roles[0]),
        .task_timeout = setting_int(team, "task_timeout", 0),
        .parallel_tasks = setting_int(team, "parallel_tasks", 0),
        .reading_time = setting_int(team, "reading_time", 360),
        .review_rounds = setting_int(team, "review_rounds", 2),
        .confirm_delivery = json_flag(team, "confirm_delivery"),
        .cloud_enabled = json_flag(json_object_get(settings, "cloud"), "enabled"),
        .reading = reading ? json_incref(reading) : json_object(),
        .tools = g_strdupv((GStrv)tools),
        .keys = json_incref(keys),
        .settings = json_incref(settings),
    };
    return g_memdup2(&config, sizeof config);
}

static gboolean add_roles(Config *config, const Origin *origin, const char *team, GError **error)
{
    g_autofree char *path = g_build_filename(config->workspace, TEAM_FILE, NULL);
    if (!text_is_blank(team) && !(config->team = team_parse(config, team, path, error)))
        return FALSE;
    config->roles = roles_from_config(config);
    return roles_check(config, origin, error);
}

Config *config_parse(const char *workspace, const char *text, const char *team, const char *const *tools,
                     GError **error)
{
    g_autofree char *path = g_build_filename(workspace, "config.toml", NULL);
    g_autoptr(json_t) lines = json_object();
    Origin origin = {path, lines};
    g_autoptr(json_t) members = team_role_names(team);
    g_autoptr(json_t) settings = settings_load(&origin, text, tools, members, error);
    g_autoptr(json_t) keys = settings ? keys_load(workspace, error) : NULL;
    g_autoptr(Config) config = keys ? config_from(workspace, tools, settings, keys) : NULL;
    return config && add_roles(config, &origin, team, error) ? g_steal_pointer(&config) : NULL;
}

static char *text_of(const char *workspace, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(workspace, name, NULL);
    return typed_file(path, error);
}

Config *config_load(const char *workspace, const char *const *tools, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(workspace, NULL);
    g_autofree char *text = text_of(folder, "config.toml", error);
    g_autofree char *team = text ? text_of(folder, TEAM_FILE, error) : NULL;
    return team ? config_parse(folder, text, team, tools, error) : NULL;
}

void config_free(Config *config)
{
    if (!config)
        return;
    g_free(config->workspace);
    g_free(config->engine.model_path);
    g_free(config->engine.server_path);
    g_ptr_array_unref(config->models);
    g_clear_pointer(&config->roles, g_ptr_array_unref);
    team_free(config->team);
    g_free(config->default_role);
    json_decref(config->reading);
    g_strfreev(config->tools);
    json_decref(config->keys);
    json_decref(config->settings);
    g_free(config);
}

char *config_key(const Config *config, const char *name)
{
    return keys_find(config->keys, name);
}
