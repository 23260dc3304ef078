#include "board/sweep.h"

#include "base/error.h"
#include "base/hardware.h"
#include "base/phrases.h"
#include "board/chat/handoff.h"
#include "board/digest.h"
#include "board/post.h"
#include "board/receipt.h"
#include "board/task_view.h"
#include "board/workspace.h"

#define RESTARTED "restarted" /* an event, and its signal */

enum {
    MOST_ALERTS = 200
};

typedef struct {
    Board *board;
    char *date; /* of the last digest */
} Sweep;

void sweep_alert(Board *board, const char *text)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    if (json_has_text(board->alerts, text))
        return;
    if (json_array_size(board->alerts) < MOST_ALERTS)
        json_append_text(board->alerts, text);
    if (board->herald)
        board->herald(text);
}

json_t *sweep_alert_at(Board *board, gsize index)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    json_t *text = json_array_get(board->alerts, index);
    return text ? json_pack("{ss sO}", "type", "alert", "text", text) : NULL;
}

void sweep_remember(const Ledger *ledger)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ledger->board->lock);
    json_object_update_missing_new(ledger->board->troubled, json_pack("{sb}", ledger->task->name, TRUE));
}

void sweep_jam(const Ledger *ledger, const GError *failure)
{
    const Task *task = ledger->task;
    sweep_alert(ledger->board, failure->message);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ledger->board->lock);
    json_set_text(ledger->board->troubled, task->name, failure->message);
    json_set_text(ledger->board->jams, json_text(task->opened, "thread") ?: task->name, failure->message);
}

gboolean sweep_take_jam(Board *board, const char *conversation, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    const char *reason = json_text(board->jams, conversation);
    gboolean is_clear = !reason || fail(error, CADRE_ERROR_FAILED, "%s", reason);
    json_object_del(board->jams, conversation);
    return is_clear;
}

static gboolean record_or_jam(Ledger *ledger, json_t *event)
{
    g_autoptr(GError) error = NULL;
    if (!ledger_record(ledger, event, &error))
        sweep_jam(ledger, error);
    return !error;
}

/* A plan that the user paused stays paused. One that ended with its host may have had its inbox changed
 * since. */
static gboolean refresh_plan(Ledger *ledger)
{
    const json_t *opened = ledger->task->opened;
    gboolean stays_paused = ledger->task->paused && !json_flag(ledger->task->paused, "by_host");
    g_autoptr(json_t) request = stays_paused ? NULL : opening_read_request(ledger->board, ledger, NULL);
    Opening how = {json_text(opened, "role"),
                   .is_private = json_flag(opened, "private") || json_flag(request, "private")};
    return request && !json_object_get(request, "after") &&
           opening_refresh(ledger->board, ledger, request, &how, NULL);
}

static void resume(Board *board, const char *name)
{
    g_autoptr(json_t) meta = receipt_read(board->config->workspace, name);
    g_autofree char *journal = g_build_filename(board->config->workspace, "tasks", name, TASK_JOURNAL, NULL);
    if (json_flag(meta, "delivered") || !g_file_test(journal, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Ledger) ledger = board_ledger(board, name, &error);
    if (!ledger) {
        sweep_alert(board, error->message);
        return;
    }
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    if (json_object_size(task->posts))
        post_carry(ledger);
    if (task->closed)
        receipt_write(ledger);
    else if (task->opened && !ledger->running && (task->way != &plan_way || refresh_plan(ledger)))
        scheduler_wake(ledger);
}

static char *say(const Task *task, const char *name, const char *why)
{
    return phrase(language_from_code(json_text(task->opened, "language")), name, "task", task->name, "why",
                  why, NULL);
}

static void restart(Ledger *ledger, const char *why)
{
    const Task *task = ledger->task;
    g_autofree char *text = say(task, "chat.restarted", why);
    g_autofree char *id = g_strconcat(task->name, ":" RESTARTED, NULL);
    json_t *event = json_pack("{ss ss ss}", "type", RESTARTED, "signal", RESTARTED, "reason", why);
    if (json_text(task->opened, "thread"))
        post_add(event, json_text(task->opened, "thread"), id,
                 json_pack("{ss ss}", "type", "noted", "text", text));
    else
        sweep_alert(ledger->board, text);
    if (!record_or_jam(ledger, event))
        return;
    scheduler_pause(ledger);
    scheduler_wake(ledger);
}

/* A delegated run must end, because its parent waits for it. Any other task is left paused for the user. */
static void give_up(Ledger *ledger, const char *why)
{
    g_autofree char *reason = say(ledger->task, "chat.stuck", why);
    g_autofree char *alert = g_strdup_printf("%s: %s", ledger->task->name, reason);
    if (ledger->task->way != &worker_way || !scheduler_close(ledger, STATUS_FAILED, reason, NULL))
        sweep_alert(ledger->board, alert);
    scheduler_pause(ledger);
}

static void unstick(Ledger *ledger, const char *why)
{
    g_autofree char *kept = g_strdup(why);
    (json_object_get(ledger->task->signals, RESTARTED) ? give_up : restart)(ledger, kept);
}

/* `jam` is why it stopped, where its journal could not say. */
static void look_again(Board *board, const char *name, const char *jam)
{
    g_autoptr(Ledger) ledger = board_ledger(board, name, NULL);
    if (!ledger)
        return;
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    if (json_object_size(task->posts))
        post_carry(ledger);
    if (ledger->running || task->closed)
        return;
    if (jam && (!task->paused || json_flag(task->paused, "interrupted")) &&
        !record_or_jam(ledger, json_pack("{ss ss}", "type", "paused", "reason", jam)))
        return;
    if (task->paused && !json_flag(task->paused, "interrupted"))
        unstick(ledger, json_text_or_empty(task->paused, "reason"));
}

static json_t *take_troubled(Board *board)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    json_t *troubled = board->troubled;
    board->troubled = json_object();
    return troubled;
}

