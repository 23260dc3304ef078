#include "model/pool.h"

enum {
    FIRST_OUTAGE_SECONDS = 60,
    MOST_DOUBLINGS = 4,
    LONGEST_OUTAGE_SECONDS = 3600,
};

G_LOCK_DEFINE_STATIC(pools);

static guint mark_of(const json_t *messages, gsize count)
{
    guint mark = 0;
    for (gsize i = 0; i < count; i++) {
        g_autofree char *text = json_to_text(json_array_get(messages, i));
        mark = mark * 31 + g_str_hash(text);
    }
    return mark;
}

/* A turn's last prompt is all that comes before its last reply. Forms that merely share examples differ. */
static guint earlier_mark(const json_t *messages)
{
    gsize count = json_array_size(messages);
    while (count && !json_text_is(json_array_get(messages, --count), "role", "assistant"))
        continue;
    return mark_of(messages, count);
}

static Answered find_answer(const Server *server, guint mark)
{
    for (guint i = 0; mark && i < ANSWERS_KEPT; i++)
        if (server->answered[i].mark == mark)
            return server->answered[i];
    return (Answered){0};
}

static gboolean is_up(const Server *server)
{
    return server->down_until <= g_get_monotonic_time();
}

static gboolean is_better(const Server *server, const Server *best, guint mark)
{
    if (is_up(server) != is_up(best))
        return is_up(server);
    if (server->settings != best->settings || find_answer(best, mark).mark)
        return FALSE;
    return find_answer(server, mark).mark || server->load < best->load;
}

Pick pool_take(GPtrArray *servers, const json_t *messages)
{
    guint mark = servers->len > 1 ? earlier_mark(messages) : 0;
    G_LOCK(pools);
    Server *best = servers->pdata[0];
    for (guint i = 1; i < servers->len; i++)
        best = is_better(servers->pdata[i], best, mark) ? servers->pdata[i] : best;
    g_ptr_array_remove(servers, best);
    Pick pick = {best, .is_on_trial = best->failures > 0};
    for (guint i = 0; i < servers->len; i++) {
        const Server *other = servers->pdata[i];
        pick.has_relief |= is_up(other);
        pick.has_twin |= is_up(other) && other->settings == best->settings;
    }
    best->load++;
    G_UNLOCK(pools);
    return pick;
}

void pool_release(Server *server)
{
    G_LOCK(pools);
    server->load--;
    G_UNLOCK(pools);
}

void pool_note_outage(Server *server, gint64 asked_seconds)
{
    G_LOCK(pools);
    /* Requests that fail together are one outage. */
    if (is_up(server)) {
        gint64 usual = (gint64)FIRST_OUTAGE_SECONDS << MIN(server->failures, (guint)MOST_DOUBLINGS);
        gint64 seconds = asked_seconds > 0 ? MIN(asked_seconds, LONGEST_OUTAGE_SECONDS) : usual;
        server->down_until = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
        server->failures++;
    }
    G_UNLOCK(pools);
}

void pool_note_answer(Server *server, const json_t *messages, gsize tokens, gsize estimate)
{
    Answered answer = {mark_of(messages, json_array_size(messages)), tokens, estimate};
    G_LOCK(pools);
    server->answered[server->answers++ % ANSWERS_KEPT] = answer;
    server->failures = 0;
    server->down_until = 0;
    G_UNLOCK(pools);
}

Answered pool_recall(const Server *server, const json_t *messages)
{
    guint mark = earlier_mark(messages);
    G_LOCK(pools);
    Answered answer = find_answer(server, mark);
    G_UNLOCK(pools);
    return answer;
}
