/* The forms that read more than fits a window. Each report's "data" is a list of notes:
 *   {"point"?, "disputed": bool, "files": [paths], "quotes": [{"file", "line", "speaker"?, "text"}]}
 * A model only ever cites by number, so every quotation is the source's own words. */
#pragma once

#include "tools/forms/form.h"

/* Takes notes on the passages in the job's material: {"file", "passages"}, as in memory/passages.h, where
 * those that voice an objection are marked "disputed". */
extern const Form form_notes;

/* Merges the notes, or the plain results, of the earlier steps into a few. Its material is {"root": true} at
 * the top of the tree. */
extern const Form form_merge;

/* Writes the last earlier step's notes up as a memo. Its material is a coverage, as in coverage.h. */
extern const Form form_memo;

/* Lists the result for each file of a coverage. */
extern const Form form_gather;

/* Shortens the job's one document to its limits, with no notes and no model. */
extern const Form form_abstract;

/* What a note says: its point, or else its first quotation. Borrowed. */
const char *note_text(const json_t *note);
