/* Which reader a file's extension calls for. Any extension that is not known is plain text. */
#pragma once

#include "documents/sheet.h"

/* Marks a page of a PDF. Such a text is not cached, so that installing Tesseract takes effect. */
#define UNREAD_PAGE ", no text could be read"

/* Whether the file is within its format's limit of size. Ask this first. */
gboolean format_fits(const Source *source, GError **error);

/* Worksheet *, which the array owns. They borrow `source`. Only for names that tables_can_read. */
GPtrArray *format_sheets(const Source *source, GError **error);

/* Owned by the caller. */
char *format_text(const Source *source, GError **error);

/* The readers behind format_text. */
char *word_text(const Source *source, GError **error);
char *slides_text(const Source *source, GError **error);
char *html_text(const Source *source, GError **error);
char *pdf_text(const Source *source, GError **error);
char *picture_text(const Source *source, GError **error);

/* Whether it begins as a picture does. */
gboolean picture_is_sound(const Source *source);

/* Whether what a reader has made so far is within the limit. */
gboolean text_fits(const Source *source, const GString *text, GError **error);
