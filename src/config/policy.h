/* Which tools a role may use, and why. A deny always wins. */
#pragma once

#include "config/config.h"

/* `role` as a worker of `parent`, which may itself be such a result: it keeps only the tools, folder and
 * allowed commands that both have. What it loses is named in the array `removed`, which may be NULL. The
 * caller owns the result, which does not refer to the arguments. */
Role *role_under(const Role *role, const Role *parent, json_t *removed);
