#include "tools/calendar/agenda.h"

#include "base/error.h"
#include "base/phrases.h"

enum {
    MOST_OCCURRENCES = 5000,
    MOST_STEPS = 1000000, /* through all the rules of one file */
    NOTE_TOKENS = 60,
    DAY_SECONDS = 86400,
};

typedef struct {
    json_t *found;
    GTimeZone *zone;
    gint64 from, until;
    Language language;
    json_t *passed; /* the set of occurrences that are excepted, moved or listed already */
    guint steps;
} Agenda;

/* A date, or a time with no zone, is by the calendar's own clock. */
static gint64 unix_time(const Agenda *agenda, icaltimetype time)
{
    if (time.zone && !time.is_date)
        return icaltime_as_timet_with_zone(time, time.zone);
    g_autoptr(GDateTime) local =
        g_date_time_new(agenda->zone, CLAMP(time.year, 1, 9998), CLAMP(time.month, 1, 12), MAX(time.day, 1),
                        time.hour, time.minute, MIN(time.second, 59));
    return local ? g_date_time_to_unix(local) : 0;
}

static GDateTime *shown_time(const Agenda *agenda, gint64 time)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(CLAMP(time, -60000000000, 250000000000));
    return g_date_time_to_timezone(utc, agenda->zone);
}

/* FALSE if it was passed already. */
static gboolean pass(Agenda *agenda, icalcomponent *event, icaltimetype time)
{
    const char *uid = icalcomponent_get_uid(event);
    g_autofree char *key =
        uid ? g_strdup_printf("%" G_GINT64_FORMAT " %s", unix_time(agenda, time), uid)
            : g_strdup_printf("%" G_GINT64_FORMAT " %p", unix_time(agenda, time), (void *)event);
    return !json_object_get(agenda->passed, key) &&
           json_object_set_new_nocheck(agenda->passed, key, json_true()) == 0;
}

static char *describe(const Agenda *agenda, icalcomponent *event, gint64 start, gint64 end)
{
    icaltimetype first = icalcomponent_get_dtstart(event);
    g_autoptr(GDateTime) from = shown_time(agenda, start);
    g_autoptr(GDateTime) to = shown_time(agenda, end);
    g_autofree char *span = calendar_span(from, to, first.is_date, agenda->language);
    GString *line = g_string_new(span);
    const char *parts[] = {icalcomponent_get_summary(event), icalcomponent_get_location(event),
                           icalcomponent_get_description(event)};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *valid = g_utf8_make_valid(parts[i] ?: "", -1);
        g_autofree char *part = text_clip(g_strdelimit(valid, "\r\n", ' '), NOTE_TOKENS);
        if (*part)
            g_string_append_printf(line, " | %s", part);
    }
    icalproperty *property = icalcomponent_get_first_property(event, ICAL_DTSTART_PROPERTY);
    icalparameter *zone = icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER);
    if (zone && !first.zone && !first.is_date)
        phrase_append(g_string_append(line, " | "), agenda->language, "outside.unknown_zone", "zone",
                      icalparameter_get_tzid(zone), NULL);
    return g_string_free(line, FALSE);
}

/* Whole days are counted on the calendar, since a day is not always 24 hours. */
static gint64 end_of(const Agenda *agenda, icalcomponent *event, icaltimetype start)
{
    icaltimetype first = icalcomponent_get_dtstart(event), end = icalcomponent_get_dtend(event);
    gint64 seconds =
        icaltime_is_null_time(end) ? 0 : MAX(unix_time(agenda, end) - unix_time(agenda, first), 0);
    if (!start.is_date)
        return unix_time(agenda, start) + seconds;
    icaltime_adjust(&start, (int)MAX((seconds + DAY_SECONDS / 2) / DAY_SECONDS, 1), 0, 0, 0);
    return unix_time(agenda, start);
}

static void occur(Agenda *agenda, icalcomponent *event, icaltimetype time)
{
    gint64 start = unix_time(agenda, time), end = end_of(agenda, event, time);
    gboolean is_moved = icalcomponent_get_first_property(event, ICAL_RECURRENCEID_PROPERTY) != NULL;
    if (start >= agenda->until || MAX(end, start + 1) <= agenda->from ||
        !(is_moved || pass(agenda, event, time)))
        return;
    g_autofree char *text = describe(agenda, event, start, end);
    json_t *occurrence = json_pack("{sI}", "start", (json_int_t)start);
    json_set_text(occurrence, "text", text);
    json_array_append_new(agenda->found, occurrence);
}

static gboolean has_room(const Agenda *agenda)
{
    return agenda->steps <= MOST_STEPS && json_array_size(agenda->found) <= MOST_OCCURRENCES;
}

/* libical tries each period until one fits the rule, within one call and for centuries if none does. So the
 * rule is made to end soon after the agenda, and periods of less than a day are counted beforehand. */
