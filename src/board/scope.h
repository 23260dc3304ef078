/* A scope says what a thing belongs to, as text that an index can keep. Accounts are granted scopes. */
#pragma once

#include "base/json.h"

#define SCOPE_ADMIN "admin"        /* settings, accounts, and whatever cannot be told */
#define SCOPE_TEAM "team"          /* ordinary tasks, and what is about the whole workspace */
#define SCOPE_WORKFLOW "workflow:" /* and the name that the instances' "opened" has as "workflow" */
#define SCOPE_PROJECT "project:"   /* and the name of its task */
#define SCOPE_ROLE "role:"         /* and the role's name */
#define SCOPE_THREAD "thread:"     /* and ACCOUNT:ROLE, where the admins have no ACCOUNT */

/* A delegated run has the scope of the task that began it. It reads only the start of the journals, and needs
 * no host. The caller owns the result. */
char *task_scope(const char *workspace, const char *name);
