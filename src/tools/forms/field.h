/* A column as the forms see it: what its name means, what it is good for, and the SQL that reads it. */
#pragma once

#include "documents/tables.h"
#include "tools/forms/mentions.h"

typedef enum {
    FIELD_TEXT,
    FIELD_ID,
    FIELD_MEASURE,
    FIELD_DATE,
} FieldRole;

/* Owns all its members but `column` and `head`. */
struct Field {
    char *name;
    FieldRole role;
    gboolean adds_up;     /* as an amount does, and a unit price does not */
    gboolean is_money;    /* by its name, or by the currency that its cells have or had */
    const Column *column; /* in the first file that has it; NULL for a computed field */
    char *formula;        /* of a computed field, for people */
    char *cell;           /* SQL: the cell, with variant spellings unified */
    char *sql;            /* SQL: the same, but NULL where it is not the number or date that it should be */
    char *spaced;         /* the name as separate words */
    Mentions *parts;
    const Mention *head;       /* the part that says what it holds: "date" in order_date */
    json_t *values, *prefixes; /* as in Column, over all files */
};

/* `columns` holds the same Column * of each stacked file, and `table` is their alias in SQL. */
Field *field_new(const GPtrArray *columns, const char *table);
Field *field_new_computed(const char *name, const char *sql, const char *formula);
void field_free(Field *field);

/* Its name in prose, translated if the vocabulary knows it. The caller owns it. */
char *field_label(const Field *field, Language language);

/* `text` as an SQL string, owned by the caller. */
char *sql_text(const char *text);
