/* What the files behind board/briefing.h share. */
#pragma once

#include "board/briefing.h"
#include "tools/memory/tools.h"

/* The names and descriptions of the skills that the job's model should hear of, owned by the caller; NULL if
 * there are none. */
char *briefing_skills(const Job *job, const char *brief);

/* Whether a skill that bears on `brief` has a script. */
gboolean briefing_needs_script(const Job *job, const char *brief);
