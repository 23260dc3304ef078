/* What the files behind memory/index.h share. */
#pragma once

#include "documents/database.h"
#include "memory/index.h"

/* An Index owns its members, but not what the shelf points to. */
struct Index {
    Shelf shelf;
    char *path;
    sqlite3 *db;
    GHashTable *statements; /* the address of some SQL, to its sqlite3_stmt * */
    gint64 told;            /* when the shelf last heard of progress */
    gboolean is_damaged;
};

/* A passage's id is its serial number, then its length in words on a logarithmic scale. So ranking needs no
 * look-up for each passage that matches. */
enum {
    LENGTH_BITS = 6,
    LENGTH_CODES = 1 << LENGTH_BITS,
    CODES_PER_DOUBLING = 6,
};

#define HIT_COLUMNS "passages.id, path, line, title, text"
#define HIT_TABLES "passages JOIN files ON files.id = file"

/* Runs `sql`, a literal, to its end. `types` has a letter for each value that follows: i for a gint64, s for
 * a string, b for a GBytes *. Returns the rows as arrays, owned by the caller. */
json_t *index_rows(Index *index, GError **error, const char *sql, const char *types, ...);
gboolean index_run(Index *index, GError **error, const char *sql, const char *types, ...);

/* The prepared statement, borrowed, for a caller that steps through it and then calls index_finish. */
sqlite3_stmt *index_statement(Index *index, const char *sql, GError **error);
gboolean index_finish(Index *index, sqlite3_stmt *statement, GError **error);

gint64 row_int(const json_t *row, gsize column);
const char *row_text(const json_t *row, gsize column);

/* The greatest scores so far, best first: a GArray of Ranked. */
typedef struct {
    gint64 key;
    double score;
} Ranked;

void ranked_offer(GArray *best, gsize most, Ranked candidate);

/* The hits that `sql` selects, as HIT_COLUMNS, for each key in turn. The caller owns them. */
json_t *index_hits(Index *index, const char *sql, const GArray *best, GError **error);

/* `format` takes the shelf's name and then the two counts. */
void index_tell(Index *index, const char *format, gsize done, gsize total);

/* index_refresh.c */
gboolean index_needs_refresh(Index *index);
gboolean index_refresh_file(Index *index, const char *path, GError **error);

/* Defines the SQL function behind index_keywords, and returns SQLite's status. */
int index_define_ranking(sqlite3 *db);
