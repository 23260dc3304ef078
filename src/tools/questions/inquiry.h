/* A question about a dataset, as code reads it: which columns and rows its words name, and whether any word
 * is left that could change the answer. */
#pragma once

#include "tools/forms/dataset.h"

/* Owns all its members but `dataset`. */
typedef struct {
    const Dataset *dataset;
    const char *request;
    char *question; /* its first paragraph; the others say how to work and how to answer */
    json_t *used;   /* the names of the columns, and the values, that the reading accounts for */
} Inquiry;

Inquiry inquiry_new(const Dataset *dataset);
void inquiry_clear(Inquiry *inquiry);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

/* Lower-case words in the singular, with a space before and after each. The caller owns it. */
char *inquiry_words(const char *text);

gboolean inquiry_names_a_column(const Dataset *dataset, const char *text);

/* The numeric columns that `text` names, loosely or letter for letter, longest first. The caller owns them.
 */
json_t *inquiry_numeric_names(const Dataset *dataset, const char *text, gboolean are_exact);

/* The `count` numeric columns that a blank is about, as Python literals owned by the caller; else NULL. */
GStrv inquiry_columns(Inquiry *inquiry, const char *label, guint count);

/* The text column that `label` names, as a Python literal owned by the caller; else NULL. */
char *inquiry_naming_column(Inquiry *inquiry, const char *label);

/* Python for the rows that a blank is about, owned by the caller: those with the values that its label or
 * else the question names. */
char *inquiry_rows(Inquiry *inquiry, const char *label);

/* Whether the request orders something besides a statistic of those rows, such as filling blanks. */
gboolean inquiry_goes_further(const Inquiry *inquiry, gboolean is_split);

/* Whether every word of the question and of the labels is accounted for. */
gboolean inquiry_is_plain(const Inquiry *inquiry, const json_t *blanks);

/* `text` as a Python literal, owned by the caller. */
char *python_text(const char *text);
