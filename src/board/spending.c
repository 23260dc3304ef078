#include "board/spending.h"

struct Spending {
    char *workspace;
    json_t *today, *purses; /* each NULL until a budget first needs it */
    Journal *journal;
    GMutex lock;
};

char *spending_path(const char *workspace)
{
    return g_build_filename(workspace, "logs", "journal.jsonl", NULL);
}

Spending *spending_open(const char *workspace, GError **error)
{
    g_autofree char *path = spending_path(workspace);
    Journal *journal = journal_open(path, error);
    if (!journal)
        return NULL;
    Spending *spending = g_new0(Spending, 1);
    spending->workspace = g_strdup(workspace);
    spending->journal = journal;
    g_mutex_init(&spending->lock);
    return spending;
}

void spending_close(Spending *spending)
{
    journal_close(spending->journal);
    g_mutex_clear(&spending->lock);
    json_decref(spending->today);
    json_decref(spending->purses);
    g_free(spending->workspace);
    g_free(spending);
}

char *spending_day(const json_t *event)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_text_or_empty(event, "time"), NULL);
    g_autoptr(GDateTime) local = time ? g_date_time_to_local(time) : NULL;
    return local ? g_date_time_format(local, "%F") : g_strdup("");
}

static void tally(json_t *totals, const json_t *entry)
{
    usage_add(totals, entry);
    if (json_text_is(entry, "type", "allowed"))
        json_object_set(totals, json_text_or_empty(entry, "limit"), json_object_get(entry, "ceiling"));
}

static void tally_day(json_t *today, const json_t *entry)
{
    g_autofree char *day = json_text(entry, "day") ? g_strdup(json_text(entry, "day")) : spending_day(entry);
    if (json_text_is(today, "day", day))
        tally(today, entry);
}

static void tally_purse(json_t *purses, const json_t *entry)
{
    const char *named = json_text_or_empty(entry, json_text(entry, "purse") ? "purse" : "id");
    g_autofree char *purse = g_strndup(named, strcspn(named, ":"));
    if (!json_object_get(purses, purse))
        json_object_set_new(purses, purse, json_object());
    tally(json_object_get(purses, purse), entry);
}

static gboolean append(Spending *spending, const json_t *entry, GError **error)
{
    g_autoptr(json_t) written = journal_append(spending->journal, entry, error);
    if (written && spending->today)
        tally_day(spending->today, written);
    if (written && spending->purses)
        tally_purse(spending->purses, written);
    return written != NULL;
}

gboolean spending_allow(Spending *spending, const char *purse, const json_t *question, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    const char *day = json_text(question, "day");
    g_autoptr(json_t) entry =
        json_pack("{ss ss ss sO}", "type", "allowed", day ? "day" : "purse", day ? day : purse, "limit",
                  json_text(question, "limit"), "ceiling", json_object_get(question, "ceiling"));
    return append(spending, entry, error);
}

/* Adds every entry to `empty`, which then replaces *totals. */
static gboolean recount(const Spending *spending, json_t **totals, json_t *empty,
                        void (*add)(json_t *totals, const json_t *entry), GError **error)
{
    g_autoptr(json_t) fresh = empty;
    g_autoptr(json_t) entries = spending_read(spending->workspace, error);
    if (!entries)
        return FALSE;
    json_each (entry, entries)
        add(fresh, entry);
    json_decref(*totals);
    *totals = g_steal_pointer(&fresh);
    return TRUE;
}

json_t *spending_today(Spending *spending, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *day = g_date_time_format(now, "%F");
    if (!json_text_is(spending->today, "day", day) &&
        !recount(spending, &spending->today, json_pack("{ss}", "day", day), tally_day, error))
        return NULL;
    return json_deep_copy(spending->today);
}

json_t *spending_purse(Spending *spending, const char *purse, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    if (!spending->purses && !recount(spending, &spending->purses, json_object(), tally_purse, error))
        return NULL;
    const json_t *totals = json_object_get(spending->purses, purse);
    return totals ? json_deep_copy(totals) : json_object();
}

static json_t *spent_entry(const char *id, const Task *task, const json_t *use)
{
    return json_pack("{ss ss* ss* ss* ss? ss? sO sI}", "type", "spent", "id", id, "task",
                     task ? task->name : NULL, "purse", task ? json_text(task->opened, "purse") : NULL,
                     "role", json_text(use, "role"), "model", json_text(use, "model"), "usage",
                     json_object_get(use, "usage"), "ms", (json_int_t)json_int(use, "ms"));
}

gboolean spending_add(Spending *spending, const json_t *use, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    g_autoptr(json_t) entry = spent_entry(NULL, NULL, use);
    return append(spending, entry, error);
}

static char *entry_id(const Journal *source, const json_t *event)
{
    return g_strdup_printf("%s:%" G_GINT64_FORMAT, journal_id(source), json_int(event, "seq"));
}

gboolean spending_deliver(Spending *spending, const Task *task, const Journal *source, const json_t *event,
                          GError **error)
{
    g_autofree char *id = entry_id(source, event);
    g_autoptr(json_t) entry = spent_entry(id, task, event);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    return append(spending, entry, error);
}

gboolean spending_has(Spending *spending, const Journal *source, const json_t *event)
{
    g_autofree char *id = entry_id(source, event);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    return journal_has_id(spending->journal, id);
}

/* Without the lock, so that no task waits for another's sync. */
gboolean spending_sync(Spending *spending, GError **error)
{
    return journal_sync(spending->journal, error);
}

json_t *spending_read(const char *workspace, GError **error)
{
    g_autofree char *path = spending_path(workspace);
    return journal_read(path, error);
}
