/* A worker's side of tools/port.h. The tools that search, delegate, add steps or ask by themselves all run
 * on the coordinator, so those functions are left out. This machine's own keys are masked before anything
 * leaves it. */
#include "board/remote/worker/lease.h"

#include "base/error.h"
#include "base/secrets.h"

enum {
    PROGRESS_MICROSECONDS = 250000,
};

static json_t *port_events(Port *port)
{
    return json_copy(((Lease *)port)->events);
}

static gint64 port_budget_ms(Port *port)
{
    return ((Lease *)port)->budget_ms;
}

/* Takes over `call`. */
static gboolean tell(Port *port, json_t *call, GError **error)
{
    g_autoptr(json_t) answer = lease_call((Lease *)port, call, error);
    return answer != NULL;
}

static gboolean port_record(Port *port, const json_t *event, GError **error)
{
    return tell(port, json_pack("{ss so}", "do", "record", "event", secrets_mask(event)), error);
}

static gboolean port_sync(Port *port, GError **error)
{
    return tell(port, json_pack("{ss}", "do", "sync"), error);
}

/* The first token is always told at once, since a model's pace is measured by it. */
static void port_progress(Port *port, gsize read, gsize written)
{
    Lease *lease = (Lease *)port;
    gboolean is_first = written && !lease->has_written;
    lease->has_written |= written > 0;
    if (!is_first && g_get_monotonic_time() - lease->told_at < PROGRESS_MICROSECONDS)
        return;
    tell(port,
         json_pack("{ss sI sI}", "do", "progress", "read", (json_int_t)read, "written", (json_int_t)written),
         NULL);
    lease->told_at = g_get_monotonic_time();
}

void lease_show(const char *text, gsize from, gpointer port)
{
    json_t *call = json_pack("{ss sI}", "do", "show", "from", (json_int_t)from);
    json_set_text(call, "text", text + from);
    tell(port, call, NULL);
}

static gboolean seek_decision(Port *port, const char *how, const json_t *question, json_t **decision,
                              GError **error)
{
    g_autoptr(json_t) answer =
        lease_call((Lease *)port, json_pack("{ss so}", "do", how, "question", secrets_mask(question)), error);
    *decision = json_incref(json_object_get(answer, "decision"));
    return answer != NULL;
}

static gboolean port_put(Port *port, const json_t *question, json_t **decision, GError **error)
{
    return seek_decision(port, "put", question, decision, error);
}

static gboolean port_vet(Port *port, const json_t *call, json_t **decision, GError **error)
{
    return seek_decision(port, "vet", call, decision, error);
}

static json_t *port_restore(Port *port, const Tool *tool, const json_t *arguments, GError **error)
{
    g_autoptr(json_t) answer = lease_call(
        (Lease *)port, json_pack("{ss ss sO}", "do", "restore", "tool", tool->name, "arguments", arguments),
        error);
    if (answer && !json_object_get(answer, "arguments"))
        fail(error, CADRE_ERROR_INPUT, "%s", json_text_or_empty(answer, "refusal"));
    return json_incref(json_object_get(answer, "arguments"));
}

static gboolean port_afford(Port *port, gboolean *waiting, GError **error)
{
    g_autoptr(json_t) answer = lease_call((Lease *)port, json_pack("{ss}", "do", "afford"), error);
    *waiting = json_flag(answer, "waits");
    return answer != NULL;
}

/* Only the coordinator can say why a tool is not offered. */
static gboolean port_is_elsewhere(Port *port, const Tool *tool)
{
    return !tool || g_ptr_array_find(((Lease *)port)->staying, tool, NULL);
}

static gboolean port_pass_on(Port *port, G_GNUC_UNUSED const Tool *tool, const json_t *call,
                             gboolean *waiting, GError **error)
{
    json_t *head = json_copy((json_t *)call);
    json_set_text(head, "do", "pass_on");
    g_autoptr(json_t) answer = lease_call((Lease *)port, head, error);
    *waiting = json_flag(answer, "waits");
    return answer && lease_refresh((Lease *)port, answer, error);
}

void lease_connect_port(Lease *lease, const json_t *desk)
{
    lease->port = (Port){
        .events = port_events,
        .record = port_record,
        .sync = port_sync,
        .commit = lease_commit,
        .budget_ms = port_budget_ms,
        .progress = port_progress,
        .put = port_put,
        .vet = json_flag(desk, "vets") ? port_vet : NULL,
        .restore = json_flag(desk, "restores") ? port_restore : NULL,
        .afford = port_afford,
        .is_elsewhere = port_is_elsewhere,
        .pass_on = port_pass_on,
    };
}
