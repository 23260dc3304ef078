/* A tool is one constant descriptor. Only the gate calls it, with arguments that already fit its schema. */
#pragma once

#include "base/mounts.h"
#include "config/config.h"
#include "documents/document.h"
#include "tools/port.h"

#include <gio/gio.h>

typedef struct Models Models; /* model/models.h */

/* Where a step works. All members are borrowed and outlive every call. */
typedef struct {
    const Config *config;
    const Mounts *mounts; /* inbox, the step's own outbox, and the outboxes of earlier tasks */
    Reading reading;
    Language language;
    gsize page_tokens; /* the most that one result should hold, by text_tokens */
    GCancellable *cancel;
    const Role *role;    /* NULL for a tool called by hand with no role */
    gboolean is_private; /* nothing of the task leaves the machine unless a person agrees */
    const char *task;    /* its name */
    const char *place;   /* names this step of this task, and no other in any workspace */
    Models *models;      /* may be NULL */
    gboolean sees;       /* its model can be shown pictures */
    Port *port;          /* for find_tools; NULL on one machine */
} Desk;

typedef enum {
    TOOL_DONE,
    TOOL_FAILED,  /* the error goes back to the model, after any text */
    TOOL_WAITING, /* the tool has made its step wait through the port, and is run again when that wakes */
} ToolStatus;

/* What a call with EFFECT_OUTSIDE needs before it runs. The strictest comes first, and is the default. */
typedef enum {
    LEVEL_APPROVAL, /* a person */
    LEVEL_WRITE,    /* nobody, but its intent is on disk first and it is never repeated blindly */
    LEVEL_READ,     /* nothing: it changes nothing */
} Level;

typedef struct {
    const Tool *tool;
    const Desk *desk;
    const json_t *arguments;
    gint64 deadline; /* in g_get_monotonic_time's terms */
    Port *port;
    const char *key;     /* 32 hex digits: the same in each retry of this call, and in no other call */
    gboolean is_resumed; /* it returned TOOL_WAITING before, so it must only look how things stand */
    Level level;         /* as configured; `rehearse` may change it for this call */

    /* Filled by the tool and freed by the gate. */
    GString *text;      /* what the model is told */
    gboolean empty;     /* it worked but found nothing */
    json_t *report;     /* ends the turn: see tools/report.h */
    json_t *data;       /* the result for code to use, which the "result" event keeps */
    gboolean is_unsure; /* it failed, but may have taken effect, as when no answer came */
} ToolCall;

typedef enum {
    EFFECT_READS,
    EFFECT_WRITES,    /* in the step's outbox only */
    EFFECT_RUNS_CODE, /* the same in a sandbox; without one it reaches the machine, so a person is asked */
    EFFECT_OUTSIDE,   /* it reads or changes something outside the task; see `level` */
} Effect;

/* The members after `run` may be left zero. */
struct Tool {
    const char *name;
    const char *schema; /* JSON text */
    Effect effect;
    ToolStatus (*run)(ToolCall *call, GError **error);
    gpointer data;           /* its own state, where it is not a constant */
    const char *description; /* NULL: the phrase "tools.NAME" */
    int timeout;             /* seconds; 0: [sandbox] timeout */

    /* FALSE keeps it from being offered or called at this desk. */
    gboolean (*is_available)(const Tool *tool, const Desk *desk);

    /* Changes a parsed copy of `schema` to what holds at this desk, such as an enum of roles. */
    void (*narrow)(const Tool *tool, const Desk *desk, json_t *schema);

    /* The rest is for EFFECT_OUTSIDE. */
    Level level;            /* unless [levels] in config.toml sets another */
    gboolean is_idempotent; /* running it again under the same key does no harm */
    gboolean is_remote;     /* its arguments leave the machine, so in a private task it needs approval */

    /* The dry run, which must change nothing. It may set call->level, and call->text is what the approver
     * is shown in place of the arguments. An approval holds only while that text stays the same. FALSE
     * fails the call with nobody asked. */
    gboolean (*rehearse)(ToolCall *call, GError **error);
};
