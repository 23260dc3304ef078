/* What the files of the OpenClaw import share. A setting that is carried over is taken out of `source`, so
 * whatever is left there at the end is what the user is told was not. */
#pragma once

#include "base/error.h"
#include "config/import/import.h"
#include "config/parcel.h"

/* Owns all but `config`. */
typedef struct {
    const Config *config;
    char *home;       /* OpenClaw's folder */
    json_t *original; /* openclaw.json with its includes, and its agents as agents.entries */
    json_t *source;
    json_t *tables; /* what config.toml gains */
    json_t *skills; /* each one that is copied, by name, with the folder that it comes from */
    json_t *report;
    Parcel *parcel;
} Claw;

/* All members are borrowed. */
typedef struct {
    const char *id;
    const char *role;
    json_t *entry;  /* in `original` */
    json_t *unused; /* the same in `source` */
    json_t *table;  /* its [role.NAME] */
    gboolean is_default;
} Agent;

/* The value at a dotted path, borrowed; NULL if there is none. */
json_t *claw_at(const json_t *value, const char *path);

/* Marks it as carried over. `paths` is separated by spaces. */
void claw_use(json_t *value, const char *paths);

/* The agent's own value, else that of agents.defaults. Borrowed. */
json_t *claw_setting(const Claw *claw, const Agent *agent, const char *path);

/* The table at `group`.`name` of the new settings, made if need be. Borrowed. `name` may be NULL. */
json_t *claw_table(Claw *claw, const char *group, const char *name);

/* Reads the file into `original` and `source`, and makes the keys in it known to base/secrets.h. */
gboolean claw_read(Claw *claw, const char *path, GError **error);

/* Makes known whatever in the text looks like a key. */
void claw_note_keys(const char *text);

/* Whether a setting of that name may hold a key. */
gboolean claw_names_key(const char *name);

/* A text with each ${NAME} filled in, owned by the caller; NULL where it may hold a key, or one is not set.
 */
char *claw_plain_text(const json_t *value);

/* The variable that a secret comes from, owned by the caller. For one that is written out it is `otherwise`
 * made into a name, and the user is told to set that. */
char *claw_key_variable(Claw *claw, const json_t *secret, const char *otherwise, const char *place);

void claw_add_aliases(Claw *claw);
void claw_add_model(Claw *claw, const Agent *agent);

/* The agent's models as "provider/id", first choice first. The caller owns the array. */
json_t *claw_chain(const Claw *claw, const Agent *agent);

void claw_add_servers(Claw *claw);

/* Comes after the servers. `is_worker` says that another agent may delegate to it. */
void claw_add_tools(Claw *claw, const Agent *agent, gboolean is_worker);
void claw_add_workspace_deny(Claw *claw);

/* Its persona, memory and skills. */
gboolean claw_add_files(Claw *claw, const Agent *agent, GError **error);
