/* Where a file's name starts in Chinese, which has no spaces to tell. */
#pragma once

#include "base/json.h"
#include "tools/forms/words.h"

gboolean is_file_name(const char *key);

/* Makes one Unit of each name in `units`, which were cut from `text`. `files` are the paths that are known to
 * exist, or NULL. */
void filenames_join(GArray *units, const char *text, const json_t *files);
