/* What xlsx and xls share: a cell's format says whether its number is a date, an id or money. */
#pragma once

#include "documents/sheet.h"

typedef struct {
    GPtrArray *strings; /* the shared ones, owned */
    GHashTable *formats;
    GArray *styles; /* each one's format id, as a guint */
    gboolean from_1904;
    Worksheet *sheet; /* the one being read; borrowed */
} Book;

/* Counted from 0. */
typedef struct {
    guint row, column;
} Place;

Book book_new(void);
void book_clear(Book *book);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Book, book_clear)

void book_add_format(Book *book, guint id, const char *code);

gboolean book_put_text(Book *book, Place place, const char *text, GError **error);
gboolean book_put_shared(Book *book, Place place, guint64 index, GError **error);
gboolean book_put_number(Book *book, Place place, guint style, double value, GError **error);

/* Repeats a label that is merged down to `last_row`. A figure stays once, so that it is added once. */
gboolean book_merge(Book *book, Place first, guint last_row, GError **error);

/* Drops the empty sheets. One that is left alone loses its name. */
void book_tidy(GPtrArray *sheets);
