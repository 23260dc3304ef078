/* The team's roles: the six built-in ones, and what config.toml changes or adds. */
#pragma once

#include "config/config.h"

/* Ends with NULL. */
extern const char *const built_in_roles[];

/* Role *, owned by the array, which the caller owns. `settings` is the checked config.toml. */
GPtrArray *roles_from_settings(const json_t *settings);

/* The whole number under `key`, or `otherwise`. */
int setting_int(const json_t *table, const char *key, int otherwise);
