/* Makes the task of a new project. It needs no host, and the project starts when the task is run. */
#pragma once

#include "config/config.h"

/* All members are borrowed, and all but `goal` and `files` may be NULL. */
typedef struct {
    const char *goal;
    const char *team; /* as team_template takes it */
    gboolean is_private;
    const char *const *files; /* for its inbox */
    const char *from, *to;    /* of the first message */
    const char *folder;       /* in place of its outbox */
    const char *rules;        /* the path of a file */
    GStrv check;              /* commands */
    GStrv set;                /* limits, as KEY=VALUE */
} Founding;

/* Returns the task's name, which the caller owns. A mistake leaves no task behind. */
char *project_found(const Config *config, const Founding *founding, GError **error);
