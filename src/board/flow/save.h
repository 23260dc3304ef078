/* A finished task as a template. What code can do again is kept as it worked: filled forms, queries and
 * scripts. Only prose is left to a model. Needs no host. */
#pragma once

#include "board/task.h"

/* The template as YAML, owned by the caller. */
char *template_from_task(const Task *task, const char *name, GError **error);
