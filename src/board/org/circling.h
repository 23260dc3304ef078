/* Mail that goes round without getting anywhere. */
#pragma once

#include "board/org/project.h"

/* Why `message` should wait for a person, with the cycle that led to it, owned by the caller; else NULL. */
char *circling_find(const Task *task, const json_t *message);
