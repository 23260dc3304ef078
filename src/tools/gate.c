#include "tools/gate.h"

#include "base/error.h"
#include "base/json5.h"
#include "base/phrases.h"
#include "base/schema.h"
#include "tools/registry.h"
#include "tools/sandbox.h"

/* A call that has passed the permission and the schema. */
typedef struct {
    const Gate *gate;
    const char *key;
    const Tool *tool;
    const json_t *arguments;
} Admitted;

GPtrArray *gate_tools(const char *const *names)
{
    GPtrArray *tools = g_ptr_array_new();
    for (; *names; names++)
        g_ptr_array_add(tools, (gpointer)tool_find(*names));
    return tools;
}

static const Tool *permitted_tool(const Gate *gate, const char *name, GError **error)
{
    g_autofree char *wanted = g_strstrip(g_strdup(name));
    g_autoptr(json_t) names = json_array();
    for (guint i = 0; i < gate->tools->len; i++) {
        const Tool *tool = gate->tools->pdata[i];
        if (g_ascii_strcasecmp(tool->name, wanted) == 0)
            return tool;
        json_append_text(names, tool->name);
    }
    g_autofree char *list = json_join(names, ", ");
    g_autofree char *message =
        phrase(gate->desk->language, "turn.no_such_tool", "name", name, "tools", list, NULL);
    fail(error, CADRE_ERROR_INPUT, "%s", message);
    return NULL;
}

static json_t *parse_arguments(const char *text, GError **error)
{
    if (text_is_blank(text))
        return json_object();
    g_autoptr(json_t) value = json5_parse(text, NULL, error);
    /* Some models encode their arguments twice. */
    return json_is_string(value) ? json5_parse(json_string_value(value), NULL, error)
                                 : g_steal_pointer(&value);
}

static json_t *valid_arguments(const Tool *tool, const char *text, GError **error)
{
    g_autoptr(json_t) given = parse_arguments(text, error);
    if (!given)
        return NULL;
    g_autoptr(json_t) schema = json_loads(tool->schema, 0, NULL);
    g_autoptr(json_t) arguments = schema_normalise(schema, given);
    return schema_validate(schema, arguments, NULL, error) ? g_steal_pointer(&arguments) : NULL;
}

static json_t *new_result(const char *tool, const char *status, const char *text)
{
    json_t *result = json_pack("{ss ss}", "type", "result", "status", status);
    json_set_text(result, "tool", tool);
    json_set_text(result, "text", text);
    return result;
}

static gboolean refuse(const Gate *gate, const char *tool, const char *status, const char *why,
                       GError **error)
{
    g_autoptr(json_t) result = new_result(tool, status, why);
    return gate->port->record(gate->port, result, error);
}

static json_t *result_of(ToolCall *call, ToolStatus status, const GError *failure)
{
    if (failure)
        g_string_append_printf(call->text, "%s%s", call->text->len ? "\n" : "", failure->message);
    /* Tools page what they say. This only keeps a careless one from flooding the context. */
    g_autofree char *valid = g_utf8_make_valid(call->text->str, (gssize)call->text->len);
    g_autofree char *text = text_clip(valid, 2 * call->desk->page_tokens);
    json_t *result = new_result(call->tool->name, status == TOOL_DONE ? RESULT_DONE : RESULT_FAILED, text);
    if (call->empty)
        json_object_set_new(result, "empty", json_true());
    if (call->report && status == TOOL_DONE)
        json_object_set(result, "report", call->report);
    return result;
}

/* An interrupted call leaves no result. It ran in a working copy that recovery rebuilds, so it runs again. */
static gboolean run(const Admitted *admitted, gboolean *waiting, GError **error)
{
    Port *port = admitted->gate->port;
    const Desk *desk = admitted->gate->desk;
    gint64 start = g_get_monotonic_time();
    gint64 allowed_ms = MIN(port->budget_ms(port), (gint64)desk->config->sandbox.timeout * 1000);
    g_autoptr(GString) text = g_string_new(NULL);
    ToolCall call = {admitted->tool, desk, admitted->arguments, start + allowed_ms * 1000, .text = text};
    g_autoptr(GError) failure = NULL;
    ToolStatus status = admitted->tool->run(&call, &failure);
    g_autoptr(json_t) result = result_of(&call, status, failure);
    json_decref(call.report);
    json_object_set_new(result, "ms", json_integer((g_get_monotonic_time() - start) / 1000));
    *waiting = status == TOOL_WAITING;
    if (*waiting)
        return TRUE;
    if (status == TOOL_FAILED && !not_cancelled(desk->cancel, error))
        return FALSE;
    return (admitted->tool->effect == EFFECT_READS ? port->record : port->commit)(port, result, error);
}

static gboolean record_intent(const Admitted *admitted, GError **error)
{
    Port *port = admitted->gate->port;
    g_autoptr(json_t) intent =
        json_pack("{ss ss ss}", "type", "call", "key", admitted->key, "tool", admitted->tool->name);
    return port->record(port, intent, error);
}

static guint times_started(const Admitted *admitted)
{
    g_autoptr(json_t) events = admitted->gate->port->events(admitted->gate->port);
    guint times = 0;
    json_each (event, events)
        times += json_text_is(event, "type", "call") && json_text_is(event, "key", admitted->key);
    return times;
}

static char *question_text(const Admitted *admitted, gboolean interrupted)
{
    GString *text = g_string_new(NULL);
    phrase_append(text, admitted->gate->desk->language, interrupted ? "turn.ask_rerun" : "turn.ask_run",
                  "tool", admitted->tool->name, NULL);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)admitted->arguments, name, value)
        g_string_append_printf(text, "\n\n%s", json_text_or_empty(admitted->arguments, name));
    return g_string_free(text, FALSE);
}

/* Code outside a sandbox can touch anything, so each approval covers exactly one start. */
static gboolean run_unconfined(const Admitted *admitted, gboolean *waiting, GError **error)
{
    Port *port = admitted->gate->port;
    guint starts = times_started(admitted);
    g_autofree char *key = g_strdup_printf("%s/%u", admitted->key, starts);
    g_autofree char *question = question_text(admitted, starts > 0);
    g_autoptr(json_t) decision = NULL;
    if (!port->ask(port, key, QUESTION_CODE, question, &decision, error))
        return FALSE;
    *waiting = !decision;
    if (*waiting)
        return TRUE;
    if (json_text_is(decision, "verdict", VERDICT_APPROVED))
        return record_intent(admitted, error) && port->sync(port, error) && run(admitted, waiting, error);
    g_autofree char *why = phrase(admitted->gate->desk->language, "turn.run_rejected", "note",
                                  json_text(decision, "note"), NULL);
    return refuse(admitted->gate, admitted->tool->name, RESULT_FAILED, why, error);
}

gboolean gate_call(const Gate *gate, const char *key, const char *name, const char *arguments,
                   gboolean *waiting, GError **error)
{
    *waiting = FALSE;
    g_autoptr(GError) mistake = NULL;
    const Tool *tool = permitted_tool(gate, name, &mistake);
    g_autoptr(json_t) valid = tool ? valid_arguments(tool, arguments, &mistake) : NULL;
    if (!valid)
        return refuse(gate, name, RESULT_MALFORMED, mistake ? mistake->message : "", error);
    Admitted admitted = {gate, key, tool, valid};
    if (tool->effect == EFFECT_RUNS_CODE && !sandbox_available(NULL))
        return run_unconfined(&admitted, waiting, error);
    return record_intent(&admitted, error) && run(&admitted, waiting, error);
}
