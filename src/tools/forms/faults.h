/* A request cut into parts at its commas and "and"s, and the faults of the table that each part speaks of. */
#pragma once

#include "tools/forms/dataset.h"

typedef enum {
    FAULT_DUPLICATE, /* whole rows */
    FAULT_KEY,       /* rows that share an id and differ */
    FAULT_BLANK,     /* or a word in place of a number or a date */
    FAULT_NEGATIVE,
    FAULT_VALUE,    /* a rare value of a text column */
    FAULT_SENTINEL, /* a figure such as 9999 that stands for a failed reading */
} FaultKind;

/* Its pointers are borrowed from the dataset. */
typedef struct {
    FaultKind kind;
    const Field *field;
    const char *value;
    gboolean is_cited; /* of a value: it is written as one, and not as an everyday word */
    const char *cell;  /* of a value: it, rare or not */
} Fault;

/* Owns its strings and arrays. */
typedef struct {
    const char *start, *end; /* in the request; `end` is where the next part starts */
    char *text;
    char *words; /* the same without the table's own names and values */
    gboolean opens_sentence;
    gboolean opens_clause;  /* it follows a semicolon */
    gboolean follows_fault; /* in its sentence, with no other work between */
    gboolean is_item;       /* "and" or a list's comma stands beside it */
    gboolean is_foreign;    /* it asks for other work, or picks rows in some other way */
    gboolean names_any;     /* it spells out the name of a column other than an id */
    gboolean names_id;
    GPtrArray *fields; /* const Field *: the columns that it may mean */
    GArray *faults;    /* Fault */
} Part;

/* An array of Part that points into `text`, owned by the caller. */
GArray *faults_cut(const Dataset *dataset, const char *text);

/* Whether its words match the phrase remedies.NAME. */
gboolean part_says(const Part *part, const char *name);
