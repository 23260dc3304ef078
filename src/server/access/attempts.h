/* The limit on guesses of passwords. An attempt counts from its start, so that many at once gain nothing.
 * Safe from any thread. */
#pragma once

#include <glib.h>

typedef struct Attempts Attempts;

Attempts *attempts_new(void);
void attempts_free(Attempts *attempts);

/* Counts an attempt and returns 0, or returns the seconds until one is allowed. `now` is in seconds. */
gint64 attempts_begin(Attempts *attempts, const char *name, const char *address, gint64 now);

/* Takes back the attempt, which had the right password. */
void attempts_forgive(Attempts *attempts, const char *name, const char *address);
