/* The worker's main loop, and a thread for each lane that it fits. A lane is pulled from only while a slot is
 * free, so a ticket never waits behind another worker's long turn. */
#include "board/remote/worker/lease.h"

#include "base/error.h"
#include "board/remote/lane.h"
#include "board/remote/roster.h"

enum {
    LISTEN_MS = 100,
    PULL_MS = 1000,
    TIDY_SECONDS = 60 * 60,
    MOST_LANES = 256,
};

/* Owns its members. */
typedef struct {
    Bench bench;
    GThreadPool *pool;
    GHashTable *pullers;    /* a lane's name, to its Puller * */
    natsSubscription *news; /* of lanes */
    char *trouble;          /* what was last said of the broker */
    gint64 tidied_at;
    GMutex lock; /* guards `busy` */
    GCond freed;
    gint64 busy;
} Worker;

/* Owns all but the worker. */
typedef struct {
    Worker *worker;
    json_t *lane;
    natsSubscription *subscription;
    GThread *thread;
} Puller;

typedef struct {
    Puller *puller;
    natsMsg *ticket;
} Drawn;

static gboolean has_free_slot(const Worker *worker)
{
    return worker->busy < json_int(worker->bench.entry, "slots");
}

static gboolean await_slot(Worker *worker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    while (!has_free_slot(worker) && !g_atomic_int_get(&worker->bench.is_leaving))
        g_cond_wait(&worker->freed, &worker->lock);
    return !g_atomic_int_get(&worker->bench.is_leaving);
}

/* Another lane may have filled the last slot meanwhile. */
static gboolean take_slot(Worker *worker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    gboolean is_taken = has_free_slot(worker) && !g_atomic_int_get(&worker->bench.is_leaving);
    worker->busy += is_taken;
    return is_taken;
}

static void run_drawn(gpointer data, gpointer owner)
{
    g_autofree Drawn *drawn = data;
    Worker *worker = owner;
    lease_run(&worker->bench, drawn->puller->lane, drawn->ticket);
    libnats.natsMsg_Destroy(drawn->ticket);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
    worker->busy--;
    g_cond_broadcast(&worker->freed);
}

static gpointer pull(gpointer data)
{
    Puller *puller = data;
    Worker *worker = puller->worker;
    while (await_slot(worker)) {
        g_autoptr(natsMsg) ticket = lane_pull(worker->bench.broker, puller->subscription, PULL_MS);
        if (ticket && take_slot(worker))
            g_thread_pool_push(worker->pool,
                               g_memdup2(&(Drawn){puller, g_steal_pointer(&ticket)}, sizeof(Drawn)), NULL);
        else if (ticket)
            libnats.natsMsg_NakWithDelay(ticket, 0, NULL);
    }
    return NULL;
}

static void puller_free(gpointer data)
{
    Puller *puller = data;
    libnats.natsSubscription_Destroy(puller->subscription);
    json_decref(puller->lane);
    g_free(puller);
}

static gboolean join_lanes(Worker *worker, GError **error)
{
    g_autoptr(json_t) lanes = lanes_list(worker->bench.broker, error);
    const char *name;
    json_t *lane;
    json_object_foreach (lanes, name, lane) {
        if (g_hash_table_contains(worker->pullers, name) || !lane_fits(lane, worker->bench.entry) ||
            g_hash_table_size(worker->pullers) >= MOST_LANES)
            continue;
        natsSubscription *subscription = lane_join(worker->bench.broker, lane, error);
        if (!subscription)
            return FALSE;
        Puller *puller = g_memdup2(&(Puller){worker, json_incref(lane), subscription, NULL}, sizeof(Puller));
        puller->thread = g_thread_new("lane", pull, puller);
        g_hash_table_insert(worker->pullers, g_strdup(name), puller);
    }
    return lanes != NULL;
}

static gboolean sign_roster(Worker *worker, GError **error)
{
    g_autoptr(json_t) entry = json_copy(worker->bench.entry);
    g_mutex_lock(&worker->lock);
    json_object_set_new(entry, "busy", json_integer(worker->busy));
    if (!worker->busy && time(NULL) - worker->tidied_at > TIDY_SECONDS) {
        bench_tidy(&worker->bench);
        worker->tidied_at = time(NULL);
    }
    g_mutex_unlock(&worker->lock);
    return roster_sign(worker->bench.broker, entry, error);
}

