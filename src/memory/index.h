/* A folder's full-text index, under .cadre/search/. It holds nothing that the files do not, so one that
 * proves damaged is deleted on closing, and work that failed is worth one more try. Any number of processes
 * and threads may each have the same one open. */
#pragma once

#include "config/config.h"
#include "memory/chunks.h"

#include <gio/gio.h>

/* Told every few seconds how far long work has got, in a sentence that it borrows. */
typedef void IndexProgress(const char *sentence, gpointer data);

/* A folder to index. All members are borrowed and outlive the Index. */
typedef struct {
    const Config *config;
    const char *name; /* what its files' paths start with, in hits and messages */
    const char *folder;
    Cutting cutting;
    GCancellable *cancel;
    IndexProgress *progress; /* may be NULL */
    gpointer progress_data;
    const char *left_out; /* the name of a folder in it; may be NULL */
    /* Its files come through index_report. Once there are many, index_open looks at them all only every ten
     * minutes, so check the hits with index_is_true_to. */
    gboolean is_reported;
} Shelf;

typedef struct Index Index;

/* Reads the files that have changed since the last time. Work that is interrupted is kept. */
Index *index_open(const Shelf *shelf, GError **error);
void index_close(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_close)

/* Reads the files that have changed, whatever the shelf says. */
gboolean index_refresh(Index *index, GError **error);

/* Takes in one file that was just written. `path` is relative to the folder. A failure only delays that. */
void index_report(const Shelf *shelf, const char *path);

/* Whether the files that `hits` came from are still as they were read. */
gboolean index_is_true_to(Index *index, const json_t *hits);

/* Each of these returns an array that the caller owns. A hit is {"id", "path", "first_line", "title", "text",
 * "score"?}. */

/* The best hits by BM25. A score is near 1 where a passage has all of the query's words. */
json_t *index_keywords(Index *index, const char *query, gsize most, GError **error);

/* The hits whose path is like an SQL `pattern` and whose text sorts before `before`, greatest text first. */
json_t *index_listed(Index *index, const char *pattern, const char *before, gsize most, GError **error);

/* Why each file that could not be read was left out, as sentences. */
json_t *index_unread(Index *index, GError **error);