static gint64 setting(const Board *board, const char *key)
{
    return json_int(json_object_get(board->config->settings, "sweep"), key);
}

/* While any task is at work, a silent one may only be waiting its turn for a thread or the model. */
static gboolean is_all_silent(const Board *board, const GPtrArray *ledgers)
{
    gint64 since = g_get_monotonic_time() - setting(board, "stuck_after") * G_USEC_PER_SEC;
    for (guint i = 0; i < ledgers->len; i++) {
        Ledger *ledger = ledgers->pdata[i];
        LEDGER_LOCKED(ledger);
        if (ledger->busy && ledger->stirred_at > since)
            return FALSE;
    }
    return TRUE;
}

static void unstick_silent(Board *board)
{
    g_autoptr(GPtrArray) ledgers = board_open_ledgers(board);
    if (!is_all_silent(board, ledgers))
        return;
    for (guint i = 0; i < ledgers->len; i++) {
        Ledger *ledger = ledgers->pdata[i];
        LEDGER_LOCKED(ledger);
        g_autofree char *why =
            phrase(language_from_code(json_text(ledger->task->opened, "language")), "chat.silent", "seconds",
                   NUMBER_TEXT(setting(board, "stuck_after")), NULL);
        if (ledger->busy && ledger->task->way == &worker_way && !ledger->task->closed)
            unstick(ledger, why);
    }
}

static gboolean sweep_once(gpointer data)
{
    Sweep *sweep = data;
    g_autoptr(json_t) troubled = take_troubled(sweep->board);
    const char *name;
    json_t *jam;
    json_object_foreach (troubled, name, jam)
        look_again(sweep->board, name, json_string_value(jam));
    unstick_silent(sweep->board);
    g_autofree char *before = sweep->date;
    sweep->date = digest_today();
    if (g_strcmp0(before, sweep->date) != 0)
        digest_publish(sweep->board);
    board_close_idle(sweep->board);
    hardware_give_back_memory();
    return G_SOURCE_CONTINUE;
}

static void sweep_free(gpointer sweep)
{
    g_free(((Sweep *)sweep)->date);
    g_free(sweep);
}

void sweep_begin(Board *board)
{
    g_auto(GStrv) names = workspace_tasks(board->config->workspace);
    for (char **name = names; *name; name++)
        if (g_atomic_int_get(&board->is_served) || g_str_has_prefix(*name, RUN_PREFIX "-"))
            resume(board, *name);
    digest_publish(board);
    g_autoptr(GSource) timer = g_timeout_source_new_seconds(
        (guint)MIN(setting(board, "interval"), G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND));
    g_source_set_callback(timer, sweep_once, g_memdup2(&(Sweep){board, digest_today()}, sizeof(Sweep)),
                          sweep_free);
    g_source_attach(timer, board->context);
}
