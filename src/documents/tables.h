/* Files as SQL tables. Loading parses each cell once: numbers in any spelling become numbers, dates become
 * ISO 8601 text, text is trimmed, and blanks become NULL. A cell that does not parse as its column's type
 * keeps its text and is counted. Rows keep the file's order as their rowid; none is dropped.
 *
 * A Tables owns every Table and Column that it returns, and is for one thread at a time. */
#pragma once

#include "documents/document.h"

#include <gio/gio.h>

/* Only the first this many distinct values of a column are counted and compared. */
enum {
    MOST_DISTINCT = 10000
};

typedef enum {
    COLUMN_TEXT, /* ids with leading zeros or letters too */
    COLUMN_INTEGER,
    COLUMN_NUMBER,
    COLUMN_DATE, /* "2026-03-05", or "2026-03-05 08:26:00" where the file gives times */
} ColumnType;

typedef struct {
    char *name;
    ColumnType type;
    gint64 blanks;
    gint64 distinct;  /* exact up to 10,000, and that number beyond */
    gint64 respelled; /* cells that were parsed from another spelling, or trimmed */
    gint64 unparsed;  /* cells that kept their text in a number or date column */
    gint64 negatives;
    char *minimum, *maximum; /* of the parsed cells; NULL for text */
    json_t *values;          /* text: {value: count} for the 200 most common, most common first */
    json_t *variants;  /* text: {spelling: the commonest one that differs only in case, width or spaces} */
    json_t *prefixes;  /* text: {letters: count} for ids such as C1024, where most cells are digits */
    json_t *bad_cells; /* the first ten unparsed cells, as [{"row": rowid, "text"}] */
    json_t *units;     /* the currencies or "%" in the cells, or "UTC". Mixed units make a column text. */
} Column;

typedef struct {
    char *name; /* in SQL: the file's stem, with the sheet's name where there are several */
    char *file; /* the `name` that it was added under */
    gint64 rows;
    gint64 duplicates;  /* rows that equal an earlier one after parsing */
    GPtrArray *columns; /* Column * */
    json_t *asides;     /* the first titles, totals and notes, which are not rows, as [{"line", "text"}] */
} Table;

typedef struct Tables Tables;

/* Whether the name's extension is one that can hold tables. */
gboolean tables_can_read(const char *name);

Tables *tables_new(const Reading *reading);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* Loads the file's tables, or finds them in the cache. A JSON file that holds no records adds none. */
gboolean tables_add(Tables *tables, const char *path, const char *name, GError **error);

/* Table *, in the order of adding. */
const GPtrArray *tables_list(const Tables *tables);

/* One statement that may only read. All members are borrowed. sum, avg and the statistics fail on a cell that
 * is not a number, where SQLite's own would count it as zero. */
typedef struct {
    const char *sql;
    const json_t *parameters; /* an array for ?1, ?2...; may be NULL */
    gint64 deadline;          /* in g_get_monotonic_time's terms; 0: none */
    GCancellable *cancel;
    const char
        *output; /* a file that tables_query also saves every row to, as tables_save does; may be NULL */
} Query;

/* {"columns": [names], "rows": [[cells]], "total": all rows}, with at most `most` rows. The caller owns it.
 * Where the query read columns that hold text among numbers or dates, which arithmetic takes for zero or for
 * its leading digits, there is also "unreadable": {column: {"count", "example"}}. */
json_t *tables_query(Tables *tables, const Query *query, gsize most, GError **error);

/* Streams the result into `path`, whose extension gives the format. Returns the rows written, or -1. */
gint64 tables_save(Tables *tables, const Query *query, const char *path, GError **error);

/* The results of `count` queries as the sheets of one xlsx. Titles are made valid and distinct. */
gboolean tables_save_sheets(Tables *tables, const Query *queries, const char *const *titles, gsize count,
                            const char *path, GError **error);

/* A result of tables_query as a Markdown table, owned by the caller. */
char *rows_to_markdown(const json_t *result);

/* `text` on one line, with nothing in it read as Markdown. The caller owns it. */
char *markdown_inline(const char *text);

/* `name` quoted as an SQL identifier, owned by the caller. */
char *sql_identifier(const char *name);
