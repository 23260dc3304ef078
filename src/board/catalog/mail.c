/* Every project's messages in one order. A message's "place" is its time in microseconds, moved on where that
 * is taken, so a scan by row id goes by time, in the full-text table too. What filters look at is kept apart
 * from the text, since a filter that matches nothing must read it all. */
#include "board/catalog/private.h"

#include "board/org/conflicts.h"
#include "board/org/mail.h"

enum {
    TITLE_TOKENS = 60
};

/* "marks" has a digit for each message: 1 where it is read, plus 2 where it is open. */
static const char schema[] =
    "CREATE TABLE projects (id INTEGER PRIMARY KEY, task TEXT UNIQUE, title TEXT, paused INTEGER,"
    " unread INTEGER, conflicts INTEGER, updated TEXT, first INTEGER, last INTEGER, names TEXT, marks TEXT);"
    "CREATE TABLE mail (place INTEGER PRIMARY KEY, project INTEGER, id INTEGER, sender TEXT COLLATE NOCASE,"
    " recipient TEXT COLLATE NOCASE, kind TEXT, marks INTEGER);"
    "CREATE INDEX mail_by_project ON mail (project, id);"
    "CREATE TABLE mail_texts (place INTEGER PRIMARY KEY, message JSON_TEXT);"
    "CREATE VIRTUAL TABLE mail_words USING fts5(grams, facets, content = '', detail = column, columnsize = 0,"
    " prefix = '1 2', " CATALOG_TOKENIZER ")";

#define OF_TASK "project = (SELECT id FROM projects WHERE task = :task)"

/* A search for a common word must not visit each message to filter it, so the filters are words too. The
 * table keeps no text, and must be told what a row had in order to delete it. */
#define WORDS_OF_MAIL                                                                                        \
    "place, grams(json_extract(message, '$.content')), 'k' || kind || ' s' || hex(lower(sender))"            \
    " || ' r' || hex(lower(recipient)) || ' p' || project || iif(marks & 1, '', ' unread')"                  \
    " FROM mail JOIN mail_texts USING (place) WHERE " OF_TASK
#define DELETE_WORDS                                                                                         \
    "INSERT INTO mail_words (mail_words, rowid, grams, facets) SELECT 'delete', " WORDS_OF_MAIL

static const char add_words[] =
    "INSERT INTO mail_words (rowid, grams, facets) SELECT " WORDS_OF_MAIL " AND id = :id";

static int marks_of(const json_t *message)
{
    return json_flag(message, "read") + 2 * json_flag(message, "open");
}

static gint64 microseconds_of(const json_t *message)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_text_or_empty(message, "time"), NULL);
    return time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time) : 0;
}

static json_t *lasting_part(const Task *task, const json_t *message)
{
    const Project *project = project_of(task);
    const char *from = json_text(message, "from"), *to = json_text(message, "to");
    gboolean is_spoken_for = json_text_is(message, "by", PERSON) && !project_is_human(project, from);
    json_t *part = message_view(project, message);
    json_object_update_new(part, json_pack("{so ss ss ss sb}", "msg_id",
                                           json_sprintf("%s:%ld", task->name, (long)json_int(message, "id")),
                                           "task", task->name, "from_id", from, "to_id", to, "spoken_for",
                                           is_spoken_for));
    json_object_update_missing_new(part, json_pack("{s[]}", "files"));
    return part;
}

/* Moves *place on to the message's own. */
static gboolean add_message(Catalog *catalog, const Task *task, const json_t *message, gint64 *place,
                            GError **error)
{
    g_autoptr(json_t) row = json_pack(
        "{ss sO sO sO sO si so}", "task", task->name, "id", json_object_get(message, "id"), "from",
        json_object_get(message, "from"), "to", json_object_get(message, "to"), "kind",
        json_object_get(message, "kind"), "marks", marks_of(message), "message", lasting_part(task, message));
    *place = MAX(*place, microseconds_of(message) - 1);
    do {
        json_object_set_new(row, "place", json_integer(++*place));
        if (!catalog_run(catalog,
                         "INSERT INTO mail VALUES (:place, (SELECT id FROM projects WHERE task = :task), :id,"
                         " :from, :to, :kind, :marks) ON CONFLICT (place) DO NOTHING",
                         json_incref(row), error))
            return FALSE;
    } while (sqlite3_changes(catalog->db) == 0);
    return catalog_run(catalog, "INSERT INTO mail_texts VALUES (:place, :message)", json_incref(row),
                       error) &&
           catalog_run(catalog, add_words, json_incref(row), error);
}

