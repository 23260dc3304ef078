/* Skills, and who has them. */
#include "memory/skills.h"
#include "server/route.h"

static json_t *list(Exchange *exchange, GError **error)
{
    json_t *answer = skills_list(exchange->config, NULL, NULL, error);
    json_t *able = json_array();
    for (guint i = 0; i < exchange->config->roles->len; i++) {
        const Role *role = exchange->config->roles->pdata[i];
        json_append_text(role_can_use_skills(role) ? able : NULL, role->name);
    }
    json_object_set_new(answer, "roles", able);
    return answer;
}

static gboolean find_role(const Exchange *exchange, const Role **role, GError **error)
{
    const char *name = json_text(exchange->body, "role");
    *role = name ? config_role(exchange->config, name, error) : NULL;
    return *role || !name;
}

static json_t *changed(Exchange *exchange, GError **error)
{
    site_publish(exchange->site, SCOPE_TEAM, json_pack("{ss}", "type", "team"));
    return list(exchange, error);
}

static json_t *add(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    const Role *role;
    if (!find_role(exchange, &role, error))
        return NULL;
    g_autofree char *folder = config_path(exchange->site->workspace, json_text(body, "folder"));
    g_autoptr(json_t) names = folder ? skills_add(exchange->config, folder, role, error)
                                     : skills_add_text(exchange->config, json_text_or_empty(body, "name"),
                                                       json_text_or_empty(body, "text"), role, error);
    exchange->status = MHD_HTTP_CREATED;
    return names ? changed(exchange, error) : NULL;
}

static json_t *turn(Exchange *exchange, GError **error)
{
    const Role *role;
    return find_role(exchange, &role, error) &&
                   skill_switch(exchange->config, json_text(exchange->path, "skill"), role,
                                json_flag(exchange->body, "enabled"), error)
               ? changed(exchange, error)
               : NULL;
}

const Endpoint routes_skills[] = {
    {"GET", "/api/skills", ADMIN | VIEWER, .serve = list},
    {"POST", "/api/skills", ADMIN, .serve = add},
    {"PUT", "/api/skills/{skill}/switch", ADMIN, .serve = turn},
    {0},
};
