/* The MCP servers of config.toml, and their tools, named SERVER__TOOL. A server starts when a role that may
 * use it first needs its tools, and serves one call at a time. What a server says of its tools never lowers
 * their level. The servers belong to the process, and all calls are safe from any thread. */
#pragma once

#include "tools/tool.h"

/* A source for tools/registry.c. The tools last until mcp_stop. A server that cannot be reached adds none. */
void mcp_add_tools(const Desk *desk, const char *wanted, GPtrArray *found);

/* Why the same call left out tools, with a line for each server, owned by the caller; NULL if it did not. */
char *mcp_trouble(const Desk *desk, const char *wanted);

/* Stops every server. No call may be under way. */
void mcp_stop(void);
