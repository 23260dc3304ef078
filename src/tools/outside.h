/* The built-in tools that reach outside the task, and what they share. */
#pragma once

#include "tools/builtin.h"
#include "tools/more.h"

extern const Tool web_fetch_tool, web_search_tool, mail_list_tool, mail_read_tool, mail_draft_tool,
    calendar_read_tool, calendar_add_tool;

/* Whether any of these Tools can give a result in parts, as those of MCP servers do. */
gboolean outside_needs_more(const GPtrArray *tools);

/* A table of config.toml, borrowed; NULL if it is absent. */
const json_t *outside_settings(const Desk *desk, const char *table);

/* The key that a `*_env` setting names, owned by the caller. The error says where to put it. */
char *outside_key(const Config *config, const char *name, GError **error);

/* Whole seconds until `deadline`, and at least one. */
int seconds_until(gint64 deadline);

/* Saves bytes that came from outside as outbox/FOLDER/NAME, or under a number too where another file has that
 * name. Nothing in `name` can lead elsewhere. Returns the mounted path, owned by the caller. */
char *outside_save(const Desk *desk, const char *folder, const char *name, GBytes *bytes, GError **error);
