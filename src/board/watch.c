/* Carries a task's events to the thread of each request that waits for it. */
#include "board/board_private.h"

#include "base/error.h"

enum {
    TICK_MICROSECONDS = 100000
};

static void drop_notice(gpointer notice)
{
    json_decref(notice);
}

Watch watch_new(const Listener *listener)
{
    return (Watch){listener, g_async_queue_new_full(drop_notice),
                   g_ptr_array_new_with_free_func((GDestroyNotify)ledger_release)};
}

void watch_add(Watch *watch, Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    g_ptr_array_add(ledger->watchers, watch->notices);
    g_ptr_array_add(watch->ledgers, ledger_hold(ledger));
}

gboolean listener_hear(const Listener *listener, const json_t *notice, GError **error)
{
    return !listener || listener->hear(notice, listener->data) ||
           fail(error, CADRE_ERROR_CANCELLED, _("Interrupted. Run the same command to resume."));
}

gboolean watch_relay(Watch *watch, GError **error)
{
    json_t *next = g_async_queue_timeout_pop(watch->notices, TICK_MICROSECONDS);
    do {
        g_autoptr(json_t) notice = next;
        if (!listener_hear(watch->listener, notice, error))
            return FALSE;
    } while ((next = g_async_queue_try_pop(watch->notices)));
    return TRUE;
}

void watch_drain(Watch *watch)
{
    if (g_async_queue_length(watch->notices) > 0)
        watch_relay(watch, NULL);
}

void watch_clear(Watch *watch)
{
    for (guint i = 0; i < watch->ledgers->len; i++) {
        Ledger *ledger = watch->ledgers->pdata[i];
        LEDGER_LOCKED(ledger);
        g_ptr_array_remove(ledger->watchers, watch->notices);
        if (!ledger->is_unattended && ledger->watchers->len == 0)
            scheduler_pause(ledger);
    }
    g_ptr_array_unref(watch->ledgers);
    g_async_queue_unref(watch->notices);
}
