/* A tool is one constant descriptor. Only the gate calls it, with arguments that already fit its schema. */
#pragma once

#include "base/mounts.h"
#include "config/config.h"
#include "documents/document.h"

#include <gio/gio.h>

/* Where a step works. All members are borrowed and outlive every call. */
typedef struct {
    const Config *config;
    const Mounts *mounts; /* inbox, the step's own outbox, and the outboxes of earlier tasks */
    Reading reading;
    Language language;
    gsize page_tokens; /* the most that one result should hold, by text_tokens */
    GCancellable *cancel;
} Desk;

typedef enum {
    TOOL_DONE,
    TOOL_FAILED, /* the error goes back to the model, after any text */
    TOOL_WAITING,
} ToolStatus;

typedef struct Tool Tool;

typedef struct {
    const Tool *tool;
    const Desk *desk;
    const json_t *arguments;
    gint64 deadline; /* in g_get_monotonic_time's terms */

    /* Filled by the tool and freed by the gate. */
    GString *text;  /* what the model is told */
    gboolean empty; /* it worked but found nothing */
    json_t *report; /* ends the turn: see tools/report.h */
} ToolCall;

typedef enum {
    EFFECT_READS,
    EFFECT_WRITES,    /* in the step's outbox only */
    EFFECT_RUNS_CODE, /* the same in a sandbox; without one it reaches the machine, so a person is asked */
} Effect;

struct Tool {
    const char *name;   /* the phrase "tools.NAME" describes it to the model */
    const char *schema; /* JSON text */
    Effect effect;
    ToolStatus (*run)(ToolCall *call, GError **error);
    gpointer data; /* a form's own state; NULL for the registry's tools */
};
