/* The records of an Excel 97-2003 workbook ([MS-XLS] 2.1.4). Reading past an end gives zeros and sets
 * `broken`, so a caller checks once. */
#pragma once

#include <glib.h>

typedef struct {
    const guint8 *data; /* borrowed */
    gsize size;
    gsize at, end; /* within the current record */
    gboolean broken;
} Biff;

/* Moves to the next record, and returns its type. */
guint biff_next(Biff *biff);

/* It runs on into CONTINUE records. */
guint64 biff_integer(Biff *biff, int bytes);

/* A string whose length takes `length_bytes`, as UTF-8 that the caller owns. */
char *biff_string(Biff *biff, int length_bytes);
