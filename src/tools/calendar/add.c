/* calendar_add: puts one event into an .ics file, and leaves every other byte of it as it was. The event's
 * UID is the call's key, so a second try adds nothing. */
#include "base/files.h"
#include "tools/calendar/calendars.h"
#include "tools/outside.h"

#define OWN_CALENDAR "outbox/calendar.ics"
#define EMPTY_CALENDAR "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Cadre//EN\r\nEND:VCALENDAR\r\n"

/* Two steps must not both read a file before either has written it. */
G_LOCK_DEFINE_STATIC(writing);

/* Owns its members. */
typedef struct {
    Calendar calendar;
    char *name;
    GDateTime *start, *end;
    gboolean is_all_day;
} Entry;

static void entry_clear(Entry *entry)
{
    calendar_clear(&entry->calendar);
    g_free(entry->name);
    g_clear_pointer(&entry->start, g_date_time_unref);
    g_clear_pointer(&entry->end, g_date_time_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, entry_clear)

static char *calendar_for(const ToolCall *call)
{
    if (!text_is_blank(json_text(call->arguments, "calendar")))
        return g_strdup(json_text(call->arguments, "calendar"));
    const char *name;
    json_t *settings;
    json_object_foreach ((json_t *)outside_settings(call->desk, "calendar"), name, settings)
        if (!json_flag(settings, "read_only"))
            return g_strdup(name);
    return g_strdup(OWN_CALENDAR);
}

/* A last day is a part of the event, as people mean it. */
static gboolean take_end(Entry *entry, const char *text, GError **error)
{
    gboolean is_date = entry->is_all_day;
    g_autoptr(GDateTime) given = text_is_blank(text)
                                     ? g_date_time_add_hours(entry->start, !is_date)
                                     : calendar_time(text, entry->calendar.zone, &is_date, error);
    if (!given && !text_is_blank(text))
        return FALSE;
    entry->end = given ? g_date_time_add_days(given, is_date) : NULL;
    return (entry->end && is_date == entry->is_all_day &&
            g_date_time_compare(entry->end, entry->start) > 0) ||
           fail(error, CADRE_ERROR_INPUT, "end must come after start, and both must be dates or both times.");
}

static gboolean entry_read(Entry *entry, const ToolCall *call, GError **error)
{
    *entry = (Entry){.name = calendar_for(call)};
    if (!calendar_open(&entry->calendar, call->desk, entry->name, ACCESS_WRITE, error))
        return FALSE;
    entry->start =
        calendar_time(json_text(call->arguments, "start"), entry->calendar.zone, &entry->is_all_day, error);
    return entry->start && take_end(entry, json_text(call->arguments, "end"), error);
}

static gboolean repeats(const json_t *arguments)
{
    return json_text(arguments, "repeat") && !json_text_is(arguments, "repeat", "never");
}

static icaltimetype ical_time(const Entry *entry, GDateTime *time, const icaltimezone *zone)
{
    gint64 shift = entry->is_all_day ? g_date_time_get_utc_offset(time) / G_TIME_SPAN_SECOND : 0;
    icaltimetype converted = icaltime_from_timet_with_zone(
        g_date_time_to_unix(time) + shift, entry->is_all_day, entry->is_all_day ? NULL : zone);
    converted.zone = entry->is_all_day ? NULL : zone;
    return converted;
}

static icalcomponent *event_new(const Entry *entry, const ToolCall *call, const icaltimezone *zone)
{
    const json_t *arguments = call->arguments;
    icalcomponent *event = icalcomponent_new_vevent();
    icalcomponent_set_uid(event, call->key);
    icalcomponent_set_dtstamp(event, icaltime_current_time_with_zone(icaltimezone_get_utc_timezone()));
    icalcomponent_set_dtstart(event, ical_time(entry, entry->start, zone));
    icalcomponent_set_dtend(event, ical_time(entry, entry->end, zone));
    icalcomponent_set_summary(event, json_text(arguments, "title"));
    if (!text_is_blank(json_text(arguments, "location")))
        icalcomponent_set_location(event, json_text(arguments, "location"));
    if (!text_is_blank(json_text(arguments, "notes")))
        icalcomponent_set_description(event, json_text(arguments, "notes"));
    if (repeats(arguments)) {
        struct icalrecurrencetype rule;
        icalrecurrencetype_clear(&rule);
        rule.freq = icalrecur_string_to_freq(json_text(arguments, "repeat"));
        rule.count = (int)json_int(arguments, "times");
        icalcomponent_add_property(event, icalproperty_new_rrule(rule));
    }
    return event;
}

static void append_component(GString *out, icalcomponent *component)
{
    char *text = icalcomponent_as_ical_string_r(component);
    g_string_append(out, text);
    icalmemory_free_buffer(text);
}

/* A repeating event keeps to the clock when summer time begins, so it needs its zone. Others are in UTC. */
static GString *new_lines(const Entry *entry, const ToolCall *call, const char *present)
{
    gboolean needs_zone = repeats(call->arguments) && !entry->is_all_day;
    icaltimezone *utc = icaltimezone_get_utc_timezone();
    icaltimezone *zone =
        needs_zone
            ? icaltimezone_get_builtin_timezone(g_time_zone_get_identifier(entry->calendar.zone)) ?: utc
            : utc;
    GString *lines = g_string_new(NULL);
    g_autofree char *definition = g_strconcat("\nTZID:", icaltimezone_get_tzid(zone), NULL);
    if (zone != utc && !strstr(present, definition))
        append_component(lines, icaltimezone_get_component(zone));
    icalcomponent *event = event_new(entry, call, zone);
    append_component(lines, event);
    icalcomponent_free(event);
    if (!strstr(present, "\r\n"))
        g_string_replace(lines, "\r\n", "\n", 0);
    return lines;
}

/* The tag makes it fail, rather than overwrite, if another program has just saved the file. */
static gboolean insert(const Entry *entry, const ToolCall *call, GError **error)
{
    const Calendar *calendar = &entry->calendar;
    const char *present = calendar->text ?: EMPTY_CALENDAR;
    g_autofree char *upper = g_ascii_strup(present, -1);
    const char *end = g_strrstr(upper, "\nEND:VCALENDAR");
    if (!end)
        return fail(error, CADRE_ERROR_INPUT, _("%s is not a whole iCalendar file. Export it again."),
                    entry->name);
    g_autoptr(GString) lines = new_lines(entry, call, present);
    g_autoptr(GString) text = g_string_insert(g_string_new(present), end + 1 - upper, lines->str);
    g_autofree char *folder = g_path_get_dirname(calendar->path);
    g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), calendar->path);
    return strstr(present, call->key) ||
           (files_make_folder(folder, 0777, error) &&
            g_file_replace_contents(file, text->str, text->len, calendar->etag, FALSE, G_FILE_CREATE_NONE,
                                    NULL, NULL, error) &&
            files_sync(calendar->path, error));
}

