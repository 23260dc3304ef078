#include "board/setup/choice.h"

#include "config/amend.h"
#include "model/gguf.h"
#include "model/installed.h"

static const char *model_in_use(const Config *config)
{
    const Role *role = config_role(config, config->default_role, NULL);
    return role ? role->model : ENGINE_MODEL;
}

char *choice_name(const Config *config)
{
    const char *name = model_in_use(config);
    for (guint i = 0; i < config->models->len; i++) {
        const ModelConfig *model = config->models->pdata[i];
        if (g_str_equal(model->name, name))
            return g_strdup(model->model ?: name);
    }
    if (!g_str_equal(name, ENGINE_MODEL))
        return g_strdup(name);
    g_autofree char *path = installed_model(config, NULL);
    return path ? g_filename_display_basename(path) : NULL;
}

gboolean choice_is_made(const Config *config)
{
    g_autofree char *name = choice_name(config);
    return name != NULL;
}

gboolean choice_of_file(const Config *config, const char *path, GError **error)
{
    g_autofree char *absolute = config_path(config->workspace, path);
    g_autoptr(json_t) changes =
        json_pack("{s{ss} s{ss}}", "engine", "model_path", path, "team", "model", ENGINE_MODEL);
    GgufFacts facts;
    return gguf_inspect(absolute, &facts, error) && config_amend(config, changes, error);
}

/* The provider's name, unless the user has given that to some other model. */
static char *name_for(const Config *config, const json_t *server)
{
    GString *name = g_string_new(json_text(server, "provider"));
    const json_t *tables = json_object_get(config->settings, "model");
    for (const json_t *table; (table = json_object_get(tables, name->str)); g_string_append(name, "_local"))
        if (json_text_is(table, "base_url", json_text(server, "base_url")) &&
            json_text_is(table, "model", json_text(server, "model")))
            break;
    return g_string_free(name, FALSE);
}

gboolean choice_of_server(const Config *config, const json_t *server, GError **error)
{
    g_autofree char *name = name_for(config, server);
    g_autofree char *table = g_strconcat("model.", name, NULL);
    g_autoptr(json_t) changes = json_pack("{s{ss} s{ss ss}}", "team", "model", name, table, "base_url",
                                          json_text(server, "base_url"), "model", json_text(server, "model"));
    return config_amend(config, changes, error);
}
