/* What a workflow masked, for the people who decide its questions. */
#pragma once

#include "config/config.h"

/* Puts into a question of a task's view the real values that this approver may see. */
void instance_reveal(const Config *config, json_t *question, const char *approver);
