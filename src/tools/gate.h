/* The one path of every tool call: permission, schema, approval, timeout and record. A call leaves a "call"
 * event before it runs, a "call_waits" if the tool puts it off, and a "result" event after:
 *   {"key", "tool"}, and for an outside effect {"level", "arguments", "idempotency_key", "approval"?}
 *   {"tool", "status", "text", "ms"?, "empty"?, "report"?, "data"?, "files"?: [changes]}
 * A model's mistake is a result too, never an error. */
#pragma once

#include "tools/port.h"
#include "tools/tool.h"

#define RESULT_DONE "done"
#define RESULT_FAILED "failed"
#define RESULT_MALFORMED "malformed" /* no such tool, or arguments that do not fit; nothing ran */

/* All members are borrowed. */
typedef struct {
    Port *port;
    const Desk *desk;
    const GPtrArray *tools; /* const Tool *: all that the caller may use */
} Gate;

/* Runs the call, or sets *waiting where it needs a person. `key` names it within the attempt, and is the
 * same when it is tried again after a wait or a crash. */
gboolean gate_call(const Gate *gate, const char *key, const char *name, const char *arguments,
                   gboolean *waiting, GError **error);

/* The tool of that name among the gate's, in any case; NULL if there is none. */
const Tool *gate_offered(const Gate *gate, const char *name);
