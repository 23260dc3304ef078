/* logs/plan.yaml, while a person may still edit it. */
#pragma once

#include "board/task.h"
#include "config/config.h"

/* Whether the plan has been shown, and has neither been taken up nor turned down. */
gboolean plan_file_is_open(const Task *task);

/* The text, owned by the caller. */
char *plan_file_read(const Task *task, GError **error);

/* Refuses a plan that could not run, and then leaves the file as it was. */
gboolean plan_file_write(const Config *config, const Task *task, const char *text, GError **error);
