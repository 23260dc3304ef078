#include "server/site.h"

#include "board/observers.h"
#include "server/access/accounts.h"
#include "server/events.h"
#include "server/metrics.h"

typedef struct {
    gpointer (*make)(Site *site);
    GDestroyNotify free_state;
    GMutex making;
    gpointer value;
} State;

typedef struct {
    Site *site;
    void (*work)(Site *site, json_t *data);
    json_t *data;
    GThread *thread;
    int is_over; /* atomic */
} Errand;

/* It looks into every task's folder, which the first request need not wait for. */
static void resume_work(Site *site, G_GNUC_UNUSED json_t *unused)
{
    board_keep_going(site->board);
}

Site *site_new(Board *board, const char *stamp, void (*say)(const char *format, ...))
{
    const Config *config = board_config(board);
    Site *site = g_new(Site, 1);
    *site = (Site){board,
                   config->workspace,
                   config,
                   .accounts = accounts_new(config->workspace),
                   .stopping = g_cancellable_new(),
                   .say = say,
                   .states = g_ptr_array_new(),
                   .errands = g_ptr_array_new()};
    g_mutex_init(&site->lock);
    site->events = events_new(site);
    metrics_start(site);
    site->triggers = triggers_start(board, say);
    site_watch_config(site, stamp);
    site_spawn(site, resume_work, NULL);
    return site;
}

static void errand_finish(Errand *errand)
{
    g_thread_join(errand->thread);
    json_decref(errand->data);
    g_free(errand);
}

/* NULL where `array` is empty. */
static gpointer take_last(Site *site, GPtrArray *array)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&site->lock);
    return array->len ? g_ptr_array_steal_index(array, array->len - 1) : NULL;
}

void site_free(Site *site)
{
    triggers_stop(site->triggers);
    for (Errand *errand; (errand = take_last(site, site->errands));)
        errand_finish(errand);
    for (State *state; (state = take_last(site, site->states)); g_free(state)) {
        g_clear_pointer(&state->value, state->free_state);
        g_mutex_clear(&state->making);
    }
    events_free(site->events);
    accounts_free(site->accounts);
    g_object_unref(site->stopping);
    g_ptr_array_unref(site->errands);
    g_ptr_array_unref(site->states);
    g_mutex_clear(&site->lock);
    g_free(site);
}

static gboolean goes_on(G_GNUC_UNUSED const json_t *notice, gpointer stopping)
{
    return !g_cancellable_is_cancelled(stopping);
}

json_t *site_request(Site *site, json_t *request, GError **error)
{
    g_autoptr(json_t) owned = request;
    g_autofree char *id = g_uuid_string_random();
    json_set_text(owned, "id", json_text(owned, "id") ? NULL : id);
    return board_request(site->board, owned, &(Listener){goes_on, site->stopping}, error);
}

static State *state_for(Site *site, gpointer (*make)(Site *site), GDestroyNotify free_state)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&site->lock);
    for (guint i = 0; i < site->states->len; i++)
        if (((State *)site->states->pdata[i])->make == make)
            return site->states->pdata[i];
    State *state = g_memdup2(&(State){.make = make, .free_state = free_state}, sizeof(State));
    g_mutex_init(&state->making);
    g_ptr_array_add(site->states, state);
    return state;
}

/* One that is slow to make holds up only those who need it. */
gpointer site_state(Site *site, gpointer (*make)(Site *site), GDestroyNotify free_state)
{
    State *state = state_for(site, make, free_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state->making);
    return state->value ?: (state->value = make(site));
}

static gpointer run_errand(gpointer data)
{
    Errand *errand = data;
    errand->work(errand->site, errand->data);
    g_atomic_int_set(&errand->is_over, TRUE);
    return NULL;
}

void site_spawn(Site *site, void (*work)(Site *site, json_t *data), json_t *data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&site->lock);
    for (guint i = site->errands->len; i-- > 0;)
        if (g_atomic_int_get(&((Errand *)site->errands->pdata[i])->is_over))
            errand_finish(g_ptr_array_steal_index_fast(site->errands, i));
    Errand *errand = g_memdup2(&(Errand){site, work, .data = data}, sizeof(Errand));
    errand->thread = g_thread_new("errand", run_errand, errand);
    g_ptr_array_add(site->errands, errand);
}
