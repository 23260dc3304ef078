/* The HTTP headers in which revision 2026-07-28 repeats parts of a request, so that gateways can route it. */
#pragma once

#include "base/json.h"

/* Appends "Name: value" for the method, the tool's name and each argument that `schema`, which may be NULL,
 * marks with x-mcp-header. */
void headers_mirror(json_t *headers, const json_t *request, const json_t *schema);

/* Whether each such mark is one that the protocol allows. */
gboolean headers_are_valid(const json_t *schema);
