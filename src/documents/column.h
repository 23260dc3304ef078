/* Turns a column's parsed cells into the values that are stored, and profiles them on the way. */
#pragma once

#include "documents/survey.h"

/* `type` is one of SQLite's. `text` is borrowed until the column's next cell. */
typedef struct {
    int type;
    guint size;
    union {
        const char *text;
        double number;
        gsize offset; /* for whoever copies the text */
    };
} Value;

typedef struct ColumnCounts ColumnCounts;

ColumnCounts *column_counts_new(const Rule *rule);
void column_counts_free(gpointer counts);

/* `size` is the cell's before trimming. Returns a hash of the value. */
guint64 column_add(ColumnCounts *counts, const Parsed *parsed, guint size, Value *value);

/* A Column's members as a JSON object, owned by the caller. */
json_t *column_describe(const ColumnCounts *counts, const char *name, const Survey *survey);
