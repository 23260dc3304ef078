/* Teams to reuse: the shipped ones, and those that the user keeps as teams/NAME/team.md. A team's folder may
 * hold skills/ too. The caller owns each result. */
#pragma once

#include "config/team.h"

/* Where `name` is or would be as a file: a bare name means teams/NAME/, and a folder its team.md. NULL means
 * the workspace's own. */
char *template_path(const Config *config, const char *name);

/* The workspace's own in teams/, then the shipped ones that those do not hide. */
json_t *template_names(const Config *config);

/* Copies a team with its members' skills. Each place is named as for team_template. A file that differs from
 * the one to be written is kept beside it where `replaces`, and is otherwise an error. */
gboolean template_copy(const Config *config, const char *from, const char *to, Language language,
                       gboolean replaces, GError **error);
