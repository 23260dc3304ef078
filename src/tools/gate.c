#include "tools/gate.h"

#include "base/error.h"
#include "base/json5.h"
#include "base/phrases.h"
#include "tools/clearance.h"
#include "tools/folder/grant.h"
#include "tools/registry.h"

typedef enum {
    OUTCOME_ENDED,
    OUTCOME_WAITS,
    OUTCOME_UNKNOWN, /* so the call goes through the gate again, and a person is asked */
} Outcome;

const Tool *gate_offered(const Gate *gate, const char *name)
{
    for (guint i = 0; i < gate->tools->len; i++)
        if (g_ascii_strcasecmp(((const Tool *)gate->tools->pdata[i])->name, name) == 0)
            return gate->tools->pdata[i];
    return NULL;
}

static const Tool *permitted_tool(const Gate *gate, const char *name, GError **error)
{
    g_autofree char *wanted = g_strstrip(g_strdup(name));
    const Tool *tool = gate_offered(gate, wanted);
    if (tool)
        return tool;
    g_autoptr(json_t) names = json_array();
    for (guint i = 0; i < gate->tools->len; i++)
        json_append_text(names, ((const Tool *)gate->tools->pdata[i])->name);
    g_autofree char *list = json_join(names, ", ");
    g_autofree char *message =
        tool_absence(gate->desk, wanted)
            ?: phrase(gate->desk->language, "turn.no_such_tool", "name", name, "tools", list, NULL);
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

static json_t *new_result(const char *tool, const char *status, const char *text)
{
    json_t *result = json_pack("{ss ss}", "type", "result", "status", status);
    json_set_text(result, "tool", tool);
    json_set_text(result, "text", text);
    return result;
}

static gboolean record(const Gate *gate, json_t *event, GError **error)
{
    g_autoptr(json_t) owned = event;
    return gate->port->record(gate->port, owned, error);
}

/* The model would otherwise go on as if its own arguments had been used. */
static void mention_edit(const Admitted *admitted, GString *text)
{
    g_autofree char *arguments = json_to_text(admitted->arguments);
    g_autofree char *note =
        phrase(admitted->gate->desk->language, "gate.edited", "arguments", arguments, NULL);
    g_string_prepend(g_string_prepend_c(text, '\n'), note);
}

static json_t *result_of(const Admitted *admitted, ToolCall *call, ToolStatus status, const GError *failure)
{
    if (failure)
        g_string_append_printf(call->text, "%s%s", call->text->len ? "\n" : "", failure->message);
    if (admitted->is_edited)
        mention_edit(admitted, call->text);
    /* Tools page what they say. This only keeps a careless one from flooding the context. */
    g_autofree char *valid = g_utf8_make_valid(call->text->str, (gssize)call->text->len);
    g_autofree char *text = text_clip(valid, 2 * call->desk->page_tokens);
    json_t *result = new_result(call->tool->name, status == TOOL_DONE ? RESULT_DONE : RESULT_FAILED, text);
    if (call->tool->effect == EFFECT_OUTSIDE)
        json_object_set_new(result, "outside", json_true());
    if (call->empty)
        json_object_set_new(result, "empty", json_true());
    if (call->report && status == TOOL_DONE)
        json_object_set(result, "report", call->report);
    if (call->data)
        json_object_set(result, "data", call->data);
    return result;
}

static gboolean record_intent(const Admitted *admitted, GError **error)
{
    json_t *intent =
        json_pack("{ss ss ss}", "type", "call", "key", admitted->key, "tool", admitted->tool->name);
    if (admitted->tool->effect == EFFECT_OUTSIDE || admitted->approval)
        json_object_update_new(intent, json_pack("{ss sO ss ss* sb}", "level", level_name(admitted->level),
                                                 "arguments", admitted->arguments, "idempotency_key",
                                                 admitted->idempotency_key, "approval", admitted->approval,
                                                 "edited", admitted->is_edited));
    Port *port = admitted->gate->port;
    return record(admitted->gate, intent, error) &&
           (admitted->level == LEVEL_READ || port->sync(port, error));
}

/* An interrupted call leaves no result, and neither does one whose outcome is unknown: what happens to it
 * next is for its clearance to say. */
static gboolean run(const Admitted *admitted, Outcome *outcome, GError **error)
{
    Port *port = admitted->gate->port;
    gint64 start = g_get_monotonic_time();
    g_auto(ToolCall) call = admitted_call(admitted);
    g_autoptr(GError) failure = NULL;
    ToolStatus status = grant_run(&call, &failure);
    json_int_t ms = (g_get_monotonic_time() - start) / 1000;
    if (status == TOOL_WAITING) {
        *outcome = OUTCOME_WAITS;
        return record(admitted->gate,
                      json_pack("{ss ss sI}", "type", "call_waits", "key", admitted->key, "ms", ms), error);
    }
    if (status == TOOL_FAILED && !not_cancelled(call.desk->cancel, error))
        return FALSE;
    g_autoptr(json_t) result = result_of(admitted, &call, status, failure);
    json_object_set_new(result, "ms", json_integer(ms));
    gboolean is_unknown = status == TOOL_FAILED && call.is_unsure && !admitted_may_repeat(admitted);
    *outcome = is_unknown ? OUTCOME_UNKNOWN : OUTCOME_ENDED;
    if (is_unknown)
        json_object_update_new(result, json_pack("{ss ss}", "type", "call_unsure", "key", admitted->key));
    return (admitted->tool->effect == EFFECT_READS || is_unknown ? port->record : port->commit)(port, result,
                                                                                                error);
}

static gboolean pass(const Gate *gate, const char *key, const Tool *tool, const json_t *given,
                     Outcome *outcome, GError **error)
{
    g_auto(Admitted) admitted = admitted_new(gate, key, tool);
    g_autoptr(GError) mistake = NULL;
    *outcome = OUTCOME_ENDED;
    if (!admitted_take(&admitted, given, &mistake))
        return record(gate, new_result(tool->name, RESULT_MALFORMED, mistake->message), error);
    Clearance clearance;
    if (!clearance_get(&admitted, &clearance, error))
        return FALSE;
    if (clearance == CLEARANCE_REFUSED) {
        json_t *result = new_result(tool->name, RESULT_FAILED, admitted.refusal);
        json_object_set_new(result, "refused", json_true());
        return record(gate, result, error);
    }
    *outcome = OUTCOME_WAITS;
    return clearance == CLEARANCE_PENDING ||
           ((admitted.is_resumed || record_intent(&admitted, error)) && run(&admitted, outcome, error));
}

gboolean gate_call(const Gate *gate, const char *key, const char *name, const char *arguments,
                   gboolean *waiting, GError **error)
{
    *waiting = FALSE;
    g_autoptr(GError) mistake = NULL;
    const Tool *tool = permitted_tool(gate, name, &mistake);
    if (gate->port->is_elsewhere && gate->port->is_elsewhere(gate->port, tool)) {
        g_autoptr(json_t) call = json_pack("{ss}", "key", key);
        json_set_text(call, "name", name);
        json_set_text(call, "arguments", arguments);
        return gate->port->pass_on(gate->port, tool, call, waiting, error);
    }
    g_autoptr(json_t) given = tool ? parse_arguments(arguments, &mistake) : NULL;
    if (!given)
        return record(gate, new_result(name, RESULT_MALFORMED, mistake ? mistake->message : ""), error);
    Outcome outcome = OUTCOME_UNKNOWN;
    while (outcome == OUTCOME_UNKNOWN)
        if (!pass(gate, key, tool, given, &outcome, error))
            return FALSE;
    *waiting = outcome == OUTCOME_WAITS;
    return TRUE;
}
