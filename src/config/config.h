/* A workspace's settings: config.toml over the defaults. A Config owns all that it points to and never
 * changes after loading, so threads share it freely. Each `settings` is a table of config.toml, checked and
 * with its defaults (config/schemas.h), and is never NULL. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* The name of the local model that Cadre supervises. */
#define ENGINE_MODEL "engine"

typedef enum {
    SETTING_AUTO,
    SETTING_ON,
    SETTING_OFF,
} Setting;

typedef struct {
    char *model_path;  /* absolute; NULL: the only GGUF file in models/ */
    char *server_path; /* NULL: llama-server from PATH or from Cadre's own download */
    int context_length;
    int gpu_layers; /* -1: as many as fit */
    int threads;    /* 0: the engine's choice */
    Setting small;  /* whether code leads the model through narrowed forms */
} EngineConfig;

typedef struct {
    char *name;
    char *base_url;
    char *model;        /* NULL: the server's first */
    char *api_key;      /* from api_key_env, already known to base/secrets.h; may be NULL */
    GStrv fallbacks;    /* names of other models; never NULL */
    Setting cloud;      /* auto: by the address */
    int context_length; /* 0: ask the server */
    Setting small;
    json_t *settings;
} ModelConfig;

typedef struct {
    char *name;
    char *system_prompt; /* NULL: the built-in one; see role_prompt */
    char *contract;      /* what the role must hand back; likewise */
    GStrv tools;         /* the built-in ones that it may use; role_has_tool knows the others too */
    char *model;         /* never NULL: the role's own, else the team's, else ENGINE_MODEL */
    int max_steps;
    char *folder;   /* the user's folder that it was granted, absolute; may be NULL */
    json_t *policy; /* see config/policy.h */
    json_t *settings;
} Role;

typedef struct Team Team; /* config/team.h */

typedef struct {
    int timeout; /* seconds for one tool call */
    int memory_mb;
    int output_mb; /* for all that one run writes and prints */
} SandboxConfig;

typedef struct {
    char *workspace; /* absolute */
    EngineConfig engine;
    SandboxConfig sandbox;
    GPtrArray *models; /* ModelConfig *, without the engine */
    GPtrArray *roles;  /* Role *, the six built-in ones first */
    char *default_role;
    int task_timeout;          /* seconds of work for one step; 0: none */
    int parallel_tasks;        /* steps at once; 0: chosen for the hardware */
    int reading_time;          /* seconds for reading many documents, beyond which passages are ranked */
    int review_rounds;         /* how often work may be sent back */
    gboolean confirm_delivery; /* the default for a task's `confirm` */
    gboolean cloud_enabled;
    json_t *reading;  /* [reading]: the settings of documents/reading.h; never NULL */
    Team *team;       /* team.md, whose members are among `roles`; NULL without one */
    GStrv tools;      /* the names of the built-in tools */
    json_t *keys;     /* see config_key */
    json_t *settings; /* the whole file */
} Config;

/* A missing config.toml means the defaults. `tools` lists the valid tool names. */
Config *config_load(const char *workspace, const char *const *tools, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* The key that a `*_env` setting names, from the environment or private/keys, owned by the caller; NULL if
 * there is none or `name` is NULL. It is masked from the time the settings are loaded. */
char *config_key(const Config *config, const char *name);

/* A path as a setting gives it, from "~/" or the workspace, made absolute. Owned by the caller; NULL for
 * NULL. */
char *config_path(const char *workspace, const char *path);

/* Ignores case. The error names the nearest role. */
const Role *config_role(const Config *config, const char *name, GError **error);

/* The role's prompt and its output contract, owned by the caller. */
char *role_prompt(const Role *role, Language language);
gboolean role_has_tool(const Role *role, const char *tool);
void role_free(Role *role);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Role, role_free)
