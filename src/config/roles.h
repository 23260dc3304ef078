/* The team's roles: the six built-in ones, and what config.toml and team.md change or add. */
#pragma once

#include "config/origin.h"
#include "config/policy.h"

/* Ends with NULL. */
extern const char *const built_in_roles[];

/* The role for a family's devices, which exists once config.toml has its table. */
#define SAFE_ROLE "safe"

/* Role *, owned by the array, which the caller owns. It needs all else of `config`. */
GPtrArray *roles_from_config(const Config *config);

/* Refuses settings of roles that contradict each other, or grant a folder that holds Cadre's own files. */
gboolean roles_check(const Config *config, const Origin *origin, GError **error);

/* Ignores case, and the difference between a space and "_". */
gboolean role_names_equal(const char *a, const char *b);

/* The role's table in config.toml, borrowed; NULL if it has none. */
json_t *role_table(const Config *config, const char *name);

/* The whole number under `key`, or `otherwise`. */
int setting_int(const json_t *table, const char *key, int otherwise);