static void describe(const Entry *entry, ToolCall *call, const char *name)
{
    g_autofree char *span = calendar_span(entry->start, entry->end, entry->is_all_day, call->desk->language);
    phrase_append(call->text, call->desk->language, name, "calendar", entry->name, "title",
                  json_text(call->arguments, "title"), "when", span, "zone",
                  g_time_zone_get_identifier(entry->calendar.zone), NULL);
    static const char *const details[] = {"location", "notes", "repeat", "times"};
    for (gsize i = 0; i < G_N_ELEMENTS(details); i++) {
        const json_t *value = json_object_get(call->arguments, details[i]);
        if (value)
            g_string_append_printf(call->text, "\n%s: %s", details[i],
                                   json_string_value(value) ?: NUMBER_TEXT(json_integer_value(value)));
    }
}

static gboolean rehearse(ToolCall *call, GError **error)
{
    g_auto(Entry) entry;
    if (!entry_read(&entry, call, error))
        return FALSE;
    describe(&entry, call, "outside.to_add");
    if (entry.calendar.is_own)
        call->level = LEVEL_READ;
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_auto(Entry) entry;
    G_LOCK(writing);
    gboolean is_added = entry_read(&entry, call, error) && insert(&entry, call, error);
    G_UNLOCK(writing);
    if (is_added)
        describe(&entry, call, "outside.added");
    return is_added ? TOOL_DONE : TOOL_FAILED;
}

/* A model cannot guess what the user has called their calendars. */
static void narrow(G_GNUC_UNUSED const Tool *tool, const Desk *desk, json_t *schema)
{
    if (!desk->role || !json_object_size(outside_settings(desk, "calendar")))
        return;
    json_t *names = calendar_names(desk);
    if (!json_has_text(names, OWN_CALENDAR))
        json_append_text(names, OWN_CALENDAR);
    json_object_set_new(json_object_get(json_object_get(schema, "properties"), "calendar"), "enum", names);
}

const Tool calendar_add_tool = {
    .name = "calendar_add",
    .schema = ARGUMENTS(
        TEXT_ARGUMENT("title") "," TEXT_ARGUMENT("start") "," TEXT_ARGUMENT("end") "," TEXT_ARGUMENT(
            "location") "," TEXT_ARGUMENT("notes") ",\"repeat\":{\"enum\":[\"never\",\"daily\",\"weekly\","
                                                   "\"monthly\","
                                                   "\"yearly\"]},\"times\":{\"type\":\"integer\",\"minimum\":"
                                                   "1,\"maximum\":9999}," TEXT_ARGUMENT("calendar"),
        "\"title\",\"start\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = calendars_exist,
    .narrow = narrow,
    .is_idempotent = TRUE,
    .rehearse = rehearse,
};
