/* The tools for knowledge, memory and skills. */
#pragma once

#include "memory/memory.h"
#include "tools/tool.h"

/* Each skill that a step may use is mounted under this, by its name. */
#define SKILLS_MOUNT "skills/"

extern const Tool search_tool, remember_tool, skill_tool, skill_script_tool;

/* Only to be shown to a model, in place of skill_script_tool: its schema insists on an argument. */
extern const Tool skill_script_with_arguments;

/* The memory of the desk's role, with no task named. It borrows from the desk. */
Memory desk_memory(const Desk *desk);

/* Each mounted skill's name, to its folder. The caller owns the object. */
json_t *desk_skills(const Desk *desk);

/* Whether a mounted skill has a script. Without a name, whether any has. */
gboolean desk_has_script(const Desk *desk, const char *skill);
