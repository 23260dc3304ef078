/* Choosing the team's model, which is a change to config.toml. Arguments are borrowed. */
#pragma once

#include "config/config.h"

/* Whether the settings lead to a model: a server, or one file for the engine. */
gboolean choice_is_made(const Config *config);

/* The model in use, in a word that the caller owns; NULL if there is none. */
char *choice_name(const Config *config);

/* A GGUF file, by its path as config.toml would give it. */
gboolean choice_of_file(const Config *config, const char *path, GError **error);

/* A server as discover_servers describes it. */
gboolean choice_of_server(const Config *config, const json_t *server, GError **error);
