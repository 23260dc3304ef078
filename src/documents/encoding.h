/* Which encoding a text file is in. A byte-order mark or valid UTF-8 decides, then the `encoding` setting,
 * then ICU where it is sure. */
#pragma once

#include "documents/source.h"

#include <unicode/ucnv.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UConverter, ucnv_close)

/* A converter for the open file that stops at an invalid byte. The caller owns it. */
UConverter *encoding_open(const Source *source, int fd, GError **error);
