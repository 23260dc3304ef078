/* delegate: hands a brief to a worker, through the port. */
#pragma once

#include "tools/tool.h"

extern const Tool delegate_tool;

/* The names of the roles that the desk's role may delegate to, owned by the caller. */
json_t *delegate_choices(const Desk *desk);
