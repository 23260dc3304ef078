/* Quotations that the runtime inserts: a source's exact words, and where they stand. */
#pragma once

#include "tools/tool.h"

/* {"file", "line", "speaker"?, "text"} as Markdown, owned by the caller. */
char *quotation_markdown(const json_t *quote, Language language);

/* The quotation for a place such as "inbox/a.txt:12", "inbox/a.txt:12 its first words" or "inbox/a.txt: its
 * first words", owned by the caller. The error is for the model. */
char *quotation_at(const Desk *desk, const char *place, GError **error);

/* A mounted path as the user knows it: without "inbox/". Borrowed. */
const char *source_name(const char *path);
