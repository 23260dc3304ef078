/* A call on its way through the gate, for the gate's own files. */
#pragma once

#include "tools/gate.h"

/* Borrows the first three members, and owns the rest. */
typedef struct {
    const Gate *gate;
    const char *key;
    const Tool *tool;
    char *idempotency_key;
    json_t *arguments; /* as they are recorded and shown */
    json_t *restored;  /* as the tool gets them */
    Level level;       /* LEVEL_READ for whatever stays inside the task */
    char *approval;    /* the id of the question that allowed it */
    gboolean is_edited;
    gboolean is_resumed;
    char *refusal;
} Admitted;

Admitted admitted_new(const Gate *gate, const char *key, const Tool *tool);
void admitted_clear(Admitted *admitted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Admitted, admitted_clear)

/* Makes `given` its arguments, if they fit the schema. */
gboolean admitted_take(Admitted *admitted, const json_t *given, GError **error);

/* Whether it can run again with nobody asked when its outcome is unknown. */
gboolean admitted_may_repeat(const Admitted *admitted);

/* What the tool is handed. Its time starts now. */
ToolCall admitted_call(const Admitted *admitted);
void tool_call_clear(ToolCall *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ToolCall, tool_call_clear)
