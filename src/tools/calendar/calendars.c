#include "tools/calendar/calendars.h"

#include "documents/source.h"
#include "tools/outside.h"

enum {
    LARGEST_FILE_MIB = 32
};

json_t *calendar_names(const Desk *desk)
{
    json_t *names = json_array();
    const char *name;
    json_t *settings;
    json_object_foreach ((json_t *)outside_settings(desk, "calendar"), name, settings)
        json_append_text(names, name);
    g_autoptr(GPtrArray) paths = desk->mounts ? mounts_list(desk->mounts) : g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        if (has_extension(paths->pdata[i], "ics"))
            json_append_text(names, paths->pdata[i]);
    return names;
}

gboolean calendars_exist(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    g_autoptr(json_t) names = desk->role ? calendar_names(desk) : NULL;
    return !names || json_array_size(names);
}

static gboolean locate(Calendar *calendar, const Desk *desk, const char *name, Access access, GError **error)
{
    const json_t *settings = json_object_get(outside_settings(desk, "calendar"), name);
    const char *zone = json_text(settings, "time_zone");
    calendar->zone = zone ? g_time_zone_new_identifier(zone) : g_time_zone_new_local();
    if (!calendar->zone)
        return fail(error, CADRE_ERROR_INPUT,
                    _("The time_zone “%s” is unknown. Use a name such as \"Asia/Shanghai\"."), zone);
    if (access == ACCESS_WRITE && json_flag(settings, "read_only"))
        return fail(error, CADRE_ERROR_INPUT, _("The calendar “%s” is read-only."), name);
    calendar->is_own = !settings;
    if (settings)
        return (calendar->path = config_path(desk->config->workspace, json_text(settings, "path"))) != NULL;
    g_autoptr(json_t) names = calendar_names(desk);
    g_autofree char *list = json_join(names, ", ");
    if (!has_extension(name, "ics"))
        return fail(error, CADRE_ERROR_INPUT,
                    "There is no calendar \"%s\". Name an .ics file, or one of: %s.", name, list);
    g_auto(DeskFile) file = desk_file(desk, name, access, error);
    return (calendar->path = g_steal_pointer(&file.path)) != NULL;
}

static gboolean parse(Calendar *calendar, const char *name, GError **error)
{
    const char *start = strcasestr(calendar->text, "BEGIN:VCALENDAR");
    icalcomponent *parsed = start ? icalparser_parse_string(start) : NULL;
    if (!parsed)
        return fail(error, CADRE_ERROR_INPUT, _("%s is not a whole iCalendar file. Export it again."), name);
    if (icalcomponent_isa(parsed) == ICAL_XROOT_COMPONENT) {
        icalcomponent_free(calendar->root);
        calendar->root = parsed;
    } else {
        icalcomponent_add_component(calendar->root, parsed);
    }
    return TRUE;
}

gboolean calendar_open(Calendar *calendar, const Desk *desk, const char *name, Access access, GError **error)
{
    *calendar = (Calendar){.root = icalcomponent_new(ICAL_XROOT_COMPONENT)};
    if (!locate(calendar, desk, name, access, error))
        return FALSE;
    if (!g_file_test(calendar->path, G_FILE_TEST_EXISTS))
        return access == ACCESS_WRITE ||
               fail(error, CADRE_ERROR_INPUT, _("The calendar “%s” has no file at %s yet."), name,
                    calendar->path);
    g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), calendar->path);
    gsize size;
    if (!source_fits(&(Source){&desk->reading, calendar->path, name}, LARGEST_FILE_MIB, error) ||
        !g_file_load_contents(file, NULL, &calendar->text, &size, &calendar->etag, error))
        return FALSE;
    if (size == 0)
        g_clear_pointer(&calendar->text, g_free);
    return size == 0 || (strlen(calendar->text) == size
                             ? parse(calendar, name, error)
                             : fail(error, CADRE_ERROR_INPUT, _("%s is not UTF-8. Save it as UTF-8."), name));
}

void calendar_clear(Calendar *calendar)
{
    g_free(calendar->path);
    g_clear_pointer(&calendar->zone, g_time_zone_unref);
    g_free(calendar->text);
    g_free(calendar->etag);
    icalcomponent_free(calendar->root);
}

GDateTime *calendar_time(const char *text, GTimeZone *zone, gboolean *is_date, GError **error)
{
    g_autoptr(GString) whole = g_string_new(text);
    if (is_date)
        *is_date = whole->len == strlen("2026-03-31");
    if (whole->len == strlen("2026-03-31"))
        g_string_append(whole, "T00:00");
    gsize minutes_end = strlen("2026-03-31T14:30");
    if (whole->len >= minutes_end && whole->str[minutes_end] != ':')
        g_string_insert(whole, (gssize)minutes_end, ":00");
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole->str, zone);
    GDateTime *local = time ? g_date_time_to_timezone(time, zone) : NULL;
    if (!local)
        fail(error, CADRE_ERROR_INPUT,
             "\"%s\" is not a date such as 2026-03-31 or a time such as 2026-03-31 14:30.", text);
    return local;
}

static char *day_text(GDateTime *time, Language language)
{
    g_auto(GStrv) weekdays = g_strsplit(phrase_lookup(language, "outside.weekdays"), " ", -1);
    g_autofree char *date = g_date_time_format(time, "%F");
    return g_strjoin(" ", date, weekdays[g_date_time_get_day_of_week(time) - 1], NULL);
}

char *calendar_span(GDateTime *start, GDateTime *end, gboolean is_all_day, Language language)
{
    g_autoptr(GDateTime) last =
        g_date_time_add_seconds(end, is_all_day && g_date_time_compare(end, start) > 0 ? -1 : 0);
    g_autofree char *first_day = day_text(start, language);
    g_autofree char *last_day = day_text(last, language);
    gboolean is_one_day = g_str_equal(first_day, last_day);
    if (is_all_day)
        return is_one_day ? g_steal_pointer(&first_day) : g_strjoin(" - ", first_day, last_day, NULL);
    g_autofree char *from = g_date_time_format(start, "%R");
    g_autofree char *to = g_date_time_format(end, "%R");
    return is_one_day ? g_strdup_printf("%s %s-%s", first_day, from, to)
                      : g_strdup_printf("%s %s - %s %s", first_day, from, last_day, to);
}
