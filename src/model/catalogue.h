/* The models that `cadre model pull` knows, and which of them suit a machine. Entries are never freed. */
#pragma once

#include "base/json.h"
#include "model/convert.h"

typedef struct {
    const char *name;
    const char *repository;
    const char *file;         /* its name in models/ and, unless it is converted, in the repository */
    double gigabytes;         /* to download */
    double memory_gib;        /* the least memory with which it is recommended on a processor; 0: never */
    double gpu_gib;           /* likewise on a graphics card */
    const Original *original; /* for a model that is converted from safetensors */
} CatalogueEntry;

/* Best first, ending with an entry that has no name. */
extern const CatalogueEntry catalogue[];

/* Ignores case. The error names the nearest entry. */
const CatalogueEntry *catalogue_find(const char *name, GError **error);

/* The best entry that suits these sizes in bytes, else the last resort. */
const CatalogueEntry *catalogue_recommend(guint64 memory, guint64 gpu_memory);

/* The next entry after `refused` that suits them; NULL if there is none. */
const CatalogueEntry *catalogue_next(const CatalogueEntry *refused, guint64 memory, guint64 gpu_memory);

/* [{"name", "repository", "file", "gigabytes", "recommended", "suits"}] for this machine, owned by the
 * caller. */
json_t *catalogue_listing(void);
