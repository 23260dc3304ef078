/* A folder of the user's that takes the place of a project's outbox. */
#pragma once

#include "config/config.h"

/* Its real path, owned by the caller. Makes it if it is missing, and refuses one through which the team
 * could reach the workspace's own files. */
char *folder_prepare(const Config *config, const char *given, GError **error);
