#include "server/events.h"

#include "board/observers.h"
#include "server/access/accounts.h"

enum {
    RING_SIZE = 4096,
    MOST_STREAMS = 768,
    MOST_STREAMS_EACH = 256,
    MOST_SCOPES = 1024,
};

/* Both are GRefStrings. */
typedef struct {
    char *scope, *text;
} Entry;

struct Events {
    Site *site;
    gulong stop_handler;
    GMutex lock; /* guards what follows */
    GCond news;
    Entry ring[RING_SIZE];
    guint64 count;      /* of entries, ever */
    GPtrArray *readers; /* Reader *, borrowed */
    json_t *scopes;     /* of some tasks, by name */
};

struct Reader {
    Events *events;
    char *account, *token;
    guint64 place;
    gboolean is_greeted;
};

static void entry_clear(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->scope, g_ref_string_release);
    g_clear_pointer(&entry->text, g_ref_string_release);
}

void event_append(GString *out, const json_t *data)
{
    g_autofree char *text = json_to_text(data);
    g_string_append_printf(out, "data: %s\n\n", text);
}

/* Under the lock. */
static void put(Events *events, const char *scope, const json_t *notice)
{
    g_autoptr(GString) text = g_string_new(NULL);
    event_append(text, notice);
    Entry *entry = &events->ring[events->count++ % RING_SIZE];
    entry_clear(entry);
    *entry = (Entry){g_ref_string_new_intern(scope), g_ref_string_new(text->str)};
    g_cond_broadcast(&events->news);
}

void site_publish(Site *site, const char *scope, json_t *notice)
{
    g_autoptr(json_t) owned = notice;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&site->events->lock);
    put(site->events, scope, owned);
}

static const char *scope_of(Events *events, const char *task)
{
    if (!json_text(events->scopes, task)) {
        if (json_object_size(events->scopes) >= MOST_SCOPES)
            json_object_clear(events->scopes);
        g_autofree char *scope = task_scope(events->site->workspace, task);
        json_set_text(events->scopes, task, scope);
    }
    return json_text(events->scopes, task);
}

/* A notice says what changed and not how, but for the words of a reply. */
static void observe(json_t *event, gpointer data)
{
    Events *events = data;
    const char *task = json_text(event, "task");
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&events->lock);
    if (json_text_is(event, "type", "opened"))
        json_object_del(events->scopes, task);
    if (events->readers->len == 0)
        return;
    const char *scope = scope_of(events, task);
    g_autoptr(json_t) notice =
        json_pack("{ss ss ss ss* sO*}", "type", json_text(event, "type"), "task", task, "scope", scope,
                  "step", json_text(event, "step"), "seq", json_object_get(event, "seq"));
    if (json_text_is(event, "type", "words"))
        json_object_update(notice, event);
    put(events, scope, notice);
}

static void wake_readers(G_GNUC_UNUSED GCancellable *stopping, Events *events)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&events->lock);
    g_cond_broadcast(&events->news);
}

Events *events_new(Site *site)
{
    Events *events = g_new0(Events, 1);
    events->site = site;
    events->readers = g_ptr_array_new();
    events->scopes = json_object();
    g_mutex_init(&events->lock);
    g_cond_init(&events->news);
    events->stop_handler = g_cancellable_connect(site->stopping, G_CALLBACK(wake_readers), events, NULL);
    board_observe(site->board, observe, events);
    return events;
}

void events_free(Events *events)
{
    board_unobserve(events->site->board, events);
    g_cancellable_disconnect(events->site->stopping, events->stop_handler);
    for (gsize i = 0; i < RING_SIZE; i++)
        entry_clear(&events->ring[i]);
    g_ptr_array_unref(events->readers);
    json_decref(events->scopes);
    g_cond_clear(&events->news);
    g_mutex_clear(&events->lock);
    g_free(events);
}

guint events_count_streams(Events *events)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&events->lock);
    return events->readers->len;
}

Reader *reader_new(Events *events, const char *account, const char *token)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&events->lock);
    guint own = 0;
    for (guint i = 0; i < events->readers->len; i++)
        own += g_str_equal(((Reader *)events->readers->pdata[i])->account, account);
    if (own >= MOST_STREAMS_EACH || events->readers->len >= MOST_STREAMS)
        return NULL;
    Reader *reader = g_new(Reader, 1);
    *reader = (Reader){events, g_strdup(account), g_strdup(token), .place = events->count};
    g_ptr_array_add(events->readers, reader);
    return reader;
}

void reader_free(gpointer data)
{
    g_autofree Reader *reader = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->events->lock);
    g_ptr_array_remove_fast(reader->events->readers, reader);
    g_free(reader->account);
    g_free(reader->token);
}

/* A reader that the ring has overtaken is greeted again, which tells it to fetch everything anew. */
static GArray *wait_for_entries(Reader *reader, gint64 until)
{
    Events *events = reader->events;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&events->lock);
    while (reader->is_greeted && reader->place == events->count &&
           !g_cancellable_is_cancelled(events->site->stopping) &&
           g_cond_wait_until(&events->news, &events->lock, until))
        continue;
    if (events->count - reader->place > RING_SIZE) {
        reader->place = events->count;
        reader->is_greeted = FALSE;
    }
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    for (; reader->place < events->count; reader->place++) {
        const Entry *entry = &events->ring[reader->place % RING_SIZE];
        g_array_append_vals(
            entries, &(Entry){g_ref_string_acquire(entry->scope), g_ref_string_acquire(entry->text)}, 1);
    }
    return entries;
}

gboolean reader_next(gpointer data, GString *out)
{
    Reader *reader = data;
    const Site *site = reader->events->site;
    gint64 until = g_get_monotonic_time() + HEARTBEAT_SECONDS * G_TIME_SPAN_SECOND;
    while (out->len == 0) {
        g_autoptr(GArray) entries = wait_for_entries(reader, until);
        g_autoptr(Account) account = accounts_identify(site->accounts, reader->token);
        if (!account || g_cancellable_is_cancelled(site->stopping))
            return FALSE;
        if (!reader->is_greeted)
            g_string_append(out, "retry: 1000\ndata: {\"type\":\"hello\"}\n\n");
        reader->is_greeted = TRUE;
        for (guint i = 0; i < entries->len; i++)
            if (account_may(account, RIGHT_SEE, g_array_index(entries, Entry, i).scope))
                g_string_append(out, g_array_index(entries, Entry, i).text);
        if (g_get_monotonic_time() >= until)
            g_string_append(out, EVENT_HEARTBEAT);
    }
    return TRUE;
}
