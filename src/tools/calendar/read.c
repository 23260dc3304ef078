/* calendar_read: what is on, in one calendar or in all. It says what day it is, which a model cannot know. */
#include "tools/calendar/agenda.h"
#include "tools/outside.h"

enum {
    USUAL_DAYS = 7
};

static GDateTime *first_day(const ToolCall *call, GTimeZone *zone, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now(zone);
    g_autofree char *today = g_date_time_format(now, "%F");
    const char *given = json_text(call->arguments, "from");
    return calendar_time(text_is_blank(given) ? today : given, zone, NULL, error);
}

static gboolean append_calendar(GString *out, const ToolCall *call, const char *name, GError **error)
{
    Language language = call->desk->language;
    g_auto(Calendar) calendar;
    g_autoptr(GDateTime) from = calendar_open(&calendar, call->desk, name, ACCESS_READ, error)
                                    ? first_day(call, calendar.zone, error)
                                    : NULL;
    if (!from)
        return FALSE;
    g_autoptr(GDateTime) until =
        g_date_time_add_days(from, (int)json_int(call->arguments, "days") ?: USUAL_DAYS)
            ?: g_date_time_ref(from);
    g_autoptr(json_t) found = json_array();
    if (!agenda_collect(found, &calendar, from, until, language, error))
        return FALSE;
    g_autoptr(GDateTime) now = g_date_time_new_now(calendar.zone);
    g_autofree char *today = calendar_span(now, now, TRUE, language);
    g_autofree char *days = calendar_span(from, until, TRUE, language);
    phrase_append(out, language, "outside.agenda", "name", name, "days", days, "today", today, "zone",
                  g_time_zone_get_identifier(calendar.zone), "count", NUMBER_TEXT(json_array_size(found)),
                  NULL);
    agenda_append(out, found);
    return TRUE;
}

/* One calendar that cannot be read is said to be so, and does not hide the others. */
static ToolStatus run(ToolCall *call, GError **error)
{
    const char *name = json_text(call->arguments, "calendar");
    g_autoptr(json_t) names = text_is_blank(name) ? calendar_names(call->desk) : json_pack("[s]", name);
    g_autoptr(GString) out = g_string_new(NULL);
    gboolean has_read = FALSE;
    json_each (each, names) {
        g_autoptr(GError) failure = NULL;
        has_read |= append_calendar(out, call, json_string_value(each), &failure);
        g_string_append_printf(out, "%s\n\n", failure ? failure->message : "");
    }
    if (has_read)
        more_show(call, out->str);
    else
        fail(error, CADRE_ERROR_INPUT, "%s",
             out->len ? g_strchomp(out->str)
                      : _("There is no calendar. Add [calendar.NAME] with a path to config.toml."));
    return has_read ? TOOL_DONE : TOOL_FAILED;
}

const Tool calendar_read_tool = {
    .name = "calendar_read",
    .schema = ARGUMENTS(TEXT_ARGUMENT("from") ",\"days\":{\"type\":\"integer\",\"minimum\":1,\"maximum\":"
                                              "3660}," TEXT_ARGUMENT("calendar"),
                        ""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = calendars_exist,
    .level = LEVEL_READ,
};
