/* The one search: by keywords, and by meaning too where the workspace has an embedding model. */
#pragma once

#include "base/mounts.h"
#include "memory/index.h"
#include "model/models.h"

enum {
    SEARCH_MOST_HITS = 1000
};

/* All members are borrowed. */
typedef struct {
    const Config *config;
    const Mounts *mounts;  /* those that are searched count */
    Models *models;        /* NULL: by keywords alone */
    gboolean is_private;   /* nothing goes to a cloud model */
    int embedding_seconds; /* how long it may spend on passages that lack a vector; 0: as long as that takes
                            */
    GCancellable *cancel;
    IndexProgress *progress; /* may be NULL */
    gpointer progress_data;
    Meter meter; /* of embeddings */
} Search;

/* Mounts the workspace's knowledge/, if there is anything in it. */
void search_mount_knowledge(Mounts *mounts, const Config *config);

gboolean search_has_folders(const Mounts *mounts);

/* Returns, owned by the caller:
 *   {"hits": [{"path", "line", "first_line", "title", "text", "score", "is_near"?}], "notes": [sentences]}
 * "line" is the best of the passage's lines. "is_near" marks the few that are nearest in meaning. A note
 * names a file that could not be read, or says why only keywords were used. */
json_t *search_run(const Search *search, const char *query, gsize most, GError **error);

/* The line of a hit that has the most of a topic (memory/topic.h). */
gint64 hit_line(const json_t *hit, const json_t *topic);

/* Hits as a model is shown them: each one's place and what matters of its text, within about `tokens`. The
 * caller owns the result. */
char *hits_text(const json_t *hits, const char *query, gsize tokens);
