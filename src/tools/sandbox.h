/* Runs a model's code in bubblewrap: no network, a fixed environment, the system's /usr, and of the user's
 * files only the desk's mounts. Nothing that the code started outlives the run. Safe from any thread. */
#pragma once

#include "base/process.h"
#include "tools/tool.h"

enum {
    SANDBOX_MOST_PROCESSES = 128,
    SANDBOX_MOST_FILES = 10000,
    SANDBOX_MOST_PRINTED_MB = 8,
};

typedef enum {
    LIMIT_NONE,
    LIMIT_TIME,
    LIMIT_MEMORY,
    LIMIT_FILES,
    LIMIT_FILE_COUNT,
    LIMIT_PRINTED,
    LIMIT_PROCESSES,
    LIMIT_FOLDERS,
} Limit;

/* All members are borrowed. */
typedef struct {
    const char *interpreter; /* absolute */
    const char *name;        /* of the file that it is given */
    const char *text;
} Script;

/* Whether bubblewrap works here. It is tried once, on the first call. */
gboolean sandbox_available(GError **why);

/* Without a sandbox the script runs directly, under the same limits and paths, so the caller must have asked
 * a person. Sets *limit to the one that ended the run. `deadline` may be 0. The caller owns the result. */
ProcessResult *sandbox_run(const Desk *desk, const Script *script, gint64 deadline, Limit *limit,
                           GError **error);
