/* The keys of model servers: NAME=value lines in private/keys, and the environment, which wins. Each value
 * that is read is made known to base/secrets.h, and none is ever part of a message. */
#pragma once

#include "base/json.h"

/* {NAME: value} for the file's lines, owned by the caller. A missing file has none. */
json_t *keys_load(const char *workspace, GError **error);

/* The key called `name`, owned by the caller; NULL if there is none or `name` is NULL. */
char *keys_find(const json_t *keys, const char *name);

/* Looks up every key that a setting called `*_env` names, alone or in a list or table, so that it is masked.
 */
void keys_find_all(const json_t *keys, json_t *settings);
