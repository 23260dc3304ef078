/* Finds personal data in text by its shape. */
#pragma once

#include <glib.h>

/* The kinds that are found. Ends with NULL. */
extern const char *const personal_kinds[];

/* Returns what should stand for `found`, which the caller frees. */
typedef char *(*StandIn)(const char *kind, const char *found, gpointer data);

/* `text` with each find replaced, owned by the caller. */
char *personal_replace(const char *text, StandIn stand_in, gpointer data);
