/* Projects' messages, from the tables of board/catalog/mail.c. */
#include "base/files.h"
#include "board/org/overview.h"
#include "config/team/outline.h"
#include "server/listing.h"

enum {
    MOST_EXPORTED = 20000
};

#define VISIBLE "FROM projects WHERE (:task IS NULL OR task = :task) AND may_see('" SCOPE_PROJECT "' || task)"

/* `place` is the column that the scan goes by. The + keeps SQLite from an index that is not in that order. */
#define LATEST(tables, place)                                                                                \
    "WITH visible AS MATERIALIZED (SELECT id, first, last " VISIBLE ")"                                      \
    " SELECT place, marks, message FROM (SELECT mail.place, marks FROM " tables " " place                    \
    "  BETWEEN max(:since, (SELECT coalesce(min(first), 0) FROM visible))"                                   \
    "  AND min(coalesce(:before - 1, 1 << 62), (SELECT coalesce(max(last), 0) FROM visible))"                \
    "  AND (NOT :unread OR marks & 1 = 0) AND (:kind IS NULL OR kind = :kind)"                               \
    "  AND (:from IS NULL OR sender = :from) AND (:to IS NULL OR recipient = :to)"                           \
    "  AND (:member IS NULL OR sender = :member OR recipient = :member)"                                     \
    "  AND +project IN (SELECT id FROM visible) ORDER BY " place " DESC LIMIT :limit + 1)"                   \
    " CROSS JOIN mail_texts USING (place) ORDER BY place DESC"

/* What was typed, and the filters as the words that board/catalog/mail.c makes of them. */
#define SOUGHT                                                                                               \
    "'grams:(' || sought(:search) || ')' || iif(:unread, ' AND facets:unread', '')"                          \
    " || coalesce(' AND facets:k' || :kind, '')"                                                             \
    " || coalesce(' AND facets:p' || (SELECT id FROM projects WHERE task = :task), '')"                      \
    " || iif(:from IS NULL, '', ' AND facets:s' || hex(lower(:from)))"                                       \
    " || iif(:to IS NULL, '', ' AND facets:r' || hex(lower(:to)))"                                           \
    " || iif(:member IS NULL, '', printf(' AND facets:(s%s OR r%s)', hex(lower(:member)), "                  \
    "hex(lower(:member))))"

static gboolean read_filters(const Exchange *exchange, GError **error)
{
    json_t *query = exchange->query;
    for (const char *const *party = (const char *[]){"from", "to", "member", NULL}; *party; party++) {
        g_autofree char *id = json_text(query, *party) ? member_id(json_text(query, *party)) : NULL;
        json_set_text(query, *party, id);
    }
    const char *given = json_text(query, "from_time");
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autoptr(GDateTime) time = given ? g_date_time_new_from_iso8601(given, local) : NULL;
    if (given && !time)
        return fail(error, CADRE_ERROR_INPUT, _("Write from_time as in 2030-01-31T09:00:00Z."));
    gint64 since =
        MAX(json_int(query, "since"),
            time ? g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time) : 0);
    json_object_set_new(query, "since", json_integer(since));
    return !json_text(query, "task") || require_task(exchange, json_text(query, "task"), RIGHT_SEE, error);
}

static json_t *message_of(const json_t *row)
{
    json_t *message = json_incref(json_object_get(row, "message"));
    json_object_update_new(message, json_pack("{sO sb sb}", "place", json_object_get(row, "place"), "read",
                                              (int)json_int(row, "marks") & 1, "open",
                                              (int)json_int(row, "marks") & 2));
    return message;
}

static json_t *list(Exchange *exchange, GError **error)
{
    static const char all[] = LATEST("mail WHERE", "mail.place");
    static const char found[] = LATEST("mail_words CROSS JOIN mail ON mail.place = mail_words.rowid"
                                       " WHERE mail_words MATCH " SOUGHT " AND",
                                       "mail_words.rowid");
    const char *sql = json_text(exchange->query, "search") ? found : all;
    json_t *page =
        read_filters(exchange, error) ? listing_page(exchange, "messages", sql, NULL, error) : NULL;
    json_t *messages = json_object_get(page, "messages");
    json_each (row, messages)
        json_array_set_new(messages, row_index, message_of(row));
    return page;
}

static json_t *answer_export(Exchange *exchange, const json_t *messages, const char *folder, GError **error)
{
    g_autofree char *name = g_strconcat("messages.", json_text(exchange->query, "format"), NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GBytes) bytes =
        messages_export(messages, path, error) ? g_file_load_bytes(file, NULL, NULL, error) : NULL;
    return bytes ? answer_bytes(exchange, bytes, name, TRUE) : NULL;
}

static json_t *export(Exchange *exchange, GError **error)
{
    json_object_set_new(exchange->query, "limit", json_integer(MOST_EXPORTED));
    g_autoptr(json_t) page = list(exchange, error);
    if (json_flag(page, "more"))
        return refuse(error, MHD_HTTP_BAD_REQUEST,
                      _("At most %d messages are exported at once. Narrow the filters."), MOST_EXPORTED);
    g_autofree char *folder = page ? g_dir_make_tmp("cadre-export-XXXXXX", error) : NULL;
    if (!folder)
        return NULL;
    const json_t *latest = json_object_get(page, "messages");
    g_autoptr(json_t) in_order = json_array();
    for (gsize i = json_array_size(latest); i > 0; i--)
        json_array_append(in_order, json_array_get(latest, i - 1));
    json_t *answer = answer_export(exchange, in_order, folder, error);
    files_remove(folder, NULL);
    return answer;
}

static json_t *members(Exchange *exchange, GError **error)
{
    static const char sql[] = "SELECT key AS id, value AS name FROM (SELECT DISTINCT names " VISIBLE "),"
                              " json_each(names) GROUP BY key ORDER BY value LIMIT 1000";
    json_t *rows = listing_rows(exchange, sql, exchange->query, error);
    return rows ? json_pack("{so}", "members", rows) : NULL;
}

const Endpoint routes_messages[] = {
    {"GET", "/api/messages", READERS, .serve = list},
    {"GET", "/api/messages/export", READERS, .serve = export},
    {"GET", "/api/messages/members", READERS, .serve = members},
    {0},
};
