/* /api/digest */
#include "board/digest.h"
#include "server/listing.h"

#define START "CAST(strftime('%s', :date, 'utc') AS INTEGER)"
#define END "CAST(strftime('%s', :date, '+1 day', 'utc') AS INTEGER)"
#define SEEN " FROM digest WHERE may_see(scope) AND finished "
#define DAY "SELECT date(finished, 'unixepoch', 'localtime')"

static const char day_sql[] = "SELECT :date AS date, :today AS today, (SELECT count(*)" SEEN ">= " START
                              " AND finished < " END ") AS count,"
                              " (" DAY SEEN "< " START " ORDER BY finished DESC LIMIT 1) AS earlier,"
                              " (" DAY SEEN ">= " END " ORDER BY finished LIMIT 1) AS later";

static const char runs_sql[] = "SELECT task, request, finished, recovered, result, files" SEEN ">= " START
                               " AND finished < " END " ORDER BY finished DESC LIMIT 200";

static json_t *digest(Exchange *exchange, GError **error)
{
    g_autofree char *today = digest_today();
    const char *date = json_text(exchange->query, "date") ?: today;
    g_autoptr(json_t) values = json_pack("{ss ss}", "date", date, "today", today);
    g_autoptr(json_t) days =
        digest_check_date(date, error) ? listing_rows(exchange, day_sql, values, error) : NULL;
    json_t *runs = days ? listing_rows(exchange, runs_sql, values, error) : NULL;
    if (!runs)
        return NULL;
    json_each (run, runs)
        json_object_set_new(run, "recovered", json_boolean(json_int(run, "recovered")));
    json_t *day = json_incref(json_array_get(days, 0));
    json_object_set_new(day, "runs", runs);
    return day;
}

const Endpoint routes_digest[] = {
    {"GET", "/api/digest", READERS, .serve = digest},
    {0},
};
