/* What is doubtful in a team that is valid. */
#pragma once

#include "config/team.h"

/* [{"line", "text"}] in the order of the lines, owned by the caller. */
json_t *team_advice(const Config *config, const Team *team);
