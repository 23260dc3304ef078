/* Who started an instance, and each of its calls and decisions, from its journal. Values stay masked. Needs
 * no host. */
#pragma once

#include "config/config.h"

/* Ends with NULL. */
extern const char *const audit_columns[];

/* Adds an object with those members to `rows` for each entry, or only for those of `role`. */
void audit_add(json_t *rows, const char *task, const json_t *events, const char *role);

/* Writes them in the format of the path's extension. */
gboolean audit_save(const Config *config, const json_t *rows, const char *path, GError **error);
