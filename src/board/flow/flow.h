/* A workflow's template, ready to run: its YAML over its registry.yaml, with the mapping sheet read and each
 * reference table named by its content. That definition is kept in logs/workflows/ under its hash, and an
 * instance names the hash, so nothing that is edited later changes a running instance.
 *
 * A Flow never changes, and lasts as long as the process. Threads share it freely. */
#pragma once

#include "config/config.h"
#include "tools/declared/expression.h"

#define FLOW_FOLDER "workflows"
#define FLOW_REGISTRY "registry.yaml"
#define FLOW_VERSIONS "logs/workflows"

typedef struct {
    json_t *definition;
    char *hash;
    char *folder;      /* of the template, absolute */
    json_t *steps;     /* by name; each has its "requires" */
    GHashTable *roles; /* flow_role's, which makes each anew for new settings */
    Reference *reference;
} Flow;

/* Reads and checks a template, and writes nothing. The error lists every mistake with its file and line. The
 * path of each file that was read is added to `sources`, which may be NULL. The caller owns the definition.
 */
json_t *template_read(const Config *config, const char *path, json_t *sources, GError **error);

/* The same for a `text` that is meant for `path`, and need not be there yet. */
json_t *template_parse(const Config *config, const char *path, const char *text, json_t *sources,
                       GError **error);

/* That text over its registry, however unsound: whatever is not YAML counts as empty. The mapping's file is
 * given from the template's folder. The caller owns the result. */
json_t *template_draft(const Config *config, const char *path, const char *text);

/* template_read, and keeps this version. Only for the host. */
const Flow *flow_load(const Config *config, const char *path, json_t *sources, GError **error);

/* A version that was kept. */
const Flow *flow_version(const Config *config, const char *hash, GError **error);

/* The templates in a folder and in the folders directly under it. The array owns their paths. */
GPtrArray *templates_in(const char *folder);

/* An entry of "tools", "agents", "rules" or the like; NULL if there is none. Borrowed. */
const json_t *flow_entry(const json_t *definition, const char *section, const char *name);

/* The template's agent of that name, or else the workspace's role. */
const Role *flow_role(const Config *config, const Flow *flow, const char *name, GError **error);

/* The set of steps that `name` requires, directly or not, earliest first. The caller owns it. */
json_t *flow_ancestors(const json_t *steps, const char *name);

/* {name: step} for a definition's list, owned by the caller. */
json_t *flow_steps_by_name(const json_t *definition);

/* No tables yet, with the workspace's cache. The caller frees them. */
Tables *flow_tables_new(const Config *config);

/* Loads `files`, which is {table's name: path}. The caller frees the result. */
Reference *reference_open(const Config *config, json_t *files, GError **error);
void reference_free(Reference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

/* A rule that code can check, as an expression that the caller owns; NULL for one that needs a reviewer. */
char *rule_expression(const json_t *rule);
