/* /api/usage */
#include "board/usage_index.h"
#include "server/listing.h"

static const char titles_sql[] = "SELECT task, title FROM tasks WHERE task IN (SELECT json_extract(value, "
                                 "'$.name') FROM json_each(:tasks))";

static gboolean add_titles(const Exchange *exchange, json_t *report, GError **error)
{
    g_autoptr(json_t) titles = listing_rows(exchange, titles_sql, report, error);
    json_each (row, json_object_get(report, "tasks"))
        json_each (titled, titles)
            if (json_text_is(titled, "task", json_text(row, "name")))
                json_set_text(row, "title", json_text(titled, "title"));
    return titles != NULL;
}

/* The totals still count them. */
static void drop_hidden_tasks(const Exchange *exchange, json_t *rows)
{
    for (gsize i = json_array_size(rows); exchange->account->kind != ADMIN && i-- > 0;)
        if (!require_task(exchange, json_text_or_empty(json_array_get(rows, i), "name"), RIGHT_SEE, NULL))
            json_array_remove(rows, i);
}

static json_t *usage(Exchange *exchange, GError **error)
{
    const json_t *query = exchange->query;
    UsageQuery wanted = {(int)json_int(query, "days"), json_text(query, "measure"),
                         json_text(query, "split")};
    g_autoptr(json_t) report = usage_report(exchange->site->workspace, &wanted, error);
    drop_hidden_tasks(exchange, json_object_get(report, "tasks"));
    return report && add_titles(exchange, report, error) ? g_steal_pointer(&report) : NULL;
}

const Endpoint routes_usage[] = {
    {"GET", "/api/usage", ADMIN | VIEWER, .serve = usage},
    {0},
};
