/* References in a model's text, which the runtime replaces so that nothing is retyped: {{quote PLACE}} by a
 * source's exact words (tools/quotation.h), and {{sql QUERY}} by its one value or its table. */
#pragma once

#include "tools/tool.h"

/* The text with each reference replaced, owned by the caller. The error is for the model. */
char *references_expand(const ToolCall *call, const char *text, GError **error);
