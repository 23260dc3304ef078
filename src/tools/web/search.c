/* web_search: the first results from the user's SearXNG, or from Brave's API. */
#include "tools/outside.h"
#include "tools/web/page.h"
#include "tools/web/reach.h"

enum {
    MOST_RESULTS = 8,
    SNIPPET_TOKENS = 80,
};

typedef struct {
    const char *name;
    const char *url;     /* unless search_url gives one */
    const char *path;    /* up to the query */
    const char *key;     /* the key's name, unless search_key_env gives one */
    const char *header;  /* that carries it */
    const char *section; /* of the reply, that holds "results" */
    const char *snippet;
    const char *advice; /* when it refuses */
} Engine;

static const Engine engines[] = {
    {"searxng", NULL, "/search?format=json&q=", NULL, "Authorization: Bearer ", NULL, "content",
     N_("SearXNG answered HTTP %ld. Check search_url, and add json to search.formats in its settings.yml.")},
    {"brave", "https://api.search.brave.com", "/res/v1/web/search?q=", "BRAVE_API_KEY",
     "X-Subscription-Token: ", "web", "description",
     N_("Brave answered HTTP %ld. Check the key and its plan's limits.")},
};

static const Engine *engine_of(const Desk *desk)
{
    for (gsize i = 0; i < G_N_ELEMENTS(engines); i++)
        if (json_text_is(outside_settings(desk, "web"), "search", engines[i].name))
            return &engines[i];
    return NULL;
}

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return engine_of(desk) != NULL;
}

static char *query_url(const Engine *engine, const json_t *settings, const char *query)
{
    g_autoptr(GRegex) ending = g_regex_new("(/res/v1/web)?(/search)?/*$", 0, 0, NULL);
    g_autofree char *base =
        g_regex_replace_literal(ending, json_text(settings, "search_url") ?: engine->url, -1, 0, "", 0, NULL);
    g_autofree char *escaped = g_uri_escape_string(query, NULL, FALSE);
    return g_strconcat(base, engine->path, escaped, NULL);
}

static json_t *ask(const ToolCall *call, const Engine *engine, GError **error)
{
    const json_t *settings = outside_settings(call->desk, "web");
    const char *key_name = json_text(settings, "search_key_env") ?: engine->key;
    g_autofree char *key = key_name ? outside_key(call->desk->config, key_name, error) : NULL;
    g_autofree char *header = key ? g_strconcat(engine->header, key, NULL) : NULL;
    g_autofree char *url = query_url(engine, settings, json_text(call->arguments, "query"));
    g_auto(HttpResponse) response = {0};
    if ((key_name && !key) ||
        !reach_get(call, url, (const char *[]){"Accept: application/json", header, NULL}, TRUE, &response,
                   error))
        return NULL;
    json_t *reply = http_status_is_success(response.status) ? json_loads(response.body->str, 0, NULL) : NULL;
    if (!reply)
        fail(error, CADRE_ERROR_FAILED, _(engine->advice), response.status);
    return reply;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Engine *engine = engine_of(call->desk);
    g_autoptr(json_t) reply = ask(call, engine, error);
    if (!reply)
        return TOOL_FAILED;
    const json_t *results =
        json_object_get(engine->section ? json_object_get(reply, engine->section) : reply, "results");
    json_each (result, results) {
        g_autofree char *title = page_strip_tags(json_text_or_empty(result, "title"));
        g_autofree char *whole = page_strip_tags(json_text_or_empty(result, engine->snippet));
        g_autofree char *snippet = text_clip(whole, SNIPPET_TOKENS);
        g_autofree char *entry = g_strdup_printf("%zu. %s\n%s\n%s\n", result_index + 1, title,
                                                 json_text_or_empty(result, "url"), snippet);
        if (result_index == MOST_RESULTS || !page_add_line(call, entry))
            break;
    }
    call->empty = json_array_size(results) == 0;
    if (call->empty)
        phrase_append(call->text, call->desk->language, "outside.no_results", NULL);
    return TOOL_DONE;
}

const Tool web_search_tool = {
    .name = "web_search",
    .schema = ARGUMENTS("\"query\":{\"type\":\"string\",\"minLength\":1}", "\"query\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = is_available,
    .level = LEVEL_READ,
    .is_remote = TRUE,
};
