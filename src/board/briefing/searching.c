/* Search for a step, and for `cadre search`, which needs the host for its embedding model. */
#include "board/briefing.h"

#include "base/error.h"
#include "base/json5.h"
#include "board/board_private.h"
#include "board/budget.h"
#include "memory/search.h"

enum {
    EMBEDDING_SECONDS = 20 /* a step does not wait for a whole new library */
};

static void tell_watchers(const char *sentence, gpointer data)
{
    const Job *job = data;
    ledger_announce(job->ledger, json_pack("{ss ss ss* ss}", "type", "estimated", "step", job->step->id,
                                           "role", step_role(job->step), "text", sentence));
}

json_t *briefing_search(Port *port, const char *query, gsize most, GError **error)
{
    Job *job = (Job *)port;
    Search search = {job->desk.config, job->mounts,   job->models, job->desk.is_private, EMBEDDING_SECONDS,
                     job->desk.cancel, tell_watchers, job,         budget_meter(job)};
    return search_run(&search, query, most, error);
}

static gboolean names_a_mount_aside(const Job *job, const char *code)
{
    for (guint i = 0; i < job->mounts->len; i++) {
        const Mount *mount = job->mounts->pdata[i];
        if (mount->is_aside && strstr(code, mount->name))
            return TRUE;
    }
    return FALSE;
}

gboolean briefing_is_consulted(const Job *job, const json_t *call)
{
    static const char *const consulting[] = {"search", "skill", "skill_script", NULL};
    g_autofree char *tool = g_ascii_strdown(json_text_or_empty(call, "name"), -1);
    g_autoptr(json_t) arguments = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    if (g_strv_contains(consulting, tool))
        return TRUE;
    if (!json_text(arguments, "path") || json_text(arguments, "content"))
        return !g_str_equal(tool, "finish") &&
               names_a_mount_aside(job, json_text_or_empty(call, "arguments"));
    g_autofree char *path = mounts_name(job->mounts, json_text(arguments, "path"), ACCESS_READ, NULL);
    return path && !g_str_has_prefix(path, OUTBOX) && names_a_mount_aside(job, path);
}

typedef struct {
    const Listener *listener;
    GCancellable *cancel;
} Asker;

static void tell_asker(const char *sentence, gpointer data)
{
    const Asker *asker = data;
    g_autoptr(json_t) notice = json_pack("{ss}", "text", sentence);
    if (!listener_hear(asker->listener, notice, NULL))
        g_cancellable_cancel(asker->cancel);
}

static void note_use(const json_t *use, gpointer spending)
{
    spending_add(spending, use, NULL);
}

static json_t *request_search(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    g_autoptr(Mounts) mounts = mounts_new();
    search_mount_knowledge(mounts, board->config);
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    Search search = {board->config,
                     mounts,
                     board->models,
                     .cancel = cancel,
                     .progress = tell_asker,
                     .progress_data = &(Asker){listener, cancel},
                     .meter = {note_use, board->spending}};
    return search_run(&search, json_text_or_empty(request, "query"),
                      (gsize)CLAMP(json_int(request, "limit"), 1, SEARCH_MOST_HITS), error);
}

const Way briefing_way = {.requests = (const Offer[]){{"search", request_search}, {0}}};
