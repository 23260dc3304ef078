/* The tools that `cadre mcp` offers. None of them approves anything, which only a person does, and none shows
 * or steers a private task, because the client may be a cloud model. */
#pragma once

#include "cli/cli.h"
#include "cli/mcp/runs.h"

/* All members are borrowed. */
typedef struct {
    const Cli *cli;
    Runs *runs;
    GCancellable *cancel; /* ends the waiting, but not the task */
} Caller;

/* The answer to tools/list, without its envelope. The caller owns it. */
json_t *offers_list(const Config *config);

/* The result of tools/call, owned by the caller; NULL for an unknown name. */
json_t *offers_call(const Caller *caller, const char *name, const json_t *arguments);
