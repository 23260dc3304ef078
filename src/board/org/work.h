/* What code can tell about a project's files, in a job's working copy. The caller owns each result, and a
 * problem is in the request's language, or NULL. */
#pragma once

#include "board/org/project.h"

/* The person's latest request, borrowed. Under the ledger's lock. */
const json_t *work_last_request(const Project *project);

/* {"outputs", "limits"?}: the files and the lengths that the person last asked for. */
json_t *work_wanted(Job *job);

/* Mounted paths: the user's material, and what members have made outside their drafts. */
json_t *work_material(const Job *job);
json_t *work_made(Job *job);

/* The mounted paths of the shared files that `words` name. */
json_t *work_mentioned(const Job *job, const char *words);

/* Whether that shared file began as the person's own. */
gboolean work_is_given(Job *job, const char *path);

/* Takes the person's own files out of `paths`, which `words` name. They are there to be read, unless the
 * words ask for a change and name nothing else. */
void work_drop_sources(Job *job, json_t *paths, const char *words);

/* The names of the files whose present version was rejected. Under the ledger's lock. */
json_t *work_rejected(const Task *task);

/* Whether only running the file would show that it works. */
gboolean work_is_program(const char *path);

/* Whether these files are well formed, and within their limits. */
char *work_check(Job *job, const json_t *paths);

/* The same for the whole project, with every file that was asked for or that a page refers to. */
char *work_problems(Job *job);
