/* team.md as JSON, and back. An outline is
 *
 *   {"name", "charter", "rules", "front"?: YAML, "lines": {key: line}, "members": [member]}
 *
 * and a member is {"name", "lines": {key: line}} with the text of each of `member_fields` that it has.
 * Labels are read in either language. Mistakes are [{"line", "text"}]. The caller owns each result. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* In the order in which they are written. Ends with NULL. */
extern const char *const member_fields[];

/* Goes on past mistakes, which it adds to the array. `text` has "\n" line ends. */
json_t *outline_read(const char *text, json_t *mistakes);

/* The Markdown of one member, of one of the sections "charter", "rules" and "members" with its heading, or of
 * a whole team. Whatever the texts hold, they read back as text. */
char *outline_write_member(const json_t *member, Language language);
char *outline_write_section(const char *section, const char *text, Language language);
char *outline_write(const json_t *outline, Language language);

/* The one of `keys` whose phrase "team.KEY" has that label, borrowed; NULL if none has. */
const char *outline_key(const char *const *keys, const char *label);

/* Whether the phrase "team.KEY" has that label. */
gboolean outline_label_is(const char *key, const char *label);

/* The label that is written for that key. */
char *outline_label(const char *key, Language language);

/* The items of a list, however it is separated. "None" is an empty one. */
json_t *outline_items(const char *text);

/* The line at which `object` gives `key`, or else its name. */
int outline_line(const json_t *object, const char *key);

void mistakes_add(json_t *mistakes, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The role's name for a member's name. */
char *member_id(const char *name);

/* Whether both are one name, but for case, spaces and punctuation. */
gboolean member_names_equal(const char *a, const char *b);
