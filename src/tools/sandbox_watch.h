/* Holds a run to its limits. The kernel bounds each process and each file; their totals are watched. */
#pragma once

#include "tools/sandbox.h"

/* Runs `process` under the desk's limits. Writing in `temporary` counts as in a writable mount.
 * The caller owns the result. */
ProcessResult *sandbox_watch(const Process *process, const Desk *desk, const char *temporary, Limit *limit,
                             GError **error);
