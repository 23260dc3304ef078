/* A step's instruction, read against its dataset. This is how a small model's form gets filled: readers take
 * the mentions that they understand, and a word that could change the result and that none of them took
 * makes the form unfit. */
#pragma once

#include "tools/forms/dataset.h"

/* Owns all its members but `dataset`. */
typedef struct {
    Dataset *dataset;
    json_t *names;
    Mentions *mentions;
    gboolean is_cleaned;  /* an earlier step has seen to the table's faults */
    const Mention *doubt; /* the first mention that could not be read; NULL so far */
} Wording;

/* What only describes the file, and what "instead" takes back, is already marked as used. */
Wording *wording_read(Dataset *dataset);

/* The same for another text, which must outlive the result. */
Wording *wording_read_text(Dataset *dataset, const char *text);
void wording_free(Wording *wording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wording, wording_free)

void wording_doubt(Wording *wording, const Mention *mention);

/* Call it last. NULL if every mention is used or harmless, as are those for which `harmless` holds; else why
 * the form does not fit, owned by the caller. */
char *wording_unexplained(Wording *wording, gboolean (*harmless)(const Mention *mention));

/* That reason, for any words. */
char *wording_unclear(const Dataset *dataset, const char *words);

/* The "no" of "no amount". */
gboolean mention_is_lack(const Mention *mention);

/* Whether the mention tests rows: a value, a date, a comparison, "blank". */
gboolean mention_is_test(const Mention *mention);

/* The same, but a word such as "over" must have its number. */
gboolean mention_is_whole_test(const Mention *mention);

/* Whether the mention asks for a calculation: "by", "total", "top". */
gboolean mention_computes(const Mention *mention);

gboolean clause_has(const Mention *member, gboolean (*holds)(const Mention *m));
gboolean sentence_has(const Mention *member, gboolean (*holds)(const Mention *m));

/* Whether it is a noun for the rows or their figures, which a word before it could narrow. */
gboolean mention_names_rows(const Mention *mention);

/* Whether it is a verb that drops, keeps or fills rows. */
gboolean mention_picks_rows(const Mention *mention);
