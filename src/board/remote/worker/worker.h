/* `cadre worker`: takes turns and tool calls from the queue, and does them with this machine's models,
 * sandbox and MCP servers. It keeps no state of any task, only files by content under .cadre/worker. */
#pragma once

#include "config/config.h"

/* Both are called from any thread. */
typedef struct {
    gboolean (*is_interrupted)(void);
    void (*say)(const char *format, ...) G_GNUC_PRINTF(1, 2);
} Console;

/* Works until it is interrupted, and then hands back what it holds. It outlasts outages of the broker. */
gboolean worker_run(const Config *config, const Console *console, GError **error);
