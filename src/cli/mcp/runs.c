#include "cli/mcp/runs.h"

#include "board/host.h"

struct Runs {
    const Config *config;
    GMutex lock;
    GHashTable *by_task; /* a name, to its latest Run */
    gint is_ending;
};

typedef struct {
    Runs *runs;
    json_t *request;
    GThread *thread;
    GError *error; /* may be read once it is over */
    gint is_over;
} Run;

static void run_free(gpointer data)
{
    Run *run = data;
    g_thread_join(run->thread);
    json_decref(run->request);
    g_clear_error(&run->error);
    g_free(run);
}

Runs *runs_new(const Config *config)
{
    Runs *runs = g_new(Runs, 1);
    *runs = (Runs){config, .by_task = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, run_free)};
    g_mutex_init(&runs->lock);
    return runs;
}

void runs_free(Runs *runs)
{
    g_atomic_int_set(&runs->is_ending, TRUE);
    g_hash_table_unref(runs->by_task);
    g_mutex_clear(&runs->lock);
    g_free(runs);
}

static gboolean goes_on(G_GNUC_UNUSED const json_t *notice, gpointer runs)
{
    return !g_atomic_int_get(&((Runs *)runs)->is_ending);
}

static gpointer work(gpointer data)
{
    Run *run = data;
    Host *host = host_new(run->runs->config);
    json_decref(host_request(host, json_incref(run->request), &(Listener){goes_on, run->runs}, &run->error));
    host_free(host);
    g_atomic_int_set(&run->is_over, TRUE);
    return NULL;
}

void runs_start(Runs *runs, const char *task, const char *role)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runs->lock);
    Run *run = g_hash_table_lookup(runs->by_task, task);
    if (run && !g_atomic_int_get(&run->is_over))
        return;
    run = g_new(Run, 1);
    *run = (Run){runs, .request = json_pack("{ss s[s] ss*}", "do", "run", "tasks", task, "role", role)};
    run->thread = g_thread_new("run", work, run);
    g_hash_table_insert(runs->by_task, g_strdup(task), run);
}

gboolean runs_is_active(Runs *runs, const char *task, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runs->lock);
    Run *run = g_hash_table_lookup(runs->by_task, task);
    if (!run || !g_atomic_int_get(&run->is_over))
        return run != NULL;
    if (run->error)
        g_propagate_error(error, g_steal_pointer(&run->error));
    g_hash_table_remove(runs->by_task, task);
    return FALSE;
}
