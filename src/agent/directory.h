/* A short list of tools for a model to choose from. */
#pragma once

#include "tools/tool.h"

/* A line for each of `tools`, within about `tokens`, owned by the caller. Where they do not all fit, those
 * that bear most on `topic` get a line, and as many others as there is room for are named. */
char *directory_of(const GPtrArray *tools, const char *topic, Language language, gsize tokens);

/* The `most` tools that bear most on `topic`, of those whose names share a word with it. The caller owns the
 * array only. */
GPtrArray *directory_best(const GPtrArray *tools, const char *topic, guint most);
