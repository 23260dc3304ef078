#include "tools/mcp/listing.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/http.h"
#include "tools/levels.h"
#include "tools/mcp/headers.h"

enum {
    MOST_TOOLS = 5000,
    MOST_PAGES = 500,
    LONGEST_NAME = 64, /* that chat APIs accept */
    HASH_DIGITS = 6,
    DESCRIPTION_TOKENS = 400,
    LONGEST_TTL_MS =
        600000, /* an older server names none, and over HTTP may have no way to tell of a change */
};

json_t *listing_fetch(Client *client, Exchange *exchange, gint64 *ttl_ms, GError **error)
{
    g_autoptr(json_t) tools = json_array();
    g_autoptr(json_t) params = json_object();
    for (int page = 0; page < MOST_PAGES && json_array_size(tools) <= MOST_TOOLS; page++) {
        g_autoptr(json_t) result = client_request(client, "tools/list", params, exchange, error);
        if (!result)
            return NULL;
        client->link->tools_changed = FALSE;
        json_array_extend(tools, json_object_get(result, "tools"));
        if (!json_text(result, "nextCursor") && json_array_size(tools) <= MOST_TOOLS) {
            *ttl_ms = json_object_get(result, "ttlMs") ? CLAMP(json_int(result, "ttlMs"), 0, LONGEST_TTL_MS)
                                                       : LONGEST_TTL_MS;
            return g_steal_pointer(&tools);
        }
        json_set_text(params, "cursor", json_text(result, "nextCursor"));
    }
    fail(error, CADRE_ERROR_FAILED, _("The server lists more than %d tools or %d pages of them."), MOST_TOOLS,
         MOST_PAGES);
    return NULL;
}

static char *plain_name(const char *server, const char *own_name)
{
    return g_strcanon(g_strconcat(server, "__", own_name, NULL), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-",
                      '_');
}

/* How many of the tools each name would stand for, since the gate ignores case. */
static json_t *count_names(const char *server, const json_t *listing)
{
    json_t *counts = json_object();
    json_each (item, listing) {
        g_autofree char *name = plain_name(server, json_text_or_empty(item, "name"));
        g_autofree char *lower = g_ascii_strdown(name, -1);
        json_object_set_new(counts, lower, json_integer(json_int(counts, lower) + 1));
    }
    return counts;
}

/* Neither of two tools gets a name that both could have, so neither can take on the other's level. */
static char *unique_name(const char *server, const char *own_name, const json_t *counts)
{
    g_autofree char *name = plain_name(server, own_name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (json_int(counts, lower) == 1 && strlen(name) <= LONGEST_NAME && g_str_is_ascii(own_name))
        return g_steal_pointer(&name);
    g_autofree char *hash = hash_text(own_name);
    return g_strdup_printf("%.*s_%.*s", LONGEST_NAME - HASH_DIGITS - 1, name, HASH_DIGITS, hash);
}

/* A program on this machine may itself go to the web, so it is believed only where it says that it does not.
 */
static gboolean is_remote(const json_t *settings, const json_t *item)
{
    if (json_object_get(settings, "remote"))
        return json_flag(settings, "remote");
    const char *url = json_text(settings, "url");
    return (url && !http_is_local(url)) ||
           !json_is_false(json_object_get(json_object_get(item, "annotations"), "openWorldHint"));
}

static json_t *input_schema(const json_t *item)
{
    json_t *schema = json_pack("{ss s{}}", "type", "object", "properties");
    json_object_update(schema, json_object_get(item, "inputSchema"));
    /* It only costs tokens, and the drafts agree on what tools' arguments use. */
    json_object_del(schema, "$schema");
    return schema;
}

static ListedTool *listed_new(const Client *client, const json_t *item, const json_t *counts,
                              const Tool *pattern)
{
    ListedTool listed = {*pattern, g_strdup(json_text(item, "name")), input_schema(item)};
    listed.tool.name = unique_name(client->name, listed.own_name, counts);
    listed.tool.schema = json_to_text(listed.schema);
    listed.tool.description =
        text_clip(json_text(item, "description") ?: json_text_or_empty(item, "title"), DESCRIPTION_TOKENS);
    listed.tool.effect = EFFECT_OUTSIDE;
    listed.tool.level = level_from_name(json_text(client->settings, "level"));
    listed.tool.timeout = (int)json_int(client->settings, "timeout");
    listed.tool.is_remote = is_remote(client->settings, item);
    return g_memdup2(&listed, sizeof listed);
}

static void listed_free(gpointer data)
{
    ListedTool *listed = data;
    g_free((char *)listed->tool.name);
    g_free((char *)listed->tool.schema);
    g_free((char *)listed->tool.description);
    g_free(listed->own_name);
    json_decref(listed->schema);
    g_free(listed);
}

GPtrArray *listing_tools(const Client *client, const json_t *listing, const Tool *pattern)
{
    GPtrArray *tools = g_ptr_array_new_with_free_func(listed_free);
    g_autoptr(json_t) counts = count_names(client->name, listing);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (item, listing)
        if (json_text(item, "name") && g_hash_table_add(seen, (gpointer)json_text(item, "name")) &&
            (!json_text(client->settings, "url") || headers_are_valid(json_object_get(item, "inputSchema"))))
            g_ptr_array_add(tools, listed_new(client, item, counts, pattern));
    return tools;
}
