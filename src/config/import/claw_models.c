/* OpenClaw's providers, models, aliases and fallbacks. Its fallbacks belong to an agent and Cadre's to a
 * model, so an agent that has any gets a [model] table of its own. */
#include "config/import/claw.h"

#include "base/http.h"

/* Those that OpenClaw knows without being told. */
static const struct {
    const char *name, *url, *variable;
} known[] = {
    {"openai", "https://api.openai.com/v1", "OPENAI_API_KEY"},
    {"anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"},
    {"deepseek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"},
    {"minimax", "https://api.minimax.io/v1", "MINIMAX_API_KEY"},
    {"moonshot", "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"},
    {"openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
    {"ollama", "http://127.0.0.1:11434", NULL},
    {"lmstudio", "http://127.0.0.1:1234/v1", NULL},
    {"vllm", "http://127.0.0.1:8000/v1", NULL},
};

static const char *const apis[][2] = {
    {"", NULL},
    {"openai-completions", NULL},
    {"openai-responses", NULL},
    {"anthropic-messages", "anthropic"},
    {"ollama", "ollama"},
};

static gboolean set_api(json_t *table, const char *api)
{
    for (gsize i = 0; i < G_N_ELEMENTS(apis); i++) {
        if (g_str_equal(api, apis[i][0])) {
            json_set_text(table, "provider", apis[i][1]);
            return TRUE;
        }
    }
    return FALSE;
}

static void set_address(json_t *table, const char *name, const json_t *provider)
{
    g_autofree char *url = claw_plain_text(json_object_get(provider, "baseUrl"));
    json_set_text(table, "base_url",
                  url && g_regex_match_simple("^https?://[^ /][^ ]*$", url, 0, 0) ? url : NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        if (!g_str_equal(name, known[i].name))
            continue;
        json_set_text(table, "base_url", json_object_get(provider, "baseUrl") ? NULL : known[i].url);
        g_autofree char *usual = http_host(known[i].url);
        g_autofree char *host = http_host(json_text_or_empty(table, "base_url"));
        json_set_text(table, "api_key_env", g_strcmp0(host, usual) == 0 ? known[i].variable : NULL);
    }
}

static void set_number(json_t *table, const char *key, json_t *value, double least)
{
    if (json_is_number(value) && json_number_value(value) >= least)
        json_object_set(table, key, value);
}

static void set_details(json_t *table, const json_t *model)
{
    set_number(table, "context_length", json_object_get(model, "contextWindow"), 512);
    set_number(table, "context_length", json_object_get(model, "contextTokens"), 512);
    set_number(table, "max_tokens", json_object_get(model, "maxTokens"), 16);
    set_number(table, "input_price", claw_at(model, "cost.input"), 0);
    set_number(table, "output_price", claw_at(model, "cost.output"), 0);
    set_number(table, "cached_price", claw_at(model, "cost.cacheRead"), 0);
    if (json_has_text(json_object_get(model, "input"), "image"))
        json_object_set(table, "vision", json_true());
}

static json_t *table_for(Claw *claw, const char *name, const char *id)
{
    const json_t *provider = json_object_get(claw_at(claw->original, "models.providers"), name);
    g_autoptr(json_t) table = json_pack("{ss}", "model", id);
    set_address(table, name, provider);
    if (!*id || !json_text(table, "base_url") || !set_api(table, json_text_or_empty(provider, "api")))
        return NULL;
    g_autofree char *place = g_strdup_printf("models.providers.%s.apiKey", name);
    g_autofree char *own = g_strdup_printf("OPENCLAW_%s_KEY", name);
    const json_t *key = json_object_get(provider, "apiKey");
    g_autofree char *variable = key ? claw_key_variable(claw, key, own, place) : NULL;
    json_set_text(table, "api_key_env", variable);
    set_number(table, "first_token_timeout", json_object_get(provider, "timeoutSeconds"), 1);
    json_each (model, json_object_get(provider, "models"))
        if (json_text_is(model, "id", id))
            set_details(table, model);
    claw_use(json_object_get(claw_at(claw->source, "models.providers"), name),
             "baseUrl apiKey api timeoutSeconds models");
    return g_steal_pointer(&table);
}

static const char *without_alias(const Claw *claw, const char *given)
{
    const char *reference;
    json_t *settings;
    json_object_foreach (claw_at(claw->original, "agents.defaults.models"), reference, settings)
        if (json_text_is(settings, "alias", given))
            return reference;
    return given;
}

/* While the cloud is off, the workspace's own model does the work. */
static void end_locally(Claw *claw, json_t *table, json_t *fallbacks)
{
    const char *local = json_text(json_object_get(claw->config->settings, "team"), "model");
    if (!http_is_local(json_text(table, "base_url"))) {
        json_append_text(fallbacks, local ? local : ENGINE_MODEL);
        if (!claw->config->cloud_enabled)
            import_say(claw->report, NOTES,
                       _("Cloud models stay off until you set `enabled = true` under [cloud]. Until then "
                         "their last fallback, “%s”, does their work."),
                       local ? local : ENGINE_MODEL);
    }
    json_object_set(table, "fallbacks", json_array_size(fallbacks) ? fallbacks : NULL);
}

/* Its [model] table is named as OpenClaw names it. FALSE if Cadre cannot reach it. */
static gboolean add_reference(Claw *claw, const char *reference)
{
    g_auto(GStrv) parts = g_strsplit(reference, "/", 2);
    g_autoptr(json_t) table = parts[0] && parts[1] ? table_for(claw, parts[0], parts[1]) : NULL;
    if (!table) {
        import_say(claw->report, NOT_IMPORTED,
                   _("The model %s: its provider has no address without a key in it, or an API that Cadre "
                     "does not speak."),
                   reference);
        return FALSE;
    }
    g_autoptr(json_t) fallbacks = json_array();
    end_locally(claw, table, fallbacks);
    json_object_update(claw_table(claw, "model", reference), table);
    return TRUE;
}

void claw_add_aliases(Claw *claw)
{
    const char *name;
    json_t *settings;
    json_object_foreach (claw_at(claw->original, "models.providers"), name, settings) {
        json_each (model, json_object_get(settings, "models")) {
            g_autofree char *reference = g_strjoin("/", name, json_text_or_empty(model, "id"), NULL);
            add_reference(claw, reference);
        }
    }
    json_object_foreach (claw_at(claw->original, "agents.defaults.models"), name, settings) {
        const char *alias = json_text(settings, "alias");
        if (!add_reference(claw, name) || !alias || !*alias || strchr(alias, '/') ||
            g_str_equal(alias, ENGINE_MODEL))
            continue;
        json_set_text(claw_table(claw, "alias", alias), "model", name);
        claw_use(json_object_get(claw_at(claw->source, "agents.defaults.models"), name), "alias");
    }
}

/* An agent with a model of its own has none of the default fallbacks. */
json_t *claw_chain(const Claw *claw, const Agent *agent)
{
    const json_t *model = claw_setting(claw, agent, "model");
    const json_t *usual = claw_at(claw->original, "agents.defaults.model");
    const json_t *chooser = json_is_string(model) || json_text(model, "primary") ? model : usual;
    const char *primary =
        json_is_string(chooser) ? json_string_value(chooser) : json_text(chooser, "primary");
    json_t *chain = json_array();
    json_append_text(chain, primary ? without_alias(claw, primary) : NULL);
    json_each (fallback, json_object_get(model, "fallbacks"))
        if (json_is_string(fallback) &&
            !json_has_text(chain, without_alias(claw, json_string_value(fallback))))
            json_append_text(chain, without_alias(claw, json_string_value(fallback)));
    return chain;
}

void claw_add_model(Claw *claw, const Agent *agent)
{
    g_autoptr(json_t) chain = claw_chain(claw, agent);
    g_autoptr(json_t) names = json_array();
    json_each (reference, chain)
        if (add_reference(claw, json_string_value(reference)))
            json_array_append(names, reference);
    claw_use(agent->unused, "model");
    claw_use(claw->source, "agents.defaults.model");
    g_autofree char *first = g_strdup(json_string_value(json_array_get(names, 0)));
    json_set_text(agent->table, "model", first);
    if (json_array_size(names) < 2)
        return;
    g_autofree char *own = g_strdup_printf("%s for %s", first, agent->role);
    json_t *table = claw_table(claw, "model", own);
    json_object_update(table, claw_table(claw, "model", first));
    json_array_remove(names, 0);
    end_locally(claw, table, names);
    json_set_text(agent->table, "model", own);
}
