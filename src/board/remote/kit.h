/* Tools and a model's traits as they travel between machines. The caller owns each result. */
#pragma once

#include "model/models.h"
#include "tools/tool.h"

/* Stands for a tool that runs on another machine. It can be shown to a model, and the gate passes its calls
 * on. */
typedef struct {
    Tool tool;
    json_t *described; /* which the tool's strings point into */
} Stub;

/* {"name", "schema", "description"?, "effect", "level", "is_idempotent", "is_remote"}, as at that desk. */
json_t *tool_describe(const Tool *tool, const Desk *desk);

Stub *stub_new(json_t *described);
void stub_free(Stub *stub);

/* The MCP server that a stub's tool belongs to on a worker, borrowed; NULL for any other tool. */
const char *stub_server(const Tool *tool);

/* The tool of that name among `tools`, borrowed; else NULL. */
const Tool *tool_among(const GPtrArray *tools, const char *name);

json_t *traits_describe(const ModelTraits *traits);
ModelTraits traits_from(const json_t *described);
