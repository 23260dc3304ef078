/* Who is in a team and what each may do, as commands and the panel show it. The caller owns each result. */
#pragma once

#include "config/team.h"

/* That role, or every one for NULL: [{"name", "model", "tools", "reasons", "withheld", "workers", ...}]. */
json_t *roster_roles(const Config *config, const char *name, GError **error);

/* [{"id", "name", "post", "level", "superiors": [ids], "human", "lead"}] */
json_t *roster_members(const Team *team);

/* The teams in teams/ and the shipped ones: [{"name", "title": null where it has mistakes, "members"}]. */
json_t *roster_templates(const Config *config, Language language);
