/* A task that the host has open for writing. Recording is the only way to change it.
 *
 * The lock guards every member, and is never held across a model call or a tool. A thread that has a busy
 * step may read that step and its ancestors without it: nothing else changes those. */
#pragma once

#include "board/board.h"
#include "board/spending.h"
#include "board/task.h"

#include <gio/gio.h>

typedef struct {
    GRecMutex lock;
    Board *board; /* borrowed */
    guint users;  /* guarded by the board's lock; it is not closed while it has any */
    Task *task;
    Journal *journal;
    Spending *spending;  /* borrowed */
    json_t *unaccounted; /* model calls that `spending` could not take yet, oldest first */
    gboolean has_spent;  /* since the last sync, for all that is known */
    char *store;
    GPtrArray *watchers; /* borrowed GAsyncQueue *, which each get a reference to every notice */

    /* The scheduler's. */
    gboolean running;
    gboolean is_unattended; /* this run goes on without a watcher */
    gint64 stirred_at;      /* the monotonic time of its last notice */
    gboolean wakes_again;   /* it was woken while it was pausing */
    GHashTable *alarms;     /* a sleeping step's id, to the GSource of its timer */
    guint busy;             /* steps of the plan that threads have */
    GCancellable *cancel;   /* this run's */
    json_t *stamps;         /* the size and time of each file in the inbox when this run began */
    GError *halt;           /* what stopped this run, short of failing the task */
} Ledger;

/* Holds the lock until the end of the block. */
#define LEDGER_LOCKED(ledger)                                                                                \
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&(ledger)->lock)

Ledger *ledger_open(const char *workspace, const char *name, Spending *spending, GError **error);
void ledger_close(Ledger *ledger);

/* Each use of a ledger ends with a release, which must come after its lock is let go. */
Ledger *ledger_hold(Ledger *ledger);
void ledger_release(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_release)

/* Appends, folds and announces the event. Takes it over, so that callers can build it in place. */
gboolean ledger_record(Ledger *ledger, json_t *event, GError **error);
gboolean ledger_sync(Ledger *ledger, GError **error);

/* Tells the watchers something, with "task" added, without recording it. Takes it over. */
void ledger_announce(Ledger *ledger, json_t *notice);
