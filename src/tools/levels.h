/* The levels of tools, as config.toml and the journal spell them. */
#pragma once

#include "tools/tool.h"

/* Never freed. */
const char *level_name(Level level);

/* Anything unknown, NULL included, is LEVEL_APPROVAL. */
Level level_from_name(const char *name);

/* What [levels] gives the tool, or else `otherwise`. Its exact name wins over a pattern. */
Level level_configured(const Config *config, const char *tool, Level otherwise);
