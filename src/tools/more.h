/* Results from outside are often longer than a page, and asking for them again may cost or change something.
 * So the journal keeps the whole text, and the `more` tool shows its other parts. */
#pragma once

#include "tools/tool.h"

extern const Tool more_tool;

/* Makes the first part of `text`, which may be any bytes, the call's text. Where more remains, call->data
 * gets the whole under "text". */
void more_show(ToolCall *call, const char *text);
