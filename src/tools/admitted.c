#include "tools/admitted.h"

#include "base/hash.h"
#include "base/schema.h"
#include "tools/registry.h"

enum {
    KEY_DIGITS = 32
};

Admitted admitted_new(const Gate *gate, const char *key, const Tool *tool)
{
    g_autofree char *whole = g_strjoin("/", key, gate->desk->place, NULL);
    char *hash = hash_text(whole);
    hash[KEY_DIGITS] = '\0';
    return (Admitted){gate, key, tool, hash, .level = LEVEL_READ};
}

void admitted_clear(Admitted *admitted)
{
    g_free(admitted->idempotency_key);
    json_decref(admitted->arguments);
    json_decref(admitted->restored);
    g_free(admitted->approval);
    g_free(admitted->refusal);
}

gboolean admitted_take(Admitted *admitted, const json_t *given, GError **error)
{
    Port *port = admitted->gate->port;
    g_autoptr(json_t) schema = tool_schema(admitted->tool, admitted->gate->desk);
    g_autoptr(json_t) arguments = schema_normalise(schema, given);
    g_autoptr(json_t) restored =
        port->restore ? port->restore(port, admitted->tool, arguments, error) : json_incref(arguments);
    if (!restored || !schema_validate(schema, restored, NULL, error))
        return FALSE;
    json_decref(admitted->arguments);
    json_decref(admitted->restored);
    admitted->arguments = g_steal_pointer(&arguments);
    admitted->restored = g_steal_pointer(&restored);
    return TRUE;
}

gboolean admitted_may_repeat(const Admitted *admitted)
{
    return admitted->level == LEVEL_READ || admitted->tool->is_idempotent;
}

ToolCall admitted_call(const Admitted *admitted)
{
    const Gate *gate = admitted->gate;
    gint64 seconds = admitted->tool->timeout ? admitted->tool->timeout : gate->desk->config->sandbox.timeout;
    gint64 allowed_ms = MIN(gate->port->budget_ms(gate->port), seconds * 1000);
    return (ToolCall){
        .tool = admitted->tool,
        .desk = gate->desk,
        .arguments = admitted->restored,
        .deadline = g_get_monotonic_time() + allowed_ms * 1000,
        .port = gate->port,
        .key = admitted->idempotency_key,
        .is_resumed = admitted->is_resumed,
        .level = admitted->level,
        .text = g_string_new(NULL),
    };
}

void tool_call_clear(ToolCall *call)
{
    g_string_free(call->text, TRUE);
    json_decref(call->report);
    json_decref(call->data);
}
