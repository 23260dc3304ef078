/* The "run" request: starts each task once those that it comes after are done, and waits for them all. */
#include "board/board_private.h"

#include "base/error.h"
#include "board/outbox.h"
#include "board/post.h"
#include "board/task_view.h"

typedef struct {
    Ledger *ledger;
    json_t *request;
    GPtrArray *after;  /* Want *, all earlier in the run's list */
    gboolean is_named; /* by the user, and not merely needed by another task */
    gboolean is_started;
    gboolean has_private_role; /* it is given to one alone */
    json_t *view;              /* NULL until it has settled */
} Want;

typedef struct {
    Board *board;
    const json_t *request;
    const char *role;
    GPtrArray *wants; /* Want *, owned */
    json_t *path;     /* the names being added, to catch a cycle */
} Run;

static void want_free(Want *want)
{
    ledger_release(want->ledger);
    json_decref(want->request);
    json_decref(want->view);
    g_ptr_array_unref(want->after);
    g_free(want);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Want, want_free)

static Want *add_want(Run *run, const char *name, GError **error);

static gboolean add_predecessors(Run *run, Want *want, GError **error)
{
    const char *name = want->ledger->task->name;
    gboolean is_cycle = json_has_text(run->path, name);
    json_append_text(run->path, name);
    if (is_cycle) {
        g_autofree char *cycle = json_join(run->path, " → ");
        return fail(error, CADRE_ERROR_INPUT, _("These tasks wait for each other: %s. Remove one `after:`."),
                    cycle);
    }
    json_each (other, json_object_get(want->request, "after")) {
        Want *before = add_want(run, json_string_value(other), error);
        if (!before)
            return FALSE;
        json_string_set(other, before->ledger->task->name);
        g_ptr_array_add(want->after, before);
    }
    json_array_remove(run->path, json_array_size(run->path) - 1);
    return TRUE;
}

/* Only a plan is made from request.md. */
static json_t *read_request(const Run *run, Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    if (ledger->task->way != &plan_way)
        return json_pack("{sb}", "private", json_flag(ledger->task->opened, "private"));
    return opening_read_request(run->board, ledger, error);
}

static gboolean was_given_to_private_role(const Run *run, Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    const char *name = json_text(ledger->task->opened, "role");
    const Role *role = name ? config_role(run->board->config, name, NULL) : NULL;
    return role && json_flag(role->settings, "private");
}

static Want *add_want(Run *run, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(run->board, name, error);
    for (guint i = 0; ledger && i < run->wants->len; i++)
        if (((Want *)run->wants->pdata[i])->ledger == ledger)
            return run->wants->pdata[i];
    json_t *request = ledger ? read_request(run, ledger, error) : NULL;
    if (!request)
        return NULL;
    g_autoptr(Want) want =
        g_memdup2(&(Want){ledger_hold(ledger), request, .after = g_ptr_array_new()}, sizeof(Want));
    want->has_private_role = was_given_to_private_role(run, ledger);
    if (!add_predecessors(run, want, error))
        return NULL;
    g_ptr_array_add(run->wants, want);
    return g_steal_pointer(&want);
}

static void settle(Want *want, const GError *halt)
{
    want->view = task_view(want->ledger->task, FALSE);
    json_object_set_new(want->view, "named", json_boolean(want->is_named));
    if (!halt)
        return;
    json_set_text(want->view, "status", STATUS_PAUSED);
    json_set_text(want->view, "reason", halt->message);
    json_object_set_new(want->view, "bad_input",
                        json_boolean(g_error_matches(halt, CADRE_ERROR, CADRE_ERROR_INPUT)));
}

static gboolean is_private(const Want *want)
{
    gboolean inherited = FALSE;
    for (guint i = 0; i < want->after->len; i++)
        inherited |= is_private(want->after->pdata[i]);
    return inherited || want->has_private_role || json_flag(want->request, "private");
}

static const Way *way_of(const Want *want)
{
    for (const Way *const *way = ways; *way && !want->ledger->task->opened; way++)
        if ((*way)->key && json_object_get(want->request, (*way)->key))
            return *way;
    return want->ledger->task->way;
}

