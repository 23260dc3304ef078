/* When a calendar's events take place, with their rules of repetition, exceptions and time zones applied. */
#pragma once

#include "tools/calendar/calendars.h"

/* Appends {"start": Unix time, "text": a line that describes it} for each occurrence that overlaps the span
 * from `from` up to `until`. Fails if there are too many to list. */
gboolean agenda_collect(json_t *found, const Calendar *calendar, GDateTime *from, GDateTime *until,
                        Language language, GError **error);

/* Their texts, earliest first, a line each. */
void agenda_append(GString *out, const json_t *found);
