/* What any task knows of the runs that it has started. */
#include "board/chat/handoff.h"

#include "base/phrases.h"
#include "board/post.h"
#include "board/task_view.h"

enum {
    LATE_SECONDS = 3 * 60 * 60,
    MOST_MOUNTED = 20, /* the latest runs, whose files a step can read */
};

static gpointer new_runs(void)
{
    return json_object();
}

static void free_runs(gpointer runs)
{
    json_decref(runs);
}

const json_t *handoff_runs(const Task *task)
{
    return task_state(task, &handoff_way);
}

static void on_delegated(Task *task, json_t *event)
{
    json_object_set_new(task_state(task, &handoff_way), json_text_or_empty(event, "run"), json_copy(event));
}

static void on_reported(Task *task, json_t *event)
{
    json_object_set(json_object_get(handoff_runs(task), json_text_or_empty(event, "run")), "report", event);
}

json_t *handoff_awaited(const Task *task)
{
    json_t *names = json_array();
    const char *name;
    json_t *run;
    json_object_foreach ((json_t *)handoff_runs(task), name, run)
        if (!json_object_get(run, "report"))
            json_append_text(names, name);
    return names;
}

gboolean handoff_is_late(const json_t *event, gint64 due)
{
    return due && event_time(event) - due > LATE_SECONDS;
}

char *handoff_report_text(const json_t *reported, Language language, gsize tokens)
{
    const char *run = json_text(reported, "run");
    gboolean is_done = json_text_is(reported, "status", STATUS_DONE);
    const char *why = json_text(reported, "reason") ? "reason" : "status";
    g_autofree char *said = text_clip(json_text_or_empty(reported, is_done ? "result" : why), tokens);
    GString *text = g_string_new(NULL);
    phrase_append(text, language, is_done ? "chat.reported" : "chat.reported_failure", "run", run, "worker",
                  json_text(reported, "worker"), "text", said, NULL);
    g_autoptr(GString) more = g_string_new(NULL);
    json_each (note, json_object_get(reported, "notes"))
        g_string_append_printf(more, "\n%s", json_string_value(note));
    json_each (file, json_object_get(reported, "files"))
        g_string_append_printf(more, "\nfrom/%s/%s", run, json_string_value(file) + strlen(OUTBOX));
    g_autofree char *clipped = text_clip(more->str, tokens / 3);
    return g_string_free(g_string_append(text, clipped), FALSE);
}

void handoff_mount(Job *job, const char *run)
{
    g_autofree char *mount = g_strconcat("from/", run, NULL);
    for (guint i = 0; i < job->mounts->len; i++)
        if (g_str_equal(((const Mount *)job->mounts->pdata[i])->name, mount))
            return;
    g_autofree char *outbox = g_build_filename(job->desk.config->workspace, "tasks", run, "outbox", NULL);
    mounts_add(job->mounts, mount, outbox, FALSE);
}

static void prepare(Job *job)
{
    job->port.delegate = handoff_delegate;
    json_t *runs = (json_t *)handoff_runs(job->ledger->task);
    gsize left = json_object_size(runs);
    const char *name;
    json_t *run;
    json_object_foreach (runs, name, run)
        if (left-- <= MOST_MOUNTED && json_object_get(run, "report"))
            handoff_mount(job, name);
}

/* Nobody would read what its workers go on to do. */
static void closing(Ledger *ledger, json_t *closed)
{
    g_autoptr(json_t) awaited = handoff_awaited(ledger->task);
    json_each (run, awaited)
        post_add(closed, json_string_value(run), "dismissed",
                 json_pack("{ss ss}", "type", "closed", "status", STATUS_CANCELLED));
}

static void view(const Task *task, json_t *shown)
{
    g_autoptr(json_t) awaited = handoff_awaited(task);
    if (json_array_size(awaited) && !task->closed)
        json_object_set(shown, "awaits", awaited);
    if (json_array_size(awaited) && json_text_is(shown, "status", STATUS_IDLE))
        json_set_text(shown, "status", STATUS_WAITING);
}

static const Fold folds[] = {
    {"delegated", .on_task = on_delegated}, {"reported", .on_task = on_reported}, {0}};

static const Kind kinds[] = {{KIND_VET, step_vet, .is_prompt = TRUE}, {0}};

const Way handoff_way = {
    .kinds = kinds,
    .folds = folds,
    .new_state = new_runs,
    .free_state = free_runs,
    .prepare = prepare,
    .closing = closing,
    .view = view,
};
