/* Other programs that turn a file into something that Cadre reads. Each works on a copy, in a private folder
 * in the cache, within a time limit. One that is missing gives a message that names the package to install.
 */
#pragma once

#include "documents/source.h"

typedef struct {
    const Source *source; /* borrowed */
    char *folder;
    char *input; /* the copy's name in the folder */
} Conversion;

/* Copies the file. Clearing removes the folder, and is needed after a failure too. */
gboolean conversion_start(Conversion *conversion, const Source *source, GError **error);
void conversion_clear(Conversion *conversion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conversion, conversion_clear)

/* Runs in the folder. Returns what the program printed as valid UTF-8, owned by the caller. */
char *conversion_run(const Conversion *conversion, const char *const *argv, const char *package,
                     GError **error);

/* Has LibreOffice save the file as "docx" or the like. Returns the new path, owned by the caller. */
char *conversion_save_as(const Conversion *conversion, const char *extension, GError **error);
