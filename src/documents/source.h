/* A file being read, and the limits past which it is refused. */
#pragma once

#include "base/error.h"
#include "documents/document.h"

#define ZIP_SIGNATURE "PK\3\4"
#define OLE_SIGNATURE "\xD0\xCF\x11\xE0"

enum {
    MEBIBYTE = 1 << 20,
    MOST_STREAMED_MIB = 2047, /* CSV and TSV, which are never held whole */
    MOST_HELD_MIB = 128,      /* any other file, and its text */
    MOST_UNPACKED_MIB = 512,  /* the XML in a zip */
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

gboolean source_starts_with(const Source *source, const char *signature);

/* Says that the file is damaged or locked, and returns FALSE. */
gboolean source_damaged(const Source *source, GError **error);

/* Where a result for this content, name and settings is kept. Makes the folder. The caller owns the path. */
char *source_cache_path(const Source *source, const char *extension, GError **error);

/* Both take a list that is parted by spaces, as in "htm html". The second ignores case. */
gboolean is_listed(const char *word, const char *list);
gboolean has_extension(const char *name, const char *extensions);
