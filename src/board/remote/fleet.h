/* The coordinator's end of [queue]: its connection, made on first use, and what all its steps share. Safe
 * from any thread. The caller owns each result, unless it is said to be borrowed. */
#pragma once

#include "config/config.h"

typedef struct Fleet Fleet;

/* NULL where the config has no queue. `config` must outlive the result. */
Fleet *fleet_new(const Config *config);
void fleet_free(Fleet *fleet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)

/* {"url", "workers": [{"name", "labels", "private", "slots", "busy"}], "strangers", "trouble"?}, where
 * "strangers" counts those with another key, and "trouble" says why the broker could not be asked. */
json_t *fleet_view(Fleet *fleet);
