#include "model/describe.h"

#define EMBEDDING_NAME "embed|bge|bert|minilm|rerank"

gboolean describe_may_chat(const char *name)
{
    return name && !g_regex_match_simple(EMBEDDING_NAME, name, G_REGEX_CASELESS, 0);
}

/* The wanted entry; or, with none wanted, the first that chats on this machine, and failing that the first.
 */
static const json_t *find_entry(const json_t *entries, const char *key, const char *wanted)
{
    g_autofree char *tagged = wanted ? g_strconcat(wanted, ":latest", NULL) : NULL;
    json_each (entry, entries) {
        const char *name = json_text_or_empty(entry, key);
        if (wanted ? !g_ascii_strcasecmp(name, wanted) || !g_ascii_strcasecmp(name, tagged)
                   : describe_may_chat(name) && !*json_text_or_empty(entry, "remote_host"))
            return entry;
    }
    return wanted ? NULL : json_array_get(entries, 0);
}

static gint64 first_number(const json_t *entry, const char *const *paths)
{
    for (; *paths; paths++)
        if (json_integer_value(json_at(entry, *paths)) > 0)
            return json_integer_value(json_at(entry, *paths));
    return 0;
}

static Description describe_entry(const json_t *entry)
{
    const char *const windows[] = {"meta/n_ctx",     "max_model_len",    "context_length",
                                   "context_window", "max_input_tokens", NULL};
    return (Description){
        .model = json_text(entry, "id"),
        .window = first_number(entry, windows),
        .parameters = json_number_value(json_at(entry, "meta/n_params")),
        .vision = json_flag(entry, "supports_image_in") ||
                  json_has_text(json_at(entry, "architecture/input_modalities"), "image"),
    };
}

static Description describe_listed(Prober *prober, const Provider *provider)
{
    const json_t *listing = prober->ask(prober, provider->probe, NULL);
    Description found = describe_entry(find_entry(json_at(listing, "data"), "id", prober->wanted));
    found.vision |= provider->vision;
    return found;
}

/* llama-server has one model, and answers to any name. */
static Description describe_llama(Prober *prober, const Provider *provider)
{
    const json_t *props = prober->ask(prober, provider->probe, NULL);
    const json_t *entries = json_at(prober->ask(prober, "models", NULL), "data");
    const json_t *entry = find_entry(entries, "id", prober->wanted);
    Description found = describe_entry(entry ? entry : json_array_get(entries, 0));
    gint64 window = json_integer_value(json_at(props, "default_generation_settings/n_ctx"));
    g_autofree char *markers =
        g_strconcat(json_text_or_empty(props, "chat_template"), json_text_or_empty(props, "bos_token"),
                    json_text_or_empty(props, "eos_token"), NULL);
    found.window = window > 0 ? window : found.window;
    found.markers = g_intern_string(markers);
    found.slots = window > 0 ? (guint)CLAMP(json_int(props, "total_slots"), 1, G_MAXINT) : 0;
    found.vision = json_is_true(json_at(props, "modalities/vision"));
    /* Others imitate /props, but only llama.cpp, which names its build, takes a grammar. */
    found.takes_grammar = json_text(props, "build_info") != NULL;
    if (json_is_false(json_at(props, "chat_template_caps/supports_tools")) ||
        json_is_false(json_at(props, "chat_template_caps/supports_tool_calls")))
        found.quirks = QUIRK_NO_TOOLS;
    return found;
}

/* From text such as "7.6B" or "135M". */
static double read_size(const char *text)
{
    char *unit = NULL;
    double number = g_ascii_strtod(text ? text : "", &unit);
    return number * (*unit == 'B' ? 1e9 : *unit == 'M' ? 1e6 : 0);
}

static void read_shown(Description *found, const json_t *shown)
{
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(shown, "model_info"), key, value)
        if (!found->window && g_regex_match_simple("^[^.]+\\.context_length$", key, 0, 0))
            found->window = json_integer_value(value);
    const char *own = strstr(json_text_or_empty(shown, "parameters"), "num_ctx");
    found->loaded = own ? g_ascii_strtoll(own + strlen("num_ctx"), NULL, 10) : 0;
    const json_t *abilities = json_object_get(shown, "capabilities");
    found->vision = json_has_text(abilities, "vision");
    found->quirks = abilities && !json_has_text(abilities, "tools") ? QUIRK_NO_TOOLS : 0;
    found->markers = json_text(shown, "template");
    found->is_relayed = *json_text_or_empty(shown, "remote_host") != '\0';
}

static Description describe_ollama(Prober *prober, const Provider *provider)
{
    const json_t *tags = json_at(prober->ask(prober, provider->probe, NULL), "models");
    const json_t *entry = find_entry(tags, "name", prober->wanted);
    Description found = {
        .model = entry ? json_text(entry, "name") : prober->wanted,
        .parameters = read_size(json_string_value(json_at(entry, "details/parameter_size"))),
        .is_relayed = *json_text_or_empty(entry, "remote_host") != '\0',
    };
    if (!found.model || found.is_relayed)
        return found;
    g_autoptr(json_t) which = json_pack("{ss}", "model", found.model);
    read_shown(&found, prober->ask(prober, "/api/show", which));
    const json_t *running =
        find_entry(json_at(prober->ask(prober, "/api/ps", NULL), "models"), "name", found.model);
    found.loaded = MAX(found.loaded, json_int(running, "context_length"));
    return found;
}

static const json_t *find_loaded(const json_t *entries, const char *wanted, const json_t **instance)
{
    json_each (entry, entries) {
        *instance = find_entry(json_object_get(entry, "loaded_instances"), "id", wanted);
        if (*instance && (wanted || json_text_is(entry, "type", "llm")))
            return entry;
    }
    const json_t *entry = find_entry(entries, "key", wanted);
    *instance = json_at(entry, "loaded_instances/0");
    return entry;
}

static Description describe_lm_studio(Prober *prober, const Provider *provider)
{
    const json_t *instance = NULL;
    const json_t *entry =
        find_loaded(json_at(prober->ask(prober, provider->probe, NULL), "models"), prober->wanted, &instance);
    return (Description){
        .model = json_text(entry, "key"),
        .window = json_integer_value(json_at(instance, "config/context_length")),
        .parameters = read_size(json_text(entry, "params_string")),
        .vision = json_is_true(json_at(entry, "capabilities/vision")),
        .is_provisional = !instance,
    };
}

Description describe_model(Prober *prober, const Provider *provider)
{
    static Description (*const readers[])(Prober *, const Provider *) = {
        [FAMILY_LISTING] = describe_listed,
        [FAMILY_LLAMA] = describe_llama,
        [FAMILY_OLLAMA] = describe_ollama,
        [FAMILY_LM_STUDIO] = describe_lm_studio,
    };
    return readers[provider->family](prober, provider);
}
