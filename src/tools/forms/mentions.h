/* A text as a row of mentions. Three borders stand at each end, so a reader may look that far to either
 * side. Readers mark what they account for as used; whatever matters and stays unused is a doubt. */
#pragma once

#include "base/json.h"
#include "tools/forms/words.h"

typedef struct Field Field;

enum {
    BORDERS = 3
};

/* A run of months, or one day. A year of 0 is not stated; months of 0 mean the whole year. */
typedef struct {
    int year, first_month, last_month, day;
} Span;

/* All pointers are borrowed, from the text, the vocabulary, the Mentions or the dataset. */
typedef struct Mention {
    const char *start, *end;
    const char *key;
    Cue cue;
    const char *sense;
    const Concept *concept;
    double number;
    Span span;
    guint sentence, clause;
    gboolean joined;   /* it directly follows the mention before it */
    gboolean linked;   /* a word such as "of" or "with" stands before it */
    gboolean tested;   /* "where" or "whose" does, so that what follows picks rows */
    gboolean definite; /* "the" or "our" introduces it */
    gboolean told;     /* its clause states something, and asks for nothing in so many words */
    gboolean refers;   /* "them" or "those" goes with it */
    gboolean used;

    const Field *field;
    const json_t *values; /* of a CUE_VALUE: {field's name: [cells]} */
    gboolean exact;       /* it spells out the field's name, as "order id" does and "orders" does not */
    gboolean weak;        /* it matches only a side word of the name */
    struct Mention *verb; /* of a CUE_VALUE: what keeps or drops its rows, if that is in another clause */
    gboolean cued;        /* of a CUE_KEY: "by" or "each" introduces it */
} Mention;

typedef struct {
    GArray *row;
    GStringChunk *strings;
    Mention *first;
} Mentions;

#define mentions_each(m, mentions) for (Mention *m = (mentions)->first; m->cue != CUE_BORDER; m++)
#define clause_each(m, member)                                                                               \
    for (Mention *m = mention_clause(member); m->cue != CUE_BORDER && m->clause == (member)->clause; m++)

/* Whether the mention's cue is one of those listed. */
#define IS(mention, ...) mention_is_any(mention, (const Cue[]){__VA_ARGS__, CUE_BORDER + 1})
gboolean mention_is_any(const Mention *mention, const Cue *cues);

/* Cuts `text`, which must outlive the result, into the fewest known words. The keys of `names` count as
 * words too, and `files` are the paths that it may name. Both may be NULL. */
Mentions *mentions_cut(const char *text, const json_t *names, const json_t *files);
void mentions_free(Mentions *mentions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, mentions_free)

/* Makes one mention, which keeps the meaning of `first`, of all up to `last`. */
void mentions_merge(Mentions *mentions, Mention *first, const Mention *last);

/* Makes it a used word that means nothing. */
void mention_silence(Mention *mention);

gboolean mention_means(const Mention *mention, Cue cue, const char *sense);
gboolean mention_is_han(const Mention *mention);
gboolean mention_is_character(const Mention *mention); /* a single Chinese one */
gboolean mention_is_break(const Mention *mention);
gboolean mention_is_grouped_by(const Mention *mention); /* it follows "by", "each kind of" or 各类 */
Mention *mention_clause(const Mention *member);
Mention *clause_find(const Mention *member, Cue cue);
Mention *sentence_find(const Mention *member, Cue cue);

/* The name of the first column that has a CUE_VALUE. */
const char *mention_column(const Mention *value);

/* As it was written. The caller owns it. */
char *mention_text(const Mention *mention);
