/* What a worker can be asked to do. Turns and calls go through the same loop and gate as on one machine, at a
 * desk that has the coordinator's rules and this machine's sandbox, keys and models. */
#include "board/remote/worker/lease.h"

#include "agent/turn.h"
#include "base/error.h"
#include "board/budget.h"
#include "board/remote/kit.h"
#include "model/route.h"
#include "model/usage.h"
#include "tools/declared/declared.h"
#include "tools/mcp/servers.h"
#include "tools/more.h"
#include "tools/registry.h"

/* Borrows the first two members. `config` and `role` point into the worker's own config and the work. */
typedef struct {
    Lease *lease;
    const json_t *work;
    Config config;
    Role role;
    Route route;
    Desk desk;
    Mounts *mounts;
    char *cache;
    GPtrArray *tools;
    GPtrArray *stubs;
    Declared declared; /* only a call has one */
} Chore;

static void chore_clear(Chore *chore)
{
    json_decref(chore->config.settings);
    g_strfreev(chore->role.tools);
    g_ptr_array_unref(chore->mounts);
    g_free(chore->cache);
    g_ptr_array_unref(chore->tools);
    g_ptr_array_unref(chore->stubs);
    declared_clear(&chore->declared);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chore, chore_clear)

static void set_route(Chore *chore)
{
    const json_t *route = json_object_get(chore->work, "route");
    const char *own = json_text(json_object_get(chore->lease->bench->config->settings, "team"), "model");
    const char *model = json_text(route, "model") ?: ENGINE_MODEL;
    chore->role.name = (char *)"";
    chore->role.model = (char *)(own && g_str_equal(model, ENGINE_MODEL) ? own : model);
    chore->role.settings = json_object_get(route, "sampling");
    chore->route = (Route){chore->role.model, json_flag(route, "is_private"), chore->lease->cancel,
                           &chore->role, budget_meter_on(&chore->lease->port)};
}

static const Server *first_barred(const GPtrArray *servers, const json_t *rules)
{
    for (guint i = 0; i < servers->len; i++) {
        const Server *server = servers->pdata[i];
        if (server_is_cloud(server) && (!json_flag(rules, "allows_cloud") ||
                                        (json_flag(rules, "limits_money") && !usage_has_prices(server))))
            return server;
    }
    return NULL;
}

/* The coordinator's [cloud] and [budget] hold here too. Where they bar a cloud, the route is as a private
 * one. */
static gboolean keep_from_cloud(Chore *chore, GError **error)
{
    const json_t *rules = json_object_get(chore->work, "route");
    if (!rules)
        return TRUE;
    const Models *models = chore->lease->bench->models;
    g_autoptr(GPtrArray) all = route_servers(models, &chore->route, TRUE, error);
    if (!all)
        return FALSE;
    const Server *barred = first_barred(all, rules);
    chore->route.is_private |= barred || !json_flag(rules, "allows_cloud");
    g_autoptr(GPtrArray) left = barred ? route_servers(models, &chore->route, TRUE, NULL) : NULL;
    return !barred || left ||
           fail(error, CADRE_ERROR_INPUT,
                json_flag(rules, "allows_cloud")
                    ? _("The coordinator's [budget] limits money, but the cloud model %s has no prices here.")
                    : _("%s is a cloud model, and the cloud is off in the coordinator's config.toml."),
                barred->settings->name);
}

static void set_desk(Chore *chore)
{
    const json_t *desk = json_object_get(chore->work, "desk");
    chore->config.settings = json_pack("{sO*}", "levels", json_object_get(desk, "levels"));
    chore->config.task_timeout = (int)json_int(desk, "task_timeout");
    chore->role.policy = json_object_get(desk, "policy");
    chore->role.tools = json_to_strv(json_object_get(desk, "tools"));
    chore->desk = (Desk){
        .config = &chore->config,
        .mounts = chore->mounts,
        .reading = {json_object_get(desk, "reading"), chore->cache},
        .language = language_from_code(json_text(desk, "language")),
        .page_tokens = (gsize)json_int(desk, "page_tokens"),
        .cancel = chore->lease->cancel,
        .role = chore->role.policy ? &chore->role : NULL,
        .is_private = json_flag(desk, "is_private"),
        .task = json_text(desk, "task"),
        .place = json_text(desk, "place"),
        .sees = json_flag(desk, "sees"),
    };
    lease_connect_port(chore->lease, desk);
}

/* The servers outlive the chore, so they get the worker's own config. The caller owns the array only. */
static GPtrArray *tools_of_server(const Chore *chore, const char *server, GError **error)
{
    Desk desk = {.config = chore->lease->bench->config, .cancel = chore->lease->cancel};
    g_autofree char *prefix = g_strconcat(server, "__", NULL);
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    mcp_add_tools(&desk, prefix, tools);
    g_autofree char *trouble = tools->len ? NULL : mcp_trouble(&desk, prefix);
    if (!trouble)
        return not_cancelled(desk.cancel, error) ? g_steal_pointer(&tools) : NULL;
    fail(error, CADRE_ERROR_FAILED, "%s", trouble);
    return NULL;
}

static const Tool *declare(Chore *chore, const json_t *described)
{
    declared_clear(&chore->declared);
    chore->declared = declared_new(json_text(described, "name"), json_object_get(described, "declaration"),
                                   NULL, chore->config.workspace);
    json_decref(chore->declared.names);
    chore->declared.names = json_incref(json_object_get(described, "names"));
    chore->declared.masked = json_object_get(described, "masked");
    chore->declared.callback_url = json_text(described, "callback_url");
    return &chore->declared.tool;
}

