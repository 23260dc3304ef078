/* How fast a model reads and writes on this machine. It is measured at most once a day, and kept under
 * .cadre/. */
#pragma once

#include "board/job.h"

typedef struct {
    double reading; /* tokens by text_tokens, a second */
    double writing; /* the model's own tokens, a second */
} Pace;

/* For the model of `role`. `sample` is some of the text to be read, since the pace depends on its language.
 */
gboolean pace_of(Job *job, const Role *role, const char *sample, Pace *pace, GError **error);