static gboolean reach_broker(Worker *worker, GError **error)
{
    Bench *bench = &worker->bench;
    if (!bench->broker && !(bench->broker = broker_connect(bench->config, error)))
        return FALSE;
    if (!bench->entry)
        bench->entry = bench_describe(bench);
    return worker->news || (worker->news = broker_listen(bench->broker, SUBJECT_LANES, "", error));
}

/* Only a mistake in the settings is an error. Of anything else it says when it begins and when it is over. */
static gboolean check_in(Worker *worker, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    if (reach_broker(worker, &trouble) && sign_roster(worker, &trouble))
        join_lanes(worker, &trouble);
    if (g_error_matches(trouble, CADRE_ERROR, CADRE_ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&trouble));
        return FALSE;
    }
    const Bench *bench = &worker->bench;
    if (trouble && g_strcmp0(trouble->message, worker->trouble) != 0)
        bench->console->say(_("%s Waiting for it.\n"), trouble->message);
    if (!trouble && worker->trouble)
        bench->console->say(_("The worker %s takes steps from %s, %d at a time, until you press Ctrl-C.\n"),
                            json_text(bench->entry, "name"), bench->broker->url,
                            (int)json_int(bench->entry, "slots"));
    g_free(worker->trouble);
    worker->trouble = trouble ? g_strdup(trouble->message) : NULL;
    return TRUE;
}

static void await_news(Worker *worker)
{
    gint64 until = g_get_monotonic_time() + (worker->trouble ? 1 : ROSTER_RENEW_SECONDS) * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < until && !worker->bench.console->is_interrupted()) {
        g_autoptr(natsMsg) news = NULL;
        if (worker->trouble)
            g_usleep(LISTEN_MS * G_TIME_SPAN_MILLISECOND);
        else if (libnats.natsSubscription_NextMsg(&news, worker->news, LISTEN_MS) != NATS_TIMEOUT)
            return;
    }
}

static void leave(Worker *worker)
{
    g_mutex_lock(&worker->lock);
    g_atomic_int_set(&worker->bench.is_leaving, TRUE);
    g_cond_broadcast(&worker->freed);
    g_mutex_unlock(&worker->lock);
    g_autoptr(GList) pullers = g_hash_table_get_values(worker->pullers);
    for (const GList *puller = pullers; puller; puller = puller->next)
        g_thread_join(((Puller *)puller->data)->thread);
    g_thread_pool_free(worker->pool, FALSE, TRUE);
    g_hash_table_unref(worker->pullers);
    g_clear_pointer(&worker->news, libnats.natsSubscription_Destroy);
    if (worker->bench.broker)
        roster_leave(worker->bench.broker, worker->bench.entry);
}

static void worker_clear(Worker *worker)
{
    leave(worker);
    bench_clear(&worker->bench);
    g_free(worker->trouble);
    g_cond_clear(&worker->freed);
    g_mutex_clear(&worker->lock);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worker, worker_clear)

gboolean worker_run(const Config *config, const Console *console, GError **error)
{
    if (!json_object_get(config->settings, "queue"))
        return fail(error, CADRE_ERROR_INPUT, _("A worker needs [queue] url in config.toml."));
    /* As in the scheduler: left idle, no thread is ending while exit() tears OpenSSL down. */
    g_thread_pool_set_max_unused_threads(-1);
    g_auto(Worker) worker = {.pullers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, puller_free),
                             .trouble = g_strdup("")};
    g_mutex_init(&worker.lock);
    g_cond_init(&worker.freed);
    worker.pool = g_thread_pool_new(run_drawn, &worker, -1, FALSE, NULL);
    if (!bench_set_up(&worker.bench, config, console, error))
        return FALSE;
    for (; !console->is_interrupted(); await_news(&worker))
        if (!check_in(&worker, error))
            return FALSE;
    return TRUE;
}
