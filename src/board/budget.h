/* Limits on tokens and money, for a task and for a day. They are looked at before each model call, so the
 * calls under way may go past one. A task has one open question about them, however many of its steps wait.
 */
#pragma once

#include "tools/port.h"

/* Port.afford for a Job. Approval allows as much again; rejection is an error that pauses the task. */
gboolean budget_afford(Port *port, gboolean *waiting, GError **error);
