/* The calendars at a desk: those that config.toml names, and the task's own .ics files. */
#pragma once

#include "tools/tool.h"

#include <libical/ical.h>

/* Owns its members. */
typedef struct {
    char *path;
    gboolean is_own; /* a file of the task, so that writing it reaches nothing outside */
    GTimeZone *zone; /* in which times are given and shown */
    char *text;      /* NULL for a file that is not there yet */
    char *etag;
    icalcomponent *root; /* holds each VCALENDAR of the file */
} Calendar;

/* Reads the calendar with that name or mounted path. Clear it in either case. */
gboolean calendar_open(Calendar *calendar, const Desk *desk, const char *name, Access access, GError **error);
void calendar_clear(Calendar *calendar);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calendar, calendar_clear)

/* The configured names, then the paths, in an array that the caller owns. */
json_t *calendar_names(const Desk *desk);

/* A Tool's is_available: whether there is any. */
gboolean calendars_exist(const Tool *tool, const Desk *desk);

/* "2026-03-31", "2026-03-31 14:30" or the same in full ISO 8601, owned by the caller. `is_date` may be NULL.
 */
GDateTime *calendar_time(const char *text, GTimeZone *zone, gboolean *is_date, GError **error);

/* "2026-03-31 Tue 14:30-15:30" and the like, owned by the caller. `end` is not a part of the span. */
char *calendar_span(GDateTime *start, GDateTime *end, gboolean is_all_day, Language language);
