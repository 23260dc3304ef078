/* The timers of sleeping steps, as sources on the board's own thread. */
#include "board/board_private.h"

#include "board/readiness.h"

enum {
    LONGEST_MS =
        60000 /* the monotonic clock stands still while the machine sleeps, and the journal's does not */
};

typedef struct {
    Ledger *ledger;
    char *step;
} Alarm;

static void alarm_free(gpointer data)
{
    Alarm *alarm = data;
    ledger_release(alarm->ledger);
    g_free(alarm->step);
    g_free(alarm);
}

static gboolean ring(gpointer data)
{
    Alarm *alarm = data;
    LEDGER_LOCKED(alarm->ledger);
    alarm_clear(alarm->ledger, alarm->step);
    scheduler_advance(alarm->ledger);
    return G_SOURCE_REMOVE;
}

void alarm_set(Ledger *ledger, const Step *step, gint64 ms)
{
    GSource *source = g_timeout_source_new((guint)MIN(ms, LONGEST_MS));
    Alarm alarm = {ledger_hold(ledger), g_strdup(step->id)};
    g_source_set_callback(source, ring, g_memdup2(&alarm, sizeof alarm), alarm_free);
    g_hash_table_insert(ledger->alarms, g_strdup(step->id), source);
    g_source_attach(source, ledger->board->context);
}

static gboolean take_down(gpointer step, gpointer source, gpointer ledger)
{
    readiness_stir(((Ledger *)ledger)->task, step);
    g_source_destroy(source);
    return TRUE;
}

void alarm_clear(Ledger *ledger, const char *step)
{
    GSource *source = step ? g_hash_table_lookup(ledger->alarms, step) : NULL;
    if (!step)
        g_hash_table_foreach_remove(ledger->alarms, take_down, ledger);
    else if (source && take_down((gpointer)step, source, ledger))
        g_hash_table_remove(ledger->alarms, step);
}
