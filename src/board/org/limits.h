/* The limits behind `strictness`. docs/projects.md says what each means. */
#pragma once

#include "config/team.h"

/* Every limit: those of the strictness, under the team's settings, under the project's own, which may be
 * NULL. Owned by the caller. */
json_t *limits_of(const Config *config, const Team *team, const json_t *project);
