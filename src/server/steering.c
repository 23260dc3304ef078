#include "server/steering.h"

#include "board/flow/reveal.h"
#include "board/task_view.h"

typedef struct {
    GMutex lock;
    json_t *reasons; /* a task's name, to why its last start came to nothing */
} Refusals;

static gpointer refusals_new(G_GNUC_UNUSED Site *site)
{
    Refusals *refusals = g_memdup2(&(Refusals){.reasons = json_object()}, sizeof(Refusals));
    g_mutex_init(&refusals->lock);
    return refusals;
}

static void refusals_free(gpointer data)
{
    g_autofree Refusals *refusals = data;
    json_decref(refusals->reasons);
    g_mutex_clear(&refusals->lock);
}

static void note_refusal(Site *site, const char *task, const char *reason)
{
    Refusals *refusals = site_state(site, refusals_new, refusals_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&refusals->lock);
    json_object_del(refusals->reasons, task);
    json_set_text(refusals->reasons, task, reason);
}

void steering_explain(Site *site, json_t *view)
{
    Refusals *refusals = site_state(site, refusals_new, refusals_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&refusals->lock);
    if (json_text_is(view, "status", STATUS_NEW) || json_text_is(view, "status", STATUS_PAUSED))
        json_set_text(view, "reason", json_text(refusals->reasons, json_text(view, "task")));
}

static void serve_errand(Site *site, json_t *errand)
{
    const char *task = json_text(errand, "task");
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) answer = site_request(site, json_incref(json_object_get(errand, "request")), &error);
    const char *reason = error ? error->message : NULL;
    json_each (view, json_object_get(answer, "tasks"))
        if (json_flag(view, "bad_input") || json_text_is(view, "status", STATUS_BLOCKED))
            reason = json_text(view, "reason");
    if (!reason)
        return;
    note_refusal(site, task, reason);
    g_autofree char *scope = task_scope(site->workspace, task);
    site_publish(site, scope, json_pack("{ss ss}", "type", "settled", "task", task));
}

void steering_start(Site *site, const char *task, json_t *request)
{
    note_refusal(site, task, NULL);
    request = request ?: json_object();
    json_object_update_missing_new(request,
                                   json_pack("{ss s[s] sb}", "do", "run", "tasks", task, "background", TRUE));
    site_spawn(site, serve_errand, json_pack("{ss so}", "task", task, "request", request));
}

Task *exchange_task(const Exchange *exchange, json_t **events, GError **error)
{
    return task_load(exchange->site->workspace, json_text(exchange->path, "task"), events, error);
}

/* An operator must not be able to talk a role into something and then approve it, to let code out of the
 * sandbox, or to raise a budget. */
gboolean steering_may_decide(const Account *account, const json_t *question, const char *scope)
{
    gboolean is_for_admins = g_str_has_prefix(scope, SCOPE_THREAD) || json_flag(question, "for_admins");
    return account->kind == ADMIN || (!is_for_admins && account_may(account, RIGHT_CHANGE, scope));
}

const char *steering_signature(const Account *account)
{
    return g_str_equal(account->name, OWNER) ? g_get_user_name() : account->name;
}

void steering_show_question(const Exchange *exchange, json_t *question, const char *scope)
{
    gboolean may_decide = steering_may_decide(exchange->account, question, scope);
    if (may_decide)
        instance_reveal(exchange->config, question, steering_signature(exchange->account));
    json_object_set_new(question, "may_decide", json_boolean(may_decide));
}

gboolean steering_hides_inbox(const Account *account, const Task *task)
{
    return account->kind != ADMIN && json_text(task->opened, "workflow");
}
