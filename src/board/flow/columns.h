/* The values that a trigger's tables hold in the template's masked fields. The vault is shown them first, so
 * that it knows them in a profile, a page or a query's result. */
#pragma once

#include "board/flow/flow.h"

/* A list of {field: [texts]} for the files at `paths`, owned by the caller. A heading may be the field's
 * standard name or a company's, in any case. */
json_t *masked_columns(const Config *config, const Flow *flow, const json_t *paths, GError **error);
