/* Looks for model servers that the user already runs on this machine. */
#pragma once

#include "base/json.h"

/* [{"provider", "base_url", "model"}], owned by the caller, for each that has a local model to chat with. The
 * places are Ollama's and LM Studio's usual ones, or the URLs in $CADRE_LOCAL_SERVERS. */
json_t *discover_servers(void);
