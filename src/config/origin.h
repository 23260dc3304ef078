/* Where each part of a settings file was written, so that every complaint can give its line. */
#pragma once

#include "base/json.h"

/* Both members are borrowed. */
typedef struct {
    const char *path;
    json_t *lines; /* {JSON Pointer: line} */
} Origin;

/* The line of `pointer`, or else of the nearest value around it. */
int origin_line(const Origin *origin, const char *pointer);

/* `value` after schema_normalise, owned by the caller, if that fits `schema`. */
json_t *origin_check(const Origin *origin, const json_t *schema, const json_t *value, GError **error);

/* Sets CADRE_ERROR_INPUT with "PATH:LINE: " before the message, and returns FALSE. */
gboolean fail_at(GError **error, const char *path, int line, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* `bytes` as text without a byte order mark and with "\n" line ends, owned by the caller. */
char *typed_text(const char *bytes, gsize size, const char *path, GError **error);

/* The same for a file, which may be missing and is then empty. */
char *typed_file(const char *path, GError **error);

/* Fails where typed_file could not read `text` back from `path`. */
gboolean typed_fits(const char *text, const char *path, GError **error);

/* The number of the line of `text` that holds `at`. */
int line_at(const char *text, const char *at);
