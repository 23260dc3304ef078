/* Where a figure or a quotation comes from, by the same rules that checked it (tools/grounding.h). */
#pragma once

#include "board/task.h"
#include "config/config.h"

/* `claim` is one of claims_in's, or a place such as "knowledge/a.md:12" that a search gave. Returns, owned by
 * the caller, a list of
 *
 *   {"kind": "computed", "step", "tool", "arguments"?, "inputs"?, "evidence"?, "text"}
 *       a tool gave the figure before any model had typed it; "text" is what the tool said around it
 *   {"kind": "reused", "step", "inputs"?, "text"}
 *       it came with a step that was taken over from an earlier run
 *   {"kind": "material" | "found", "path", "line", "last_line", "first_line", "text"}
 *       it stands in those lines of the inbox, or of a passage that a search found; "text" starts at
 *       "first_line"
 *
 * which is empty where nothing bears it out. The best fits for `context`, the claim's sentence or row,
 * come first. */
json_t *trace_claim(const Config *config, const Task *task, const json_t *events, const char *claim,
                    const char *context);
