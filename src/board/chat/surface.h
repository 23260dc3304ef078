/* A run's write surface: the only paths that it may change. It is an array of patterns, each of which also
 * stands for all that is under it. Those in the run's outbox start with "outbox/". Those in a granted folder
 * are absolute, because a worker's folder may be only a part of its parent's. NULL means no limit. */
#pragma once

#include "board/job.h"

/* From the names that the parent's model gave, which may be NULL. The caller owns it. */
json_t *surface_new(const Job *parent, const json_t *given);

gboolean surface_covers(const json_t *surface, const char *path);

/* As the worker would spell its paths, owned by the caller. */
char *surface_words(const json_t *surface, const Role *worker, Language language);

/* "folder/..." for a real path in the role's granted folder, owned by the caller; NULL for any other. */
char *surface_folder_name(const Role *role, const char *real);

/* The Way's guard. */
char *surface_guard(Job *job, const json_t *result, const json_t *changes);
