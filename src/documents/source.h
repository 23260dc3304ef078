/* A file being read, and the limits past which it is refused. */
#pragma once

#include "base/error.h"
#include "documents/document.h"

enum {
    MEBIBYTE = 1 << 20,
    MOST_STREAMED_MIB = 2047, /* CSV and TSV, which are never held whole */
    MOST_HELD_MIB = 128,      /* any other file, its text, and one part of a zip */
    MOST_LINE_MIB = 64,
    MOST_COLUMNS = 2000,
    MOST_HELD_CELLS = 20000000,
    MOST_TABLES = 200, /* in one file */
    MOST_NESTING = 64,
};

/* All members are borrowed. */
typedef struct {
    const Reading *reading;
    const char *path;
    const char *name; /* what messages call it, and what gives the format */
} Source;

/* A key of the [reading] table, or NULL. Borrowed. */
const char *source_setting(const Source *source, const char *key);

/* Whether it is a regular file of at most that size. */
gboolean source_fits(const Source *source, int mebibytes, GError **error);

/* Where a result for this content, name and settings is kept. Makes the folder. The caller owns the path. */
char *source_cache_path(const Source *source, const char *extension, GError **error);

/* Ignores case. `extensions` are parted by spaces, as in "htm html". */
gboolean has_extension(const char *name, const char *extensions);
