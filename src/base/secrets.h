/* The one filter for text that enters a journal or a prompt. The set of secrets belongs to the process,
 * so that no caller can forget to pass it along. Safe from any thread. */
#pragma once

#include "base/json.h"

/* From now on `value` is replaced by `[secret:NAME]`. Values too short to be keys are ignored. */
void secrets_add(const char *name, const char *value);

/* A copy of `value`, owned by the caller, with every secret in its strings replaced. */
json_t *secrets_mask(const json_t *value);
