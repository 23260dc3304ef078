/* Puts turns, calls and questions into words for a worker, and works out the labels that each needs. */
#include "board/remote/dispatch.h"

#include "board/board_private.h"
#include "board/remote/kit.h"
#include "board/remote/lane.h"
#include "board/remote/order.h"
#include "board/remote/placement.h"
#include "config/policy.h"
#include "model/route.h"
#include "model/usage.h"
#include "tools/declared/transport.h"
#include "tools/more.h"
#include "tools/registry.h"

enum {
    ANSWER_SECONDS = 60,
};

static gboolean may_leave(const Job *job, gboolean is_private)
{
    const Fleet *fleet = job->ledger->board->fleet;
    return fleet && (!is_private || fleet->allows_private);
}

static gboolean is_private(const Job *job)
{
    return job->desk.is_private || (job->role && json_flag(job->role->settings, "private"));
}

static json_t *needs_of(const Role *role, gboolean is_secret)
{
    json_t *needs = json_pack("[s s*]", LABEL_VERSION, is_secret ? LABEL_PRIVATE : NULL);
    json_array_extend(needs, role ? json_object_get(role->settings, "labels") : NULL);
    return needs;
}

/* The engine stands for whatever model each worker has as its own. */
static json_t *describe_route(const Job *job, const Route *route, json_t *needs)
{
    const Config *config = job->desk.config;
    const char *model = route_model(config, route->model);
    if (!g_str_equal(model, ENGINE_MODEL))
        json_array_append_new(needs, json_sprintf(LABEL_MODEL "%s", model));
    return json_pack("{ss sb sb sb so}", "model", model, "is_private", route->is_private, "allows_cloud",
                     config->cloud_enabled, "limits_money", usage_limits_money(config), "sampling",
                     route_own_sampling(config, route));
}

/* Such answers change only when a worker is set up anew, so they are kept for a while. */
static json_t *ask_once(Job *job, const Brief *brief, GError **error)
{
    Fleet *fleet = job->ledger->board->fleet;
    g_autoptr(json_t) question = json_pack("[OO]", brief->work, brief->needs);
    g_autofree char *name = json_to_text(question);
    json_t *answer = fleet_recall(fleet, name);
    if (!answer && (answer = order_run(job, brief, error)))
        fleet_remember(fleet, name, answer, ANSWER_SECONDS);
    return answer;
}

gboolean dispatch_traits(Job *job, const Route *route, ModelTraits *traits, GError **error)
{
    if (!may_leave(job, route->is_private))
        return models_traits(job->models, route, traits, error);
    g_autoptr(json_t) needs = needs_of(route->role, route->is_private);
    g_autoptr(json_t) work = json_pack("{ss so}", "do", "traits", "route", describe_route(job, route, needs));
    g_autoptr(json_t) answer = ask_once(job, &(Brief){work, needs, .is_private = route->is_private}, error);
    *traits = traits_from(answer);
    return answer != NULL;
}

json_t *dispatch_chat(Job *job, const Route *route, const Chat *chat, GError **error)
{
    if (!may_leave(job, route->is_private))
        return models_chat(job->models, route, chat, error);
    g_autoptr(json_t) needs = needs_of(route->role, route->is_private);
    g_autoptr(json_t) work =
        json_pack("{ss so sO sI}", "do", "chat", "route", describe_route(job, route, needs), "messages",
                  chat->messages, "max_tokens", (json_int_t)chat->max_tokens);
    Brief brief = {work, needs, route->is_private, .progress = chat->progress,
                   .progress_data = chat->progress_data};
    return order_run(job, &brief, error);
}

static json_t *describe_desk(const Job *job)
{
    const Desk *desk = &job->desk;
    const Role *role = desk->role;
    return json_pack(
        "{ss sI sb ss ss sb sO sO* si sb sb so* sO*}", "language", language_code(desk->language),
        "page_tokens", (json_int_t)desk->page_tokens, "is_private", desk->is_private, "task", desk->task,
        "place", desk->place, "sees", desk->sees, "reading", job->reading, "levels",
        json_object_get(desk->config->settings, "levels"), "task_timeout", desk->config->task_timeout, "vets",
        job->port.vet != NULL, "restores", job->port.restore != NULL, "tools",
        role ? json_from_strv((const char *const *)role->tools) : NULL, "policy", role ? role->policy : NULL);
}

/* A worker has the built-in tools itself, and the turn loop knows some of them by their address. */
static json_t *describe_tool(const Job *job, const Tool *tool, json_t *needs)
{
    const Declared *declared = declared_of(tool);
    const char *server = stub_server(tool);
    if (server) {
        json_array_append_new(needs, json_sprintf(LABEL_MCP "%s", server));
        return json_pack("{ss ss}", "name", tool->name, "server", server);
    }
    if (declared) {
        json_array_extend(needs, json_object_get(declared->declaration, "labels"));
        return json_pack("{ss sO sO* sO* ss*}", "name", tool->name, "declaration", declared->declaration,
                         "names", declared->names, "masked", declared->masked, "callback_url",
                         declared->callback_url);
    }
    gboolean is_plain = tool == &more_tool || (tool == tool_find(tool->name) && !tool->narrow);
    gboolean is_away = placement_is_away(job, tool);
    json_t *described =
        is_plain || is_away ? json_pack("{ss}", "name", tool->name) : tool_describe(tool, &job->desk);
    json_object_set_new(described, "stays", json_boolean(!is_away));
    return described;
}