/* A task that is done has nothing to run, but gets back any file that was deleted from its outbox. */
static gboolean start(const Run *run, Want *want, GError **error)
{
    Ledger *ledger = want->ledger;
    Opening how = {want->is_named ? run->role : NULL, is_private(want),
                   want->is_named && !want->is_started && json_flag(run->request, "fresh"),
                   json_flag(run->request, "thorough"),
                   want->is_named && !run->role && json_flag(run->request, "plan")};
    const Way *way = way_of(want);
    if (way == &plan_way
            ? !opening_refresh(run->board, ledger, want->request, &how, error)
            : way && way->open && !way->open(ledger, ledger->task->opened ? NULL : want->request, error))
        return FALSE;
    if (ledger->task->closed && json_object_size(ledger->task->posts))
        post_carry(ledger);
    if (ledger->task->closed)
        return !json_text_is(ledger->task->closed, "status", STATUS_DONE) ||
               outbox_publish(ledger, NULL, error);
    return scheduler_start(ledger, json_flag(run->request, "plan"), error);
}

/* Whether all that it comes after is done. Where one of those cannot be, this task is settled as blocked. */
static gboolean is_unblocked(Want *want)
{
    for (guint i = 0; i < want->after->len; i++) {
        const json_t *before = ((Want *)want->after->pdata[i])->view;
        if (json_text_is(before, "status", STATUS_DONE))
            continue;
        if (before) {
            g_autofree char *reason =
                g_strdup_printf(_("It comes after %s, which is not done."), json_text(before, "task"));
            settle(want, NULL);
            json_set_text(want->view, "status", STATUS_BLOCKED);
            json_set_text(want->view, "reason", reason);
        }
        return FALSE;
    }
    return TRUE;
}

static void advance(const Run *run, Want *want, Watch *watch)
{
    Ledger *ledger = want->ledger;
    LEDGER_LOCKED(ledger);
    g_autoptr(GError) error = NULL;
    gboolean is_pausing = ledger->running && g_cancellable_is_cancelled(ledger->cancel);
    if (!want->is_started && !is_pausing && is_unblocked(want)) {
        watch_add(watch, ledger);
        if (!ledger->running)
            start(run, want, &error);
        want->is_started = TRUE;
    } else if (want->is_started && !ledger->running && ledger->task->is_stale &&
               !g_error_matches(ledger->halt, CADRE_ERROR, CADRE_ERROR_INPUT)) {
        start(run, want, &error);
    }
    /* The sweep looks after such a run and the digest lists it, so no thread need wait for it. */
    if (want->is_started && ledger->running && json_flag(run->request, "background")) {
        ledger->is_unattended = TRUE;
        if (want->is_named)
            want->view = task_summary(ledger->task, TRUE);
    }
    if (want->is_started && !ledger->running && (error || !post_is_under_way(ledger->task)))
        settle(want, error ? error : ledger->task->closed ? NULL : ledger->halt);
}

static gboolean advance_all(const Run *run, Watch *watch)
{
    gboolean all_settled = TRUE;
    for (guint i = 0; i < run->wants->len; i++) {
        Want *want = run->wants->pdata[i];
        if (!want->view)
            advance(run, want, watch);
        all_settled &= want->view != NULL;
    }
    return all_settled;
}

static gboolean add_named(Run *run, GError **error)
{
    const json_t *request = run->request;
    const Role *role = json_text(request, "role")
                           ? config_role(run->board->config, json_text(request, "role"), error)
                           : NULL;
    if (json_text(request, "role") && !role)
        return FALSE;
    run->role = role ? role->name : NULL;
    json_each (name, json_object_get(request, "tasks")) {
        Want *want = add_want(run, json_string_value(name), error);
        if (!want)
            return FALSE;
        want->is_named = TRUE;
        want->has_private_role |= role && json_flag(role->settings, "private");
    }
    return TRUE;
}

json_t *request_run(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    g_autoptr(GPtrArray) wants = g_ptr_array_new_with_free_func((GDestroyNotify)want_free);
    g_autoptr(json_t) path = json_array();
    Run run = {board, request, NULL, wants, path};
    if (!add_named(&run, error))
        return NULL;
    g_auto(Watch) watch = watch_new(listener);
    while (!advance_all(&run, &watch))
        if (!watch_relay(&watch, error))
            return NULL;
    watch_drain(&watch);
    json_t *views = json_array();
    for (guint i = 0; i < wants->len; i++)
        json_array_append(views, ((Want *)wants->pdata[i])->view);
    return json_pack("{so}", "tasks", views);
}
