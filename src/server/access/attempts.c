#include "server/access/attempts.h"

enum {
    WINDOW_SECONDS = 300,
    MOST_BY_NAME = 5,
    MOST_BY_ADDRESS = 20,
    MOST_TALLIES = 10000,
};

typedef struct {
    int count;
    gint64 until;
} Tally;

struct Attempts {
    GMutex lock;
    GHashTable *by_name, *by_address; /* to Tally * */
};

Attempts *attempts_new(void)
{
    Attempts *attempts = g_new(Attempts, 1);
    g_mutex_init(&attempts->lock);
    attempts->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    attempts->by_address = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return attempts;
}

void attempts_free(Attempts *attempts)
{
    g_mutex_clear(&attempts->lock);
    g_hash_table_unref(attempts->by_name);
    g_hash_table_unref(attempts->by_address);
    g_free(attempts);
}

static gboolean has_lapsed(G_GNUC_UNUSED gpointer key, gpointer tally, gpointer now)
{
    return ((Tally *)tally)->until <= *(gint64 *)now;
}

static gint64 wait_for(GHashTable *tallies, const char *key, int most, gint64 now)
{
    g_hash_table_foreach_remove(tallies, has_lapsed, &now);
    const Tally *tally = g_hash_table_lookup(tallies, key);
    if (tally)
        return tally->count >= most ? tally->until - now : 0;
    return g_hash_table_size(tallies) >= MOST_TALLIES ? WINDOW_SECONDS : 0;
}

static void count(GHashTable *tallies, const char *key, gint64 now)
{
    Tally *tally = g_hash_table_lookup(tallies, key);
    if (tally)
        tally->count++;
    else
        g_hash_table_insert(tallies, g_strdup(key),
                            g_memdup2(&(Tally){1, now + WINDOW_SECONDS}, sizeof(Tally)));
}

gint64 attempts_begin(Attempts *attempts, const char *name, const char *address, gint64 now)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempts->lock);
    gint64 by_name = wait_for(attempts->by_name, name, MOST_BY_NAME, now);
    gint64 by_address = wait_for(attempts->by_address, address, MOST_BY_ADDRESS, now);
    if (by_name || by_address)
        return MAX(by_name, by_address);
    count(attempts->by_name, name, now);
    count(attempts->by_address, address, now);
    return 0;
}

void attempts_forgive(Attempts *attempts, const char *name, const char *address)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&attempts->lock);
    g_hash_table_remove(attempts->by_name, name);
    Tally *tally = g_hash_table_lookup(attempts->by_address, address);
    if (tally)
        tally->count--;
}
