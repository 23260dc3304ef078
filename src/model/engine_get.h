/* Gets llama.cpp into the user's data folder, by running scripts/get-engine, which is compiled in. */
#pragma once

#include "config/config.h"

#include <gio/gio.h>

/* Whether there is no engine, and the settings name none. */
gboolean engine_is_missing(const Config *config);

/* Keeps an engine that is there and runs, unless it is to be replaced. `cancel` may be NULL. */
gboolean engine_get(gboolean replaces, GCancellable *cancel, GError **error);
