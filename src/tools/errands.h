/* Which roles and outside tools a request calls for, as far as its words tell. */
#pragma once

#include "tools/tool.h"

/* The role's tools as a planner should know them, owned by the caller: without those that are not set up, and
 * with its MCP servers, none of which is started. */
char *errands_tools_of(const Desk *desk, const Role *role);

/* A role with the outside tool or the MCP server that `request` speaks of, borrowed; NULL if there is none.
 */
const Role *errands_role_for(const Desk *desk, const char *request);

/* Removes the mail and calendar tools unless `request` speaks of them. A small model uses whatever it is
 * shown. */
void errands_narrow(GPtrArray *tools, const char *request);
