/* The forms by which a small model takes part in a project. Each is a whole turn, and sets *report as
 * turn_run does. `asked` is a request, or a rejection with the words of the request in "asked". */
#pragma once

#include "board/org/project.h"

/* The members to whom the job's member can hand work: {name: {"id", "about"}}, owned by the caller. */
json_t *forms_hands(Job *job);

/* Passes the request on in its own words, one message for each of `files`. The model chooses who, and a
 * file's name where there is none. */
gboolean forms_assign(Job *job, const json_t *asked, const json_t *files, json_t **report, GError **error);

/* Whether the file is new, or short enough to be shown whole before it is replaced. */
gboolean forms_can_write(Job *job, const char *path);

/* Writes one file. `path` may be NULL, and then the model names it. */
gboolean forms_write(Job *job, const json_t *asked, const char *path, json_t **report, GError **error);

gboolean forms_answer(Job *job, const json_t *asked, json_t **report, GError **error);

/* Chooses one of the values that members have claimed. */
gboolean forms_rule(Job *job, const json_t *conflict, const json_t *claims, json_t **report, GError **error);
