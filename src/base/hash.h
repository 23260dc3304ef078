/* Content hashes: BLAKE2b-256 in hexadecimal. The caller owns each result. */
#pragma once

#include <glib.h>

char *hash_bytes(const void *data, gsize size);
char *hash_text(const char *text);
char *hash_file(const char *path, GError **error);