static const Tool *find_tool(Chore *chore, json_t *described, GError **error)
{
    const char *name = json_text_or_empty(described, "name"), *server = json_text(described, "server");
    if (json_object_get(described, "declaration"))
        return declare(chore, described);
    if (json_text(described, "schema")) {
        g_ptr_array_add(chore->stubs, stub_new(described));
        return chore->stubs->pdata[chore->stubs->len - 1];
    }
    g_autoptr(GPtrArray) listed = server ? tools_of_server(chore, server, error) : NULL;
    const Tool *tool = server                              ? tool_among(listed, name)
                       : g_str_equal(name, more_tool.name) ? &more_tool
                                                           : tool_find(name);
    if (!tool && (listed || !server))
        fail(error, CADRE_ERROR_FAILED, _("There is no tool %s here."), name);
    return tool;
}

static gboolean find_tools(Chore *chore, GError **error)
{
    json_each (described, json_object_get(chore->work, "tools")) {
        const Tool *tool = find_tool(chore, described, error);
        if (!tool)
            return FALSE;
        g_ptr_array_add(chore->tools, (gpointer)tool);
        if (json_flag(described, "stays"))
            g_ptr_array_add(chore->lease->staying, (gpointer)tool);
    }
    return TRUE;
}

static json_t *tell_traits(Chore *chore, GError **error)
{
    ModelTraits traits;
    return models_traits(chore->lease->bench->models, &chore->route, &traits, error)
               ? traits_describe(&traits)
               : NULL;
}

static json_t *tell_tools(Chore *chore, GError **error)
{
    const char *server = json_text_or_empty(chore->work, "server");
    g_autoptr(GPtrArray) tools = tools_of_server(chore, server, error);
    json_t *list = tools ? json_array() : NULL;
    for (guint i = 0; tools && i < tools->len; i++) {
        json_t *described = tool_describe(tools->pdata[i], &chore->desk);
        json_set_text(described, "server", server);
        json_array_append_new(list, described);
    }
    return list ? json_pack("{so}", "tools", list) : NULL;
}

static void pass_progress(gsize read, gsize written, gpointer port)
{
    ((Port *)port)->progress(port, read, written);
}

static json_t *chat(Chore *chore, GError **error)
{
    Chat asked = {json_object_get(chore->work, "messages"),
                  .max_tokens = (gsize)json_int(chore->work, "max_tokens"), .progress = pass_progress,
                  .progress_data = &chore->lease->port};
    return models_chat(chore->lease->bench->models, &chore->route, &asked, error);
}

static json_t *call(Chore *chore, GError **error)
{
    const json_t *asked = json_object_get(chore->work, "call");
    gboolean waits = FALSE;
    return gate_call(&(Gate){&chore->lease->port, &chore->desk, chore->tools},
                     json_text_or_empty(asked, "key"), json_text_or_empty(asked, "name"),
                     json_text_or_empty(asked, "arguments"), &waits, error)
               ? json_pack("{sb}", "waits", waits)
               : NULL;
}

/* The prompt was made for the traits that some worker told of, and this one's model may have less. */
static gboolean meet_model(Chore *chore, ModelTraits *traits, GError **error)
{
    ModelTraits expected = traits_from(json_object_get(chore->work, "traits"));
    if (!models_traits(chore->lease->bench->models, &chore->route, traits, error))
        return FALSE;
    traits->small = expected.small;
    chore->desk.sees &= traits->vision;
    return TRUE;
}

static json_t *turn(Chore *chore, GError **error)
{
    const json_t *work = chore->work;
    gboolean is_form = json_object_get(work, "form_tokens") && chore->tools->len == 1;
    Sheet sheet = {.tool = is_form ? *(const Tool *)chore->tools->pdata[0] : (Tool){0},
                   .max_tokens = (gsize)json_int(work, "form_tokens")};
    Turn taken = {
        .gate = {&chore->lease->port, &chore->desk, chore->tools},
        .models = chore->lease->bench->models,
        .route = chore->route,
        .opening = json_object_get(work, "opening"),
        .brief = json_text(work, "brief"),
        .sheet = is_form ? &sheet : NULL,
        .dictation = json_object_get(work, "dictation"),
        .outputs = json_object_get(work, "outputs"),
        .max_steps = (int)json_int(work, "max_steps"),
        .temperature = json_number_value(json_object_get(work, "temperature")),
        .most_failures = (int)json_int(work, "most_failures"),
        .talk = {json_flag(work, "shows") ? lease_show : NULL, json_object_get(work, "past")},
    };
    json_t *report = NULL;
    return meet_model(chore, &taken.traits, error) && turn_run(&taken, &report, error)
               ? json_pack("{so* sb}", "report", report, "waits", report == NULL)
               : NULL;
}

static const struct {
    const char *name;
    json_t *(*run)(Chore *chore, GError **error);
} chores[] = {{"turn", turn}, {"call", call}, {"chat", chat}, {"traits", tell_traits}, {"tools", tell_tools}};

json_t *chore_do(Lease *lease, const json_t *taken, GError **error)
{
    g_auto(Chore) chore = {lease,
                           json_object_get(taken, "work"),
                           *lease->bench->config,
                           .mounts = mounts_new(),
                           .cache = g_build_filename(lease->bench->folder, "tables", NULL),
                           .tools = g_ptr_array_new(),
                           .stubs = g_ptr_array_new_with_free_func((GDestroyNotify)stub_free)};
    set_route(&chore);
    set_desk(&chore);
    if (!keep_from_cloud(&chore, error) || !find_tools(&chore, error) ||
        !lease_mount(lease, taken, chore.mounts, error))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(chores); i++)
        if (json_text_is(chore.work, "do", chores[i].name))
            return chores[i].run(&chore, error);
    fail(error, CADRE_ERROR_INPUT, _("This worker is too old for that step."));
    return NULL;
}