static gboolean mark_message(Catalog *catalog, const Task *task, const json_t *message, GError **error)
{
    g_autoptr(json_t) row = json_pack("{ss sO si}", "task", task->name, "id", json_object_get(message, "id"),
                                      "marks", marks_of(message));
    return catalog_run(catalog, DELETE_WORDS " AND id = :id", json_incref(row), error) &&
           catalog_run(catalog, "UPDATE mail SET marks = :marks WHERE id = :id AND " OF_TASK,
                       json_incref(row), error) &&
           catalog_run(catalog, add_words, json_incref(row), error);
}

static json_t *project_row(const Task *task, const GString *marks, gint64 last)
{
    const Project *project = project_of(task);
    g_autoptr(json_t) conflicts = conflicts_open(task);
    g_autofree char *title = text_clip(json_text_or_empty(task->opened, "request"), TITLE_TOKENS);
    json_t *names = json_pack("{ss}", project_person(project), project_person(project));
    json_object_update(names, json_object_get(project->organised, "names"));
    int unread = 0;
    for (gsize i = 0; i < marks->len; i++)
        unread += (marks->str[i] - '0') % 2 == 0;
    const json_t *latest = project_message(project, (gint64)marks->len) ?: task->opened;
    return json_pack("{ss ss sb si si ss sI sI so ss}", "task", task->name, "title", title, "paused",
                     project->is_held, "unread", unread, "conflicts", (int)json_array_size(conflicts),
                     "updated", json_text_or_empty(latest, "time"), "first",
                     (json_int_t)microseconds_of(project_message(project, 1)), "last", (json_int_t)last,
                     "names", names, "marks", marks->str);
}

static gboolean update(Catalog *catalog, const Task *task, GError **error)
{
    if (task->way != &project_way || !project_of(task)->organised)
        return TRUE;
    g_autoptr(json_t) known = catalog_rows(catalog,
                                           "INSERT INTO projects (task) VALUES (:task) ON CONFLICT (task)"
                                           " DO UPDATE SET paused = paused RETURNING last, marks",
                                           json_pack("{ss}", "task", task->name), error);
    if (!known)
        return FALSE;
    g_autoptr(GString) marks = g_string_new(json_text(json_array_get(known, 0), "marks"));
    gint64 place = json_int(json_array_get(known, 0), "last");
    json_each (message, project_of(task)->messages) {
        char mark = (char)('0' + marks_of(message));
        if (message_index == marks->len
                ? !add_message(catalog, task, message, &place, error)
                : marks->str[message_index] != mark && !mark_message(catalog, task, message, error))
            return FALSE;
        g_string_overwrite_len(marks, message_index, &mark, 1);
    }
    return catalog_run(
        catalog,
        "UPDATE projects SET (title, paused, unread, conflicts, updated, first, last, names, marks) ="
        " (:title, :paused, :unread, :conflicts, :updated, :first, :last, :names, :marks)"
        " WHERE task = :task",
        project_row(task, marks, place), error);
}

static gboolean forget(Catalog *catalog, const char *task, GError **error)
{
    static const char *const statements[] = {
        (DELETE_WORDS),
        ("DELETE FROM mail_texts WHERE place IN (SELECT place FROM mail WHERE " OF_TASK ")"),
        ("DELETE FROM mail WHERE " OF_TASK),
        "DELETE FROM projects WHERE task = :task",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(statements); i++)
        if (!catalog_run(catalog, statements[i], json_pack("{ss}", "task", task), error))
            return FALSE;
    return TRUE;
}

const CatalogPart catalog_mail = {schema, update, forget};
