/* Ties a model's point to the items that it rests on. An item is a note (tools/reading/notes.h) with the text
 * that the model saw as "shown". The caller owns each new note. */
#pragma once

#include "base/json.h"

/* A note with the files and some quotations of the items in `cited`. `point` may be NULL. */
json_t *cite_new_note(const char *point, const json_t *cited, gboolean is_disputed);

/* For {"point", "from": [numbers], "disputed"?}. A figure that the cited items lack is an error for the
 * model. */
json_t *cite_by_number(const json_t *given, const json_t *items, GError **error);

/* A small model cites the first item whatever it says, so code finds the closest one.
 * NULL where the point is in words or figures that the items do not hold. */
json_t *cite_by_overlap(const char *point, const json_t *items);

/* Takes over `note`, which may be NULL, and adds it unless `notes` already says much the same. */
void cite_add_distinct(json_t *notes, json_t *note);
