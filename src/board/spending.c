#include "board/spending.h"

#include "board/task.h"

struct Spending {
    char *workspace;
    json_t *today; /* NULL until a budget first needs it */
    Journal *journal;
    GMutex lock;
};

static char *journal_path(const char *workspace)
{
    return g_build_filename(workspace, "logs", "journal.jsonl", NULL);
}

Spending *spending_open(const char *workspace, GError **error)
{
    g_autofree char *path = journal_path(workspace);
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
    g_free(spending->workspace);
    g_free(spending);
}

char *spending_day(const json_t *event)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_text_or_empty(event, "time"), NULL);
    g_autoptr(GDateTime) local = time ? g_date_time_to_local(time) : NULL;
    return local ? g_date_time_format(local, "%F") : g_strdup("");
}

static void tally(json_t *today, const json_t *entry)
{
    g_autofree char *day = json_text(entry, "day") ? g_strdup(json_text(entry, "day")) : spending_day(entry);
    if (!json_text_is(today, "day", day))
        return;
    usage_add(today, entry);
    if (json_text_is(entry, "type", "allowed"))
        json_object_set(today, json_text_or_empty(entry, "limit"), json_object_get(entry, "ceiling"));
}

static gboolean append(Spending *spending, const json_t *entry, GError **error)
{
    g_autoptr(json_t) written = journal_append(spending->journal, entry, error);
    if (written && spending->today)
        tally(spending->today, written);
    return written != NULL;
}

gboolean spending_allow(Spending *spending, const char *day, const char *limit, double ceiling,
                        GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    g_autoptr(json_t) entry =
        json_pack("{ss ss ss sf}", "type", "allowed", "day", day, "limit", limit, "ceiling", ceiling);
    return append(spending, entry, error);
}

json_t *spending_today(Spending *spending, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *day = g_date_time_format(now, "%F");
    if (!json_text_is(spending->today, "day", day)) {
        g_autoptr(json_t) entries = spending_read(spending->workspace, error);
        if (!entries)
            return NULL;
        json_decref(spending->today);
        spending->today = json_pack("{ss}", "day", day);
        json_each (entry, entries)
            tally(spending->today, entry);
    }
    return json_deep_copy(spending->today);
}

gboolean spending_deliver(Spending *spending, const char *task, const Journal *source, const json_t *event,
                          gboolean recovering, GError **error)
{
    g_autofree char *id = g_strdup_printf("%s:%" G_GINT64_FORMAT, journal_id(source), json_int(event, "seq"));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spending->lock);
    if (recovering && journal_has_id(spending->journal, id))
        return TRUE;
    g_autoptr(json_t) entry =
        json_pack("{ss ss ss ss? ss? sO sI}", "type", "spent", "id", id, "task", task, "role",
                  json_text(event, "role"), "model", json_text(event, "model"), "usage",
                  json_object_get(event, "usage"), "ms", (json_int_t)json_int(event, "ms"));
    return append(spending, entry, error);
}

json_t *spending_read(const char *workspace, GError **error)
{
    g_autofree char *path = journal_path(workspace);
    return journal_read(path, error);
}
