/* A row for each conversation that people hold, and all that was said in it. In thread_words, a row's id is
 * its thread's shifted left by 24 bits, plus 0 for the title or the number of an entry. */
#include "board/catalog/private.h"

#include "board/chat/conversation.h"
#include "board/chat/threads.h"

enum {
    SEARCHED_TOKENS = 4000 /* of one entry */
};

static const char schema[] =
    "CREATE TABLE threads (id INTEGER PRIMARY KEY, task TEXT UNIQUE, title TEXT, private INTEGER,"
    " archived INTEGER, updated TEXT, entries INTEGER);"
    "CREATE INDEX threads_by_time ON threads (archived, updated);"
    "CREATE VIRTUAL TABLE thread_words USING fts5(grams, detail = none, columnsize = 0, prefix = '1 "
    "2', " CATALOG_TOKENIZER ")";

#define FIRST_ROW "((SELECT id FROM threads WHERE task = :task) << 24)"

static gboolean enter_words(Catalog *catalog, const Task *task, gsize number, const char *text,
                            GError **error)
{
    g_autofree char *start = text_clip(text ?: "", SEARCHED_TOKENS);
    return catalog_run(
        catalog, "REPLACE INTO thread_words (rowid, grams) VALUES (" FIRST_ROW " + :number, grams(:text))",
        json_pack("{ss sI ss}", "task", task->name, "number", (json_int_t)number, "text", start), error);
}

static const char *words_of(const json_t *entry)
{
    return json_text(entry, "text") ?: json_text(json_object_get(entry, "report") ?: entry, "result");
}

static json_t *row_of(const Task *task, const char *title)
{
    const Conversation *conversation = conversation_of(task);
    gsize count = json_array_size(conversation->entries);
    const json_t *latest = json_array_get(conversation->entries, count - 1) ?: task->opened;
    return json_pack("{ss ss sb sb ss sI}", "task", task->name, "title", title, "private",
                     json_flag(task->opened, "private"), "archived",
                     json_flag(conversation->filing, "archived"), "updated",
                     json_text_or_empty(latest, "time"), "entries", (json_int_t)count);
}

static gboolean update(Catalog *catalog, const Task *task, GError **error)
{
    if (task->way != &conversation_way || json_text(task->opened, "label"))
        return TRUE;
    g_autofree char *title = thread_title(task);
    g_autoptr(json_t) known = catalog_rows(catalog, "SELECT entries FROM threads WHERE task = :task",
                                           json_pack("{ss}", "task", task->name), error);
    if (!known ||
        !catalog_run(
            catalog,
            "REPLACE INTO threads VALUES ((SELECT id FROM threads WHERE task = :task), :task, :title,"
            " :private, :archived, :updated, :entries)",
            row_of(task, title), error) ||
        !enter_words(catalog, task, 0, title, error))
        return FALSE;
    const json_t *entries = conversation_of(task)->entries;
    for (gsize i = (gsize)json_int(json_array_get(known, 0), "entries"); i < json_array_size(entries); i++)
        if (!enter_words(catalog, task, i + 1, words_of(json_array_get(entries, i)), error))
            return FALSE;
    return TRUE;
}

static gboolean forget(Catalog *catalog, const char *task, GError **error)
{
    return catalog_run(catalog,
                       "DELETE FROM thread_words WHERE rowid BETWEEN coalesce(" FIRST_ROW ", 0)"
                       " AND coalesce(" FIRST_ROW " + 0xffffff, 0)",
                       json_pack("{ss}", "task", task), error) &&
           catalog_run(catalog, "DELETE FROM threads WHERE task = :task", json_pack("{ss}", "task", task),
                       error);
}

const CatalogPart catalog_threads = {schema, update, forget};
