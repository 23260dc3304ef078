/* A tool's result as the model sees it. */
#pragma once

#include "tools/tool.h"

/* Fills in the call's text and data. Pictures, sounds and other files are saved under outbox/SERVER/. */
void content_show(ToolCall *call, const char *server, const json_t *result);
