#include "model/discover.h"

#include "model/describe.h"
#include "model/facts.h"

#define USUAL_PLACES "http://127.0.0.1:11434 http://127.0.0.1:1234/v1"

enum {
    PATIENCE_SECONDS = 3
};

/* With the default settings the cloud is off, so no other place is ever contacted. */
static json_t *look_at(const char *url)
{
    static const Config defaults = {0};
    g_autoptr(json_t) limits =
        json_pack("{si si}", "connect_timeout", PATIENCE_SECONDS, "first_token_timeout", PATIENCE_SECONDS);
    ModelConfig settings = {.name = "", .settings = limits};
    g_autoptr(Server) server = server_new(&defaults, &settings, url);
    ServerFacts facts;
    if (!facts_of(server, &(Route){0}, &facts, NULL) || !*facts.model || !describe_may_chat(facts.model))
        return NULL;
    return json_pack("{ss ss ss}", "provider", facts.provider->name, "base_url", url, "model", facts.model);
}

json_t *discover_servers(void)
{
    const char *places = g_getenv("CADRE_LOCAL_SERVERS");
    g_auto(GStrv) urls = g_strsplit(places ? places : USUAL_PLACES, " ", -1);
    json_t *found = json_array();
    for (char **url = urls; *url; url++)
        if (strstr(*url, "://") && g_str_is_ascii(*url))
            json_array_append_new(found, look_at(*url));
    return found;
}
