/* The workspace's team, the teams that it could use, and their files. */
#include "base/text.h"
#include "board/team/documents.h"
#include "board/team/roster.h"
#include "server/route.h"

static Language language_of(const Exchange *exchange)
{
    const char *accepted = exchange_header(exchange, MHD_HTTP_HEADER_ACCEPT_LANGUAGE) ?: "";
    return g_str_has_prefix(accepted, "zh") ? LANGUAGE_ZH : LANGUAGE_EN;
}

static json_t *show(Exchange *exchange, GError **error)
{
    const Config *config = exchange->config;
    json_t *roles = roster_roles(config, NULL, error);
    return roles ? json_pack("{ss so so}", "default_role", config->default_role, "roles", roles, "members",
                             config->team ? roster_members(config->team) : json_array())
                 : NULL;
}

static json_t *read_file(Exchange *exchange, GError **error)
{
    return team_document(exchange->config, json_text(exchange->query, "path"), language_of(exchange), error);
}

static json_t *check(Exchange *exchange, GError **error)
{
    return team_document_check(exchange->config, json_text(exchange->body, "path"),
                               json_text(exchange->body, "text"), error);
}

static void announce(const Exchange *exchange)
{
    site_publish(exchange->site, SCOPE_TEAM, json_pack("{ss}", "type", "team"));
}

static json_t *save(Exchange *exchange, GError **error)
{
    const char *path = json_text(exchange->query, "path");
    g_autoptr(json_t) document =
        team_document_save(exchange->config, path, exchange->body, language_of(exchange), error);
    if (!document || (g_str_equal(path, TEAM_FILE) && !site_reload(exchange->site, error)))
        return NULL;
    announce(exchange);
    return g_steal_pointer(&document);
}

static json_t *list(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_pack("{sb so}", "has_own", exchange->config->team != NULL, "teams",
                     roster_templates(exchange->config, language_of(exchange)));
}

static json_t *create(Exchange *exchange, GError **error)
{
    json_t *document =
        team_document_new(exchange->config, json_text(exchange->body, "title"), language_of(exchange), error);
    announce(exchange);
    exchange->status = MHD_HTTP_CREATED;
    return document;
}

static json_t *use(Exchange *exchange, GError **error)
{
    return team_use(exchange->config, json_text(exchange->path, "team"), language_of(exchange), error) &&
                   site_reload(exchange->site, error)
               ? json_object()
               : NULL;
}

const Endpoint routes_team[] = {
    {"GET", "/api/team", ADMIN | VIEWER, .serve = show},
    {"GET", "/api/team/file", ADMIN | VIEWER, .serve = read_file},
    {"PUT", "/api/team/file", ADMIN, .serve = save},
    {"PATCH", "/api/team/file", ADMIN, .serve = save},
    {"POST", "/api/team/check", ADMIN, .serve = check},
    {"GET", "/api/teams", ADMIN | VIEWER, .serve = list},
    {"POST", "/api/teams", ADMIN, .serve = create},
    {"POST", "/api/teams/{team}/use", ADMIN, .serve = use},
    {0},
};
