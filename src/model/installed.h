/* Finds the engine's programs and a workspace's model files. The caller owns each result. */
#pragma once

#include "config/config.h"

/* The absolute path of one of llama.cpp's programs: beside the configured server_path, else on PATH, else in
 * Cadre's own download. */
char *installed_program(const Config *config, const char *name, GError **error);
char *installed_server(const Config *config, GError **error);

char *installed_models_folder(const Config *config);

/* The path of the model for embeddings; NULL if none is set. */
char *installed_embedder(const Config *config);

/* The names of the other GGUF files in that folder, sorted. The array owns them. */
GPtrArray *installed_models(const Config *config);

/* The path of the model that the engine is to load. */
char *installed_model(const Config *config, GError **error);

/* Those files as [{"name", "path", "size", "in_use"}]. */
json_t *installed_listing(const Config *config);
