/* The steps of a draft plan, as outline.h describes them. */
#pragma once

#include "tools/forms/form.h"

/* A step with nothing to do yet, which the list owns. `form` may be NULL. */
json_t *draft_add_step(json_t *steps, const char *id, const char *role, const char *form);

/* Adds a requirement of requirements.h to the step's brief and limits. */
void draft_assign(json_t *step, const json_t *requirement);

void draft_add_output(json_t *step, const char *name);

/* Whether the role may be given a form. */
gboolean draft_can_fill(const Role *role);

/* The plan for a small model: a chain of forms where the request is about tables, else one open step. */
json_t *draft_by_code(const FormJob *job, const json_t *requirements, GError **error);