static void bound_rule(Agenda *agenda, struct icalrecurrencetype *rule, icaltimetype first)
{
    static const gint64 seconds[] = {
        [ICAL_SECONDLY_RECURRENCE] = 1, [ICAL_MINUTELY_RECURRENCE] = 60, [ICAL_HOURLY_RECURRENCE] = 3600};
    gint64 end = agenda->until + DAY_SECONDS;
    if (icaltime_is_null_time(rule->until) || unix_time(agenda, rule->until) > end)
        rule->until = icaltime_from_timet_with_zone(end, FALSE, icaltimezone_get_utc_timezone());
    gboolean skips = rule->by_month[0] != ICAL_RECURRENCE_ARRAY_MAX ||
                     rule->by_month_day[0] != ICAL_RECURRENCE_ARRAY_MAX ||
                     rule->by_year_day[0] != ICAL_RECURRENCE_ARRAY_MAX ||
                     rule->by_day[0] != ICAL_RECURRENCE_ARRAY_MAX;
    gint64 span = unix_time(agenda, rule->until) - unix_time(agenda, first);
    if (skips && rule->freq < G_N_ELEMENTS(seconds))
        agenda->steps += (guint)CLAMP(span / seconds[rule->freq] / MAX(rule->interval, 1), 0, MOST_STEPS + 1);
}

static void follow_rule(Agenda *agenda, icalcomponent *event, struct icalrecurrencetype rule)
{
    icaltimetype first = icalcomponent_get_dtstart(event);
    bound_rule(agenda, &rule, first);
    icalrecur_iterator *iterator = icalrecur_iterator_new(rule, first);
    for (; iterator && has_room(agenda); agenda->steps++) {
        icaltimetype time = icalrecur_iterator_next(iterator);
        time.zone = first.zone;
        if (icaltime_is_null_time(time) || unix_time(agenda, time) >= agenda->until)
            break;
        occur(agenda, event, time);
    }
    g_clear_pointer(&iterator, icalrecur_iterator_free);
}

/* libical keeps one cursor in each component, which its getters move. */
static GPtrArray *properties_of(icalcomponent *event, icalproperty_kind kind)
{
    GPtrArray *properties = g_ptr_array_new();
    for (icalproperty *property = icalcomponent_get_first_property(event, kind); property;
         property = icalcomponent_get_next_property(event, kind))
        g_ptr_array_add(properties, property);
    return properties;
}

static void note_exceptions(Agenda *agenda, icalcomponent *event)
{
    g_autoptr(GPtrArray) all = properties_of(event, ICAL_ANY_PROPERTY);
    for (guint i = 0; i < all->len; i++) {
        icalproperty_kind kind = icalproperty_isa(all->pdata[i]);
        if (kind != ICAL_EXDATE_PROPERTY && kind != ICAL_RECURRENCEID_PROPERTY)
            continue;
        icaltimetype time = icalproperty_get_datetime_with_component(all->pdata[i], event);
        icaltimetype that_day = icalcomponent_get_dtstart(event);
        that_day.year = time.year, that_day.month = time.month, that_day.day = time.day;
        pass(agenda, event, time.is_date && kind == ICAL_EXDATE_PROPERTY ? that_day : time);
    }
}

static void expand(Agenda *agenda, icalcomponent *event)
{
    icaltimetype first = icalcomponent_get_dtstart(event);
    if (icaltime_is_null_time(first) || icalcomponent_get_status(event) == ICAL_STATUS_CANCELLED)
        return;
    occur(agenda, event, first);
    g_autoptr(GPtrArray) rules = properties_of(event, ICAL_RRULE_PROPERTY);
    for (guint i = 0; i < rules->len; i++)
        follow_rule(agenda, event, icalproperty_get_rrule(rules->pdata[i]));
    g_autoptr(GPtrArray) dates = properties_of(event, ICAL_RDATE_PROPERTY);
    for (guint i = 0; i < dates->len; i++) {
        struct icaldatetimeperiodtype date = icalproperty_get_rdate(dates->pdata[i]);
        occur(agenda, event,
              icaltime_is_null_time(date.time)
                  ? date.period.start
                  : icalproperty_get_datetime_with_component(dates->pdata[i], event));
    }
}

static void visit_events(Agenda *agenda, icalcomponent *parent, void (*visit)(Agenda *, icalcomponent *))
{
    for (icalcompiter at = icalcomponent_begin_component(parent, ICAL_ANY_COMPONENT);
         icalcompiter_deref(&at) && has_room(agenda); icalcompiter_next(&at)) {
        icalcomponent *child = icalcompiter_deref(&at);
        if (icalcomponent_isa(child) == ICAL_VEVENT_COMPONENT)
            visit(agenda, child);
        else if (icalcomponent_isa(parent) == ICAL_XROOT_COMPONENT)
            visit_events(agenda, child, visit);
    }
}

gboolean agenda_collect(json_t *found, const Calendar *calendar, GDateTime *from, GDateTime *until,
                        Language language, GError **error)
{
    g_autoptr(json_t) passed = json_object();
    Agenda agenda = {
        found, calendar->zone, g_date_time_to_unix(from), g_date_time_to_unix(until), language, passed, 0};
    visit_events(&agenda, calendar->root, note_exceptions);
    visit_events(&agenda, calendar->root, expand);
    return has_room(&agenda) ||
           fail(error, CADRE_ERROR_INPUT, "Events repeat too often to list. Ask for fewer days.");
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    gint64 first = json_int(*(json_t *const *)a, "start"), second = json_int(*(json_t *const *)b, "start");
    return (first > second) - (first < second);
}

void agenda_append(GString *out, const json_t *found)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    json_each (occurrence, found)
        g_ptr_array_add(sorted, occurrence);
    g_ptr_array_sort(sorted, earliest_first);
    for (guint i = 0; i < sorted->len; i++)
        g_string_append_printf(out, "\n- %s", json_text(sorted->pdata[i], "text"));
}
