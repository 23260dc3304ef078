/* One member of an outline, checked and given a role. Mistakes are as in config/team/outline.h. */
#pragma once

#include "config/team.h"

/* All members are borrowed. */
typedef struct {
    const Config *config;
    const json_t *outline;
    Language language;
    json_t *mistakes;
} Roster;

/* Usable even where it adds mistakes. The caller owns it. */
Member *member_new(const Roster *roster, const json_t *fields);
void member_free(gpointer member);
