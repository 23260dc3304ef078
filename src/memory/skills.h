/* Agent Skills: folders with a SKILL.md under skills/ and .agents/skills/, which are read and never changed.
 * A skill is {"name", "description", "folder"}, and its name is its folder's. The caller owns each result. */
#pragma once

#include "config/config.h"

#define SKILL_FILE "SKILL.md"

/* The skills, sorted by name. Why a folder was left out is appended to `problems`, which may be NULL. */
json_t *skills_find(const Config *config, json_t *problems);

/* The folders in `parent` that have a SKILL.md. */
json_t *skill_folders_in(const char *parent);

/* The skill in `folder`. */
json_t *skill_load(const char *folder, GError **error);

/* Where the instructions of a SKILL.md start. Borrowed. */
const char *skill_body(const char *text);

/* The paths of its other files, from its folder. */
json_t *skill_files(const char *folder);

/* Whether a file is one that can be run. */
gboolean skill_is_script(const char *path);

/* What `cadre skill` has switched, from skills/switches.json: {"*" or a role: {name: bool}}. */
json_t *skill_switches(const Config *config, GError **error);

/* Whether it has a tool that can open a skill. */
gboolean role_can_use_skills(const Role *role);

/* A switch for the role decides, then one that is off for all, then the role's own `skills`. With no role,
 * only the switch for all counts. */
gboolean skill_is_on(const json_t *switches, const char *name, const Role *role);

/* {"skills": each with "enabled" and the "roles" that have it, "notes": why folders were left out}. With a
 * role, "enabled" is for that one. `only` narrows it to those names. Both may be NULL. */
json_t *skills_list(const Config *config, const Role *role, const json_t *only, GError **error);

/* Without a role it switches for all, and clears that skill's other switches. */
gboolean skill_switch(const Config *config, const char *name, const Role *role, gboolean is_on,
                      GError **error);

/* Copies a skill, or each skill in a folder of them, into skills/, and returns their names. Nothing is
 * copied unless all are sound and new. With a role, they are on for that one alone. */
json_t *skills_add(const Config *config, const char *path, const Role *role, GError **error);

/* The same for a skill that is only the text of its SKILL.md. */
json_t *skills_add_text(const Config *config, const char *name, const char *text, const Role *role,
                        GError **error);
