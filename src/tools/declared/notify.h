/* A message to a chat's webhook, as a tool whose one argument is {"text"}. It may arrive twice after a crash,
 * which is better than never. */
#pragma once

#include "tools/tool.h"

/* `target` is {"url", "format"?, "secret_env"?}, and is borrowed. */
Tool notify_tool(const json_t *target);

/* "sha256=" and the HMAC of the bytes in hexadecimal, owned by the caller. Webhooks carry it both ways. */
char *webhook_signature(const char *secret, const void *bytes, gsize size);
#define SIGNATURE_HEADER "X-Cadre-Signature"
