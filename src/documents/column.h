/* Turns a column's parsed cells into the values that are stored, and profiles them on the way. */
#pragma once

#include "documents/survey.h"

/* `type` is one of SQLite's. `text` points to the cell's text or to `date`. */
typedef struct {
    int type;
    guint size;
    const char *text;
    guint64 hash;
    union {
        double number;
        char date[DATE_TEXT_SIZE];
    };
} Value;

typedef struct ColumnCounts ColumnCounts;

ColumnCounts *column_counts_new(const Rule *rule);
void column_counts_free(gpointer counts);

void column_add(ColumnCounts *counts, const Parsed *parsed, Value *value);

/* The rest of column_add. It comes a few rows later, by when the processor has fetched the value's tally. */
void column_tally(ColumnCounts *counts, const Value *value);

/* A Column's members as a JSON object, owned by the caller. */
json_t *column_describe(const ColumnCounts *counts, const char *name, const Survey *survey);
