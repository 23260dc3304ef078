/* Tells the rows that sum up others from data, which would otherwise be counted twice. */
#pragma once

#include "documents/sheet.h"

typedef enum {
    TOTAL_NONE,
    TOTAL_SURE,
    TOTAL_IF_LAST,   /* "Total" is also a category and a company */
    TOTAL_COMPANION, /* an average or the like, which is no data where it follows a total */
} TotalKind;

enum {
    LONGEST_LABEL = 96 /* bytes */
};

/* The first cell of the latest rows of data, which a subtotal may name. Starts zeroed. */
typedef struct {
    char label[LONGEST_LABEL];
    guint size;
    gint64 rows;
} Group;

/* `first` is the row's first filled cell. */
TotalKind total_kind(const Row *row, guint first, const Group *group);

/* Takes the first filled cell of a row of data. */
void group_add(Group *group, Cell label);
