/* Changes one part of a team file's text, and leaves every other line as its author wrote it. Texts have "\n"
 * line ends, and the caller owns each result. */
#pragma once

#include "config/team/outline.h"

/* Whether the file holds what a stage of making a team adds: "name", "charter", "members" or "rules". */
gboolean outline_has(const json_t *outline, const char *part);

/* `change` has any of these, and labels are written in `language`:
 *
 *   "name", "charter", "rules"   the new text
 *   "member": {"name", fields}   a member to add, in place of the one named by "replaces" if that is given
 *   "replaces" alone             the member to remove */
char *team_edit(const char *text, const json_t *change, Language language, GError **error);

/* The name in teams/ that a team with this title would usually have. */
char *team_folder_name(const char *title);
