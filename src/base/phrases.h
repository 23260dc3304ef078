/* The words that Cadre says to models and writes into deliverables, in the request's language. They live in
 * prompts/LANGUAGE/FILE.txt, each under a line `[[name]]`, and are named "FILE.name". Text before a file's
 * first name is a comment. Messages for the terminal go through gettext instead. */
#pragma once

#include "base/text.h"

/* The phrase as written, without the blank lines around it; NULL if there is none. Never freed. */
const char *phrase_lookup(Language language, const char *name);

/* The phrase with each `{key}` replaced, from a NULL-ended list of key and value pairs. Values are never
 * scanned for keys. The caller owns the result. A missing phrase is a programming error. */
char *phrase(Language language, const char *name, ...) G_GNUC_NULL_TERMINATED;
void phrase_append(GString *out, Language language, const char *name, ...) G_GNUC_NULL_TERMINATED;

/* The same for a text that is no phrase. */
char *phrase_fill(const char *text, ...) G_GNUC_NULL_TERMINATED;

/* A phrase that is a regular expression, matching any line of any language's version and ignoring case. Each
 * alternative numbers its groups from 1. The caller owns it. */
GRegex *phrase_pattern(const char *name);
gboolean phrase_matches(const char *name, const char *text);

/* Its first match in `text` and then the groups, owned by the caller; NULL if there is none. */
GStrv phrase_search(const char *name, const char *text);

/* A number as a value for the calls above. It lasts until the end of the enclosing block. */
#define NUMBER_TEXT(number) number_text((char[24]){0}, (gint64)(number))
const char *number_text(char buffer[24], gint64 number);
