#include "board/spending.h"

struct Spending {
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
    spending->journal = journal;
    g_mutex_init(&spending->lock);
    return spending;
}

void spending_close(Spending *spending)
{
    journal_close(spending->journal);
    g_mutex_clear(&spending->lock);
    g_free(spending);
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
    g_autoptr(json_t) written = journal_append(spending->journal, entry, error);
    return written != NULL;
}

json_t *spending_read(const char *workspace, GError **error)
{
    g_autofree char *path = journal_path(workspace);
    return journal_read(path, error);
}
