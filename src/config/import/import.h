/* Other programs' settings as Cadre's. An import checks all that it would write before it writes anything. It
 * grants no role more than the source did, and puts no key into a file. */
#pragma once

#include "config/config.h"

/* `path` is the program's file or its folder. Where `replaces`, a file in the way is kept as NAME.old. Each
 * returns, owned by the caller:
 *
 *   {"roles": [names], "files": [paths written], "not_imported": [sentences], "notes": [sentences]} */
json_t *import_openclaw(const Config *config, const char *path, gboolean replaces, GError **error);
json_t *import_coordclaw(const Config *config, const char *path, gboolean replaces, GError **error);

json_t *import_report_new(void);

/* Adds a sentence to one of the report's lists, unless it is there. */
void import_say(json_t *report, const char *list, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define NOT_IMPORTED "not_imported"
#define NOTES "notes"

/* A JSON5 file that holds an object, owned by the caller. A missing one is empty. */
json_t *import_read_json(const char *path, GError **error);
