/* A plan: the draft of tools/forms/outline.h, whether the owner or a person wrote it. Arguments are
 * borrowed, and the caller owns each result. */
#pragma once

#include "tools/tool.h"

/* Checks that the draft is a graph that can run, and returns its steps with those that end every plan.
 * A step comes after any step whose output it reads, whether or not the draft says so. */
json_t *plan_steps(const json_t *draft, const Desk *desk, GError **error);

/* The step that hands over what the steps in `after` made. */
json_t *plan_delivery(const json_t *after, const Config *config);

/* What a draft must look like. */
json_t *plan_schema(void);

/* The draft for a person to read, and to edit. `estimates` maps step ids to a line more, and may be NULL. */
char *plan_to_text(const json_t *draft, const json_t *estimates, Language language);
char *plan_to_yaml(const json_t *draft, Language language);
