/* Five-field cron schedules: minute, hour, day of the month, month, day of the week. A field is a list of
 * `*`, numbers, English names and ranges, each with an optional `/step`. Where both days are restricted,
 * either may match. A time that a clock change skips fires just after the change, and one that it repeats
 * fires once, unless the schedule runs in every hour. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 allowed[5]; /* a bit for each value of each field */
    gboolean either_day;
} Cron;

/* Also refuses a schedule that never fires, such as one for 30 February. */
gboolean cron_parse(Cron *cron, const char *text, GError **error);

/* The first time later than `after` at which it fires. Both are seconds since 1970. */
gint64 cron_next(const Cron *cron, GTimeZone *zone, gint64 after);
