#include "tools/delegate.h"

#include "tools/builtin.h"

enum {
    DUTY_TOKENS = 20
};

/* A private role's report would carry what it knows to a parent that may use the cloud. */
static void add_choice(json_t *names, const Desk *desk, const Role *role)
{
    if (role && (desk->is_private || !json_flag(role->settings, "private")))
        json_append_text(names, role->name);
}

json_t *delegate_choices(const Desk *desk)
{
    const json_t *listed = desk->role ? json_object_get(desk->role->settings, "delegates") : NULL;
    json_t *names = json_array();
    json_each (name, listed)
        add_choice(names, desk, config_role(desk->config, json_string_value(name), NULL));
    for (guint i = 0; desk->role && !listed && i < desk->config->roles->len; i++) {
        const Role *role = desk->config->roles->pdata[i];
        if (!g_str_equal(role->name, desk->role->name))
            add_choice(names, desk, role);
    }
    return names;
}

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    g_autoptr(json_t) choices = delegate_choices(desk);
    return json_array_size(choices) > 0;
}

static char *describe_roles(const Desk *desk, const json_t *names)
{
    g_autoptr(json_t) duties = json_array();
    json_each (name, names) {
        const Role *role = config_role(desk->config, json_string_value(name), NULL);
        g_autofree char *built_in = g_strdup_printf("roles.%s.duty", json_string_value(name));
        const char *duty =
            role && role->system_prompt ? role->system_prompt : phrase_lookup(desk->language, built_in);
        g_autofree char *clipped = duty ? text_clip(duty, DUTY_TOKENS) : NULL;
        if (clipped)
            json_array_append_new(duties, json_sprintf("%s: %s", json_string_value(name), clipped));
    }
    return json_join(duties, "; ");
}

static void narrow(G_GNUC_UNUSED const Tool *tool, const Desk *desk, json_t *schema)
{
    json_t *properties = json_object_get(schema, "properties");
    json_t *roles = delegate_choices(desk);
    g_autofree char *duties = describe_roles(desk, roles);
    json_object_set_new(json_object_get(properties, "role"), "enum", roles);
    json_set_text(json_object_get(properties, "role"), "description", duties);
    json_t *aliases = json_array();
    const char *alias;
    json_t *model;
    json_object_foreach (json_object_get(desk->config->settings, "alias"), alias, model)
        json_append_text(aliases, alias);
    json_object_set_new(json_object_get(properties, "model"), "enum", aliases);
    if (json_array_size(aliases) == 0)
        json_object_del(properties, "model");
}

static ToolStatus run(ToolCall *call, GError **error)
{
    if (text_is_blank(json_text(call->arguments, "task"))) {
        fail(error, CADRE_ERROR_INPUT, "task is empty. Say what the worker should do.");
        return TOOL_FAILED;
    }
    g_autofree char *outcome = NULL;
    gboolean went_well = call->port->delegate(call->port, call->key, call->arguments, &outcome, error);
    g_string_append(call->text, outcome ? outcome : "");
    return !went_well ? TOOL_FAILED : outcome ? TOOL_DONE : TOOL_WAITING;
}

#define TEXTS_ARGUMENT(name)                                                                                 \
    "\"" name "\":{\"type\":\"array\",\"items\":{\"type\":\"string\"},\"maxItems\":100}"

// clang-format off
const Tool delegate_tool = {
    .name = "delegate",
    .schema = ARGUMENTS(
        TEXT_ARGUMENT("role") "," TEXT_ARGUMENT("task") "," TEXT_ARGUMENT("context") "," TEXTS_ARGUMENT("sources") ","
        TEXT_ARGUMENT("constraints") "," TEXTS_ARGUMENT("write") "," TEXT_ARGUMENT("output") ","
        COUNT_ARGUMENT("max_failures") "," COUNT_ARGUMENT("max_calls") "," TEXT_ARGUMENT("model") ","
        "\"outward\":{\"type\":\"boolean\"}",
        "\"role\",\"task\""),
    .effect = EFFECT_READS,
    .run = run,
    .is_available = is_available,
    .narrow = narrow,
};
// clang-format on
