/* The built-in tools. Descriptors and names are constant and never freed. */
#pragma once

#include "tools/tool.h"

/* NULL for an unknown name. */
const Tool *tool_find(const char *name);

/* Ends with NULL, and is in the order in which tools are offered. */
const char *const *tool_names(void);

/* What the model is told of the tool, owned by the caller. */
char *tool_description(const Tool *tool, Language language);
