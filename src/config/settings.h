/* config.toml as checked JSON: its keys, and the messages for what is wrong with it. */
#pragma once

#include "config/config.h"
#include "config/origin.h"

/* The [reading] table, which a request's front matter may also give, in JSON5. */
#define READING_SCHEMA                                                                                       \
    "{type: 'object', additionalProperties: false, properties: {"                                            \
    " encoding: {type: 'string', minLength: 1},"                                                             \
    " date_order: {enum: ['dmy', 'mdy']},"                                                                   \
    " decimal: {enum: ['.', ',']},"                                                                          \
    " delimiter: {type: 'string', pattern: '^[\\t -~]$', examples: [';']}}}"

/* The schema of config.toml, owned by the caller. The valid names of tools, roles and models are its
 * arguments, which it takes over. */
json_t *settings_schema(json_t *tools, json_t *roles, json_t *models);

/* The schema that a [role.NAME] table must fit in this workspace, owned by the caller. */
json_t *settings_role_schema(const Config *config, json_t *table);

/* Checks `text`, which is origin->path's, and fills origin->lines. `members` names the roles that team.md
 * adds. The caller owns the result. */
json_t *settings_load(const Origin *origin, const char *text, const char *const *tools, const json_t *members,
                      GError **error);

/* config_load for the texts of config.toml and team.md, which need not be on disk. `workspace` is absolute.
 */
Config *config_parse(const char *workspace, const char *text, const char *team, const char *const *tools,
                     GError **error);

/* Whether a new role of that name would be taken for a slip of a built-in one. */
gboolean settings_role_is_misspelt(const char *name);
