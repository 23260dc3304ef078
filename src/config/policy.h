/* Which tools a role may use, and why. A deny always wins, and a worker needs its parents' leave too.
 *
 * Role.policy is an array with a layer for the role and one for each parent. A layer holds the role's
 * "name", its lists "allow"?, "also_allow", "deny" and "commands", the workspace's "never", and its
 * "profile" or else the tools that it has by "default". */
#pragma once

#include "config/config.h"

/* It reaches the real machine, so only its exact name grants it. */
#define HOST_TOOL "host_exec"

/* In order of precedence. */
typedef enum {
    RULING_ALWAYS,
    RULING_NEVER,
    RULING_DENY,
    RULING_ALSO_ALLOW,
    RULING_NOT_ALLOWED,
    RULING_NOT_IN_PROFILE,
    RULING_ALLOW,
    RULING_PROFILE,
    RULING_DELEGATES,
    RULING_DEFAULT,
    RULING_NOT_GRANTED,
} Ruling;

/* What the role's own settings say of the tool, whatever its parents'. */
Ruling policy_ruling(const Role *role, const char *tool);

/* That ruling in words for a person, owned by the caller. */
char *policy_reason(const Role *role, const char *tool);

/* Whether a name, pattern or group stands for the tool, in any case. */
gboolean policy_entry_names(const char *entry, const char *tool);

/* Whether a deny list names the tool. For those that the runtime hands out without a grant. */
gboolean role_is_denied(const Role *role, const char *tool);

/* Whether `tools.deny` names it, which holds for a call by hand with no role too. */
gboolean workspace_denies(const Config *config, const char *tool);

/* Whether it may use any tool whose name starts so, such as "SERVER__". */
gboolean role_may_have(const Role *role, const char *prefix);

/* A role from the keys of a [role.NAME] table, which have been checked. The caller owns it. */
Role *role_from_table(const Config *config, const char *name, const json_t *table);

/* `role` as a worker of `parent`, which may itself be such a result: it keeps only the tools, folder and
 * allowed commands that both have. What it loses is named in the array `removed`, which may be NULL. The
 * caller owns the result, which does not refer to the arguments. */
Role *role_under(const Role *role, const Role *parent, json_t *removed);

/* Whether it sees nothing of a task's files, but only its own folder. */
gboolean role_is_confined(const Role *role);

/* Adds to `names` the groups, and the patterns and MCP tools among the tool lists anywhere in `document`. */
void policy_add_names(json_t *names, json_t *document, const json_t *servers);

/* Sets role->policy from role->settings, and role->tools from that. `defaults` is separated by spaces. */
void policy_apply(Role *role, const Config *config, const char *defaults);
