/* Which reader a file's extension calls for. Any extension that is not known is plain text. */
#pragma once

#include "documents/sheet.h"

/* Whether the file is within its format's limit of size. Ask this first. */
gboolean format_fits(const Source *source, GError **error);

/* Sheet *, which the array owns. They borrow `source`. Only for names that tables_can_read. */
GPtrArray *format_sheets(const Source *source, GError **error);

/* Owned by the caller. */
char *format_text(const Source *source, GError **error);
