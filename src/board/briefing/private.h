/* What the files behind board/briefing.h share. */
#pragma once

#include "board/briefing.h"
#include "tools/memory/tools.h"

/* The folder of this task's summaries, owned by the caller. A task's name can come round again. */
char *briefing_task_key(const Job *job);

/* The names and descriptions of the skills that the job's model should hear of, owned by the caller; NULL if
 * there are none. */
char *briefing_skills(const Job *job, const char *brief);

/* Whether a skill that bears on `brief` has a script. */
gboolean briefing_needs_script(const Job *job, const char *brief);
