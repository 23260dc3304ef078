/* Word frequencies, counted over the passages of memory/passages.h. Speakers' labels do not count. */
#pragma once

#include "base/json.h"

/* Adds one file's words to `counts`, an object that starts empty. */
void keywords_count(json_t *counts, const json_t *passages);

/* The commonest, as [{"word", "count", "files"}], owned by the caller. */
json_t *keywords_top(const json_t *counts, gsize most);
