/* Every tool that a role can be given. Descriptors and names outlive each desk, and no caller frees them. */
#pragma once

#include "tools/tool.h"

/* A built-in tool; NULL for any other name. */
const Tool *tool_find(const char *name);

/* The built-in ones. Ends with NULL, and is in the order in which tools are offered. */
const char *const *tool_names(void);

/* What the model is told of the tool, owned by the caller. */
char *tool_description(const Tool *tool, Language language);

/* The tools, built in or not, that the desk's role has and that are available there; with no role, all. If
 * only one will be called, naming it in `wanted` saves looking for others. The caller owns the array only. */
GPtrArray *tools_offered(const Desk *desk, const char *wanted);

/* The tool's schema at this desk, owned by the caller. */
json_t *tool_schema(const Tool *tool, const Desk *desk);

/* Why a tool that the role may use is not offered, owned by the caller; NULL if there is nothing to say. */
char *tool_absence(const Desk *desk, const char *name);