/* Adds the desk and the tools to `work`, and runs it. */
static json_t *order_at_desk(Job *job, json_t *work, json_t *needs, Brief *brief, GError **error)
{
    json_t *tools = json_array();
    for (guint i = 0; i < brief->tools->len; i++) {
        const Tool *tool = brief->tools->pdata[i];
        json_array_append_new(tools, describe_tool(job, tool, needs));
        brief->needs_files |= placement_is_away(job, tool) || (job->desk.sees && tool == tool_find("read"));
    }
    json_object_update_new(
        work, json_pack("{so so ss}", "tools", tools, "desk", describe_desk(job), "step", job->step->id));
    brief->needs_files &= !job->is_bare;
    brief->work = work;
    brief->needs = needs;
    return order_run(job, brief, error);
}

gboolean dispatch_turn(Job *job, const Turn *turn, json_t **report, GError **error)
{
    if (!may_leave(job, turn->route.is_private) || (turn->sheet && turn->sheet->answer))
        return turn_run(turn, report, error);
    g_autoptr(json_t) needs = needs_of(turn->route.role, turn->route.is_private);
    g_autoptr(json_t) work =
        json_pack("{ss so so sO ss* sO* sO* sO* so* si sf si sb}", "do", "turn", "route",
                  describe_route(job, &turn->route, needs), "traits", traits_describe(&turn->traits),
                  "opening", turn->opening, "brief", turn->brief, "dictation", turn->dictation, "outputs",
                  turn->outputs, "past", turn->talk.past, "form_tokens",
                  turn->sheet ? json_integer((json_int_t)turn->sheet->max_tokens) : NULL, "max_steps",
                  turn->max_steps, "temperature", turn->temperature, "most_failures", turn->most_failures,
                  "shows", turn->talk.show != NULL);
    Brief brief = {.is_private = turn->route.is_private, .tools = turn->gate.tools, .show = turn->talk.show};
    g_autoptr(json_t) outcome = order_at_desk(job, work, needs, &brief, error);
    *report = json_incref(json_object_get(outcome, "report"));
    return outcome != NULL;
}

/* Reading or writing a file costs less than sending it. */
static gboolean is_elsewhere(Port *port, const Tool *tool)
{
    const Job *job = (Job *)port;
    if (!tool || !placement_is_away(job, tool))
        return FALSE;
    return tool->effect == EFFECT_OUTSIDE ||
           (tool->effect == EFFECT_RUNS_CODE && may_leave(job, is_private(job)));
}

/* Steps are held back here, so this is where a system's failures must be counted. */
static void tell_breaker(Port *port, const Declared *declared)
{
    g_autoptr(json_t) events = port->events(port);
    const json_t *last = json_array_get(events, json_array_size(events) - 1);
    const char *failure = json_text(json_object_get(last, "data"), "failure");
    if (json_text_is(last, "status", RESULT_DONE))
        breaker_note(declared, TRUE);
    else if (failure)
        breaker_note(declared, g_str_equal(failure, FAILURE_REFUSED));
}

static gboolean pass_on(Port *port, const Tool *tool, const json_t *call, gboolean *waiting, GError **error)
{
    Job *job = (Job *)port;
    /* A role's labels say where its model and code run, which an outside system does not care about. */
    g_autoptr(json_t) needs = needs_of(tool->effect == EFFECT_OUTSIDE ? NULL : job->role, is_private(job));
    g_autoptr(json_t) work = json_pack("{ss sO}", "do", "call", "call", call);
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_ptr_array_add(tools, (gpointer)tool);
    g_autoptr(json_t) outcome =
        order_at_desk(job, work, needs, &(Brief){.is_private = is_private(job), .tools = tools}, error);
    *waiting = json_flag(outcome, "waits");
    if (outcome && declared_of(tool))
        tell_breaker(port, declared_of(tool));
    return outcome != NULL;
}

static const Tool *stub_for(Fleet *fleet, json_t *described)
{
    g_autofree char *text = json_to_text(described);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    if (!g_hash_table_contains(fleet->stubs, text))
        g_hash_table_insert(fleet->stubs, g_strdup(text), stub_new(described));
    return g_hash_table_lookup(fleet->stubs, text);
}

/* As with a server on this machine, one that gives no tools does not stop the step. */
static void find_tools(Port *port, const char *server, GPtrArray *found)
{
    Job *job = (Job *)port;
    if (!may_leave(job, is_private(job)))
        return;
    g_autoptr(json_t) needs = needs_of(NULL, is_private(job));
    json_array_append_new(needs, json_sprintf(LABEL_MCP "%s", server));
    g_autoptr(json_t) work = json_pack("{ss ss}", "do", "tools", "server", server);
    g_autoptr(GError) trouble = NULL;
    g_autoptr(json_t) answer = ask_once(job, &(Brief){work, needs, .is_private = is_private(job)}, &trouble);
    json_each (described, json_object_get(answer, "tools"))
        g_ptr_array_add(found, (gpointer)stub_for(job->ledger->board->fleet, described));
    if (trouble)
        placement_say(job, trouble->message);
}

void dispatch_connect(Job *job)
{
    if (!job->ledger->board->fleet)
        return;
    job->desk.port = &job->port;
    job->port.is_elsewhere = is_elsewhere;
    job->port.pass_on = pass_on;
    job->port.find_tools = find_tools;
}
