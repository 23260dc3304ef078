/* Changes config.toml as a person would, so that its comments and its order stay. */
#pragma once

#include "config/config.h"

/* `changes` is {table: {key: value}}, borrowed. A table is named as in its header ("model.lan"), and a value
 * is a string, a number, a boolean or a list of those. Nothing is written unless the result loads and says
 * that. Safe from any thread. */
gboolean config_amend(const Config *config, const json_t *changes, GError **error);
