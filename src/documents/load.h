/* Builds the SQLite file that holds one file's tables and their profiles. */
#pragma once

#include "documents/source.h"

/* Its one row is a JSON array with a Table's members for each table. */
#define PROFILES_TABLE "cadre_profiles"

/* `path` appears whole or not at all, so any number of threads may build it at once. */
gboolean load_tables(const Source *source, const char *path, GError **error);

/* Whether `path` is there, and as load_tables left it. */
gboolean load_is_intact(const char *path);
