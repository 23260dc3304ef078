/* A task's request.md: optional YAML front matter, then the request in the user's words. */
#pragma once

#include "base/json.h"

/* Returns, owned by the caller: {"text": the request, "after": [task names], "private": bool,
 * "confirm": bool, "reading": {...}}, and for a project "team", "folder", "from", "to" and "project". Only
 * "text" is always there. `path` is for messages, which give the line of a mistake. An empty request is an
 * error. */
json_t *request_parse(const char *markdown, const char *path, GError **error);

/* The text of a request.md with those settings, checked as above and owned by the caller. */
char *request_compose(const char *typed, gboolean is_private, gboolean confirms, GError **error);
