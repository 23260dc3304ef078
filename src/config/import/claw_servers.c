/* OpenClaw's MCP servers. Any value that is not plainly harmless is passed by name, as a key. */
#include "config/import/claw.h"

static gboolean set_plain(json_t *table, const char *key, const json_t *value)
{
    g_autofree char *text = claw_plain_text(value);
    json_set_text(table, key, text);
    return text || !value;
}

static gboolean set_command(json_t *table, const json_t *server)
{
    json_t *arguments = json_array();
    json_object_set_new(table, "args", arguments);
    json_each (argument, json_object_get(server, "args")) {
        g_autofree char *text = claw_plain_text(argument);
        if (!text)
            return FALSE;
        json_append_text(arguments, text);
    }
    return set_plain(table, "command", json_object_get(server, "command")) &&
           set_plain(table, "cwd", json_object_get(server, "cwd"));
}

static json_t *under(json_t *table, const char *key, const char *format)
{
    json_object_update_missing_new(table, json_pack(format, key));
    return json_object_get(table, key);
}

static void add_variable(Claw *claw, json_t *table, const char *server, const char *name, const json_t *value)
{
    g_autofree char *text = json_is_string(value) ? claw_plain_text(value) : json_to_text(value);
    if (text && !claw_names_key(name) &&
        g_regex_match_simple("^(\\d{1,5}|true|false|debug|info|warn|error|production|(~?/|https?://)\\S*)$",
                             text, 0, 0)) {
        json_set_text(under(table, "env", "{s{}}"), name, text);
        return;
    }
    json_append_text(under(table, "keys_env", "{s[]}"), name);
    g_autofree char *itself = g_strdup_printf("${%s}", name);
    if (g_strcmp0(json_string_value(value), itself) != 0)
        import_say(claw->report, NOT_IMPORTED,
                   _("mcp.servers.%s.env.%s may be a key. Give it under that name, in the environment or in "
                     "private/keys."),
                   server, name);
}

static void add_header(Claw *claw, json_t *table, const char *server, const char *name, const json_t *value)
{
    g_autofree char *place = g_strdup_printf("mcp.servers.%s.headers.%s", server, name);
    g_autofree char *own = g_strdup_printf("MCP_%s_%s", server, name);
    g_autofree char *variable = claw_key_variable(claw, value, own, place);
    if (g_ascii_strcasecmp(name, "Authorization") == 0 && json_is_string(value) &&
        g_str_has_prefix(json_string_value(value), "Bearer "))
        json_set_text(table, "token_env", variable);
    else
        json_set_text(under(table, "headers_env", "{s{}}"), name, variable);
}

static json_t *table_for(Claw *claw, const char *name, const json_t *server)
{
    g_autoptr(json_t) table = json_object();
    gboolean is_reached =
        json_text(server, "command")
            ? set_command(table, server)
            : json_text(server, "url") && set_plain(table, "url", json_object_get(server, "url"));
    if (!is_reached || !g_regex_match_simple("^[A-Za-z0-9]([A-Za-z0-9-]|_(?!_|$)){0,31}$", name, 0, 0))
        return NULL;
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(server, "env"), key, value)
        add_variable(claw, table, name, key, value);
    json_object_foreach (json_object_get(server, "headers"), key, value)
        add_header(claw, table, name, key, value);
    if (json_is_false(json_object_get(server, "enabled")) || json_flag(server, "disabled"))
        json_object_set(table, "enabled", json_false());
    if (json_text_is(server, "transport", "sse"))
        import_say(claw->report, NOTES,
                   _("The MCP server %s is set up for SSE. Cadre needs its Streamable HTTP address."), name);
    return g_steal_pointer(&table);
}

void claw_add_servers(Claw *claw)
{
    json_t *unused = claw_at(claw->source, "mcp.servers");
    const char *name;
    json_t *server;
    json_object_foreach (claw_at(claw->original, "mcp.servers"), name, server) {
        g_autoptr(json_t) table = table_for(claw, name, server);
        if (table) {
            json_object_update(claw_table(claw, "mcp", name), table);
            claw_use(json_object_get(unused, name),
                     "command args cwd url env headers enabled disabled transport toolFilter");
        } else {
            import_say(claw->report, NOT_IMPORTED,
                       _("mcp.servers.%s: its command or address may hold a key or needs a variable that is "
                         "not set, or its name cannot be used. Add it by hand."),
                       name);
            json_object_del(unused, name);
        }
    }
}
