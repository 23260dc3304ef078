/* Tasks that `cadre mcp` runs in the background, because a client waits only a minute or so for an answer.
 * Each run is like one `cadre run`, and so holds the workspace only while it lasts. Safe from any thread. */
#pragma once

#include "config/config.h"

typedef struct Runs Runs;

/* `config` must outlive the result. */
Runs *runs_new(const Config *config);

/* Pauses those that still run. */
void runs_free(Runs *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_free)

/* Starts the task unless it runs already. `role` may be NULL. */
void runs_start(Runs *runs, const char *task, const char *role);

/* Whether the task's run goes on. Once it has ended in an error, that is given instead. */
gboolean runs_is_active(Runs *runs, const char *task, GError **error);
