/* The team files that the panel edits, by their paths in the workspace: team.md, teams/NAME/team.md, and a
 * project's tasks/NAME/team.md and rules.md. No other path is taken. The caller owns each result.
 *
 * A document is {"path", "text", "version", "exists", "mistakes", "warnings", "outline"?, "members"?,
 * "stages"?}. Mistakes and warnings are [{"line", "text"}], where line 0 is about the whole file. */
#pragma once

#include "config/team.h"

/* As it is on disk. A shipped team, which is in `language`, stands in for a file that teams/ lacks. */
json_t *team_document(const Config *config, const char *path, Language language, GError **error);

/* As it would be with that text. */
json_t *team_document_check(const Config *config, const char *path, const char *text, GError **error);

/* Saves `request`'s "text", or makes its "change" as team_edit does. Where it has a "version" that is no
 * longer the file's, it fails with G_IO_ERROR_WRONG_ETAG. Only a file in teams/ may be saved with mistakes,
 * since nothing runs on it yet. */
json_t *team_document_save(const Config *config, const char *path, const json_t *request, Language language,
                           GError **error);

/* Starts a file in teams/, in a folder that no team has yet. */
json_t *team_document_new(const Config *config, const char *title, Language language, GError **error);

/* Makes a team from roster_templates the workspace's own, as template_copy does. */
gboolean team_use(const Config *config, const char *name, Language language, GError **error);
