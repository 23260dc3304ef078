#include "base/cron.h"

#include "base/error.h"

enum {
    MINUTE,
    HOUR,
    DAY,
    MONTH,
    WEEKDAY,
    FIELDS
};

enum {
    HOUR_SECONDS = 3600,
    DAY_SECONDS = 24 * HOUR_SECONDS,
    LONGEST_GAP_DAYS = 366 * 41, /* between two leap days on the same day of the week */
};

static const struct {
    guint64 least, most;
    const char *names; /* three letters each, from `least` on */
} fields[FIELDS] = {
    {0, 59, ""},
    {0, 23, ""},
    {1, 31, ""},
    {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
    {0, 7, "sunmontuewedthufrisat"},
};

static gboolean read_value(int field, const char *word, guint64 *value)
{
    for (gsize i = 0; strlen(word) == 3 && fields[field].names[3 * i]; i++) {
        *value = fields[field].least + i;
        if (g_ascii_strncasecmp(word, fields[field].names + 3 * i, 3) == 0)
            return TRUE;
    }
    return g_ascii_string_to_unsigned(word, 10, fields[field].least, fields[field].most, value, NULL);
}

static gboolean read_range(int field, const char *text, guint64 *first, guint64 *last)
{
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    if (!ends[0] || !read_value(field, ends[0], first) || !read_value(field, ends[ends[1] != NULL], last))
        return FALSE;
    if (field == WEEKDAY && *first > 0 && *last == 0)
        *last = 7;
    return *first <= *last;
}

static gboolean read_item(Cron *cron, int field, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 first = fields[field].least;
    guint64 last = fields[field].most;
    guint64 step = 1;
    if (!parts[0] || (parts[1] && !g_ascii_string_to_unsigned(parts[1], 10, 1, last, &step, NULL)) ||
        (!g_str_equal(parts[0], "*") && !read_range(field, parts[0], &first, &last)))
        return FALSE;
    if (parts[1] && !strchr(parts[0], '-'))
        last = fields[field].most;
    for (guint64 value = first; value <= last; value += step)
        cron->allowed[field] |= (guint64)1 << (field == WEEKDAY ? value % 7 : value);
    return TRUE;
}

static gboolean read_field(Cron *cron, int field, const char *text, GError **error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        if (!read_item(cron, field, *item))
            return fail(error, CADRE_ERROR_INPUT,
                        _("Field %d of the schedule cannot be “%s”. Use *, a list or a range of %d to %d."),
                        field + 1, text, (int)fields[field].least, (int)fields[field].most);
    return TRUE;
}

static gboolean allows(const Cron *cron, int field, gint64 value)
{
    return (cron->allowed[field] >> value & 1) != 0;
}

/* `day` counts from 1970. */
static gboolean fires_on(const Cron *cron, gint64 day)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(day * DAY_SECONDS);
    gboolean by_date = allows(cron, DAY, g_date_time_get_day_of_month(date));
    gboolean by_weekday = allows(cron, WEEKDAY, g_date_time_get_day_of_week(date) % 7);
    return allows(cron, MONTH, g_date_time_get_month(date)) &&
           (cron->either_day ? by_date || by_weekday : by_date && by_weekday);
}

static gboolean ever_fires(const Cron *cron)
{
    for (gint64 day = 0; day < LONGEST_GAP_DAYS; day++)
        if (fires_on(cron, day))
            return TRUE;
    return FALSE;
}

gboolean cron_parse(Cron *cron, const char *text, GError **error)
{
    /* Space of any script parts the fields. An empty field would allow no time, and so never be reached. */
    g_autoptr(GRegex) edges = g_regex_new("^\\s+|\\s+$", 0, 0, NULL);
    g_autofree char *stripped = g_regex_replace_literal(edges, text, -1, 0, "", 0, NULL);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", stripped ?: "", 0, 0);
    if (g_strv_length(words) != FIELDS)
        return fail(error, CADRE_ERROR_INPUT,
                    _("A schedule has five fields: minute, hour, day, month and day of the week."));
    *cron = (Cron){.either_day = *words[DAY] != '*' && *words[WEEKDAY] != '*'};
    for (int field = 0; field < FIELDS; field++)
        if (!read_field(cron, field, words[field], error))
            return FALSE;
    return ever_fires(cron) || fail(error, CADRE_ERROR_INPUT, _("No date fits this schedule."));
}

/* What the zone's clocks show at `time`, in seconds since 1970. */
static gint64 clock_at(GTimeZone *zone, gint64 time)
{
    return time + g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time));
}

static gboolean fires_at(const Cron *cron, gint64 clock)
{
    return allows(cron, MINUTE, clock / 60 % 60) && allows(cron, HOUR, clock / HOUR_SECONDS % 24) &&
           fires_on(cron, clock / DAY_SECONDS);
}

/* The latest that the clocks have shown by `time`, which is not what they show just after going back. */
static gint64 latest_clock(GTimeZone *zone, gint64 time)
{
    gint64 latest = 0;
    for (gint64 earlier = time - (gint64)3 * HOUR_SECONDS; earlier <= time; earlier += 60)
        latest = MAX(latest, clock_at(zone, earlier));
    return latest;
}

gint64 cron_next(const Cron *cron, GTimeZone *zone, gint64 after)
{
    gboolean is_hourly = cron->allowed[HOUR] == (1 << 24) - 1;
    gint64 time = after - after % 60;
    for (gint64 passed = latest_clock(zone, time);;) {
        time += 60;
        gint64 clock = clock_at(zone, time);
        if (is_hourly)
            passed = clock - 60;
        while (passed < clock)
            if (fires_at(cron, passed += 60))
                return time;
    }
}
