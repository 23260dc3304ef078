/* JSON as programs and people save it. Comments and trailing commas are passed over, NaN is null, and
 * Infinity and integers too long for 64 bits are strings. A repeated key is an error, as one value would be
 * lost. The caller owns each result. */
#pragma once

#include "documents/source.h"

/* Several values in a row are read as an array of them. */
json_t *json_file_parse(const Source *source, GError **error);

json_t *json_line_parse(const Source *source, const char *text, gsize size, gint64 line, GError **error);
