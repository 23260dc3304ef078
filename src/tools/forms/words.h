/* The vocabulary of prompts/LANGUAGE/words.txt, in all languages at once. It is loaded on first use, never
 * changes and is never freed. A word can be both a cue and a concept, as "total" is. */
#pragma once

#include "base/text.h"

/* What a word does in a request. words.txt may add a sense after a dot, as in "period.month". */
typedef enum {
    CUE_UNKNOWN,
    /* Ignored, unless they are a column's name or a cell's value. */
    CUE_STOP,
    CUE_PLAIN,
    CUE_REASON, /* "so that": the rest of the clause says why */
    CUE_LINK,   /* of, with */
    CUE_TELLS,  /* opens a statement: we, is */
    CUE_WANT,   /* opens a wish: please, should */
    /* The shape of the text. */
    CUE_END,
    CUE_COMMA,
    CUE_AND,
    CUE_MAKE, /* a verb that asks for something */
    CUE_DATA,
    /* What to deliver. */
    CUE_CLEAN,
    CUE_TIDY,
    CUE_DUPLICATE,
    CUE_FILL,
    CUE_REPORT,
    CUE_SUMMARY,
    CUE_CHART,
    CUE_SUGGEST,
    CUE_TREND,
    CUE_FORMAT,
    CUE_LANGUAGE,
    CUE_LENGTH,
    CUE_DECIMALS,
    CUE_INSTEAD,
    CUE_EXAMPLE,
    /* What to compute. */
    CUE_GROUP,
    CUE_PERIOD,
    CUE_PERIODIC,
    CUE_FUNCTION,
    CUE_DISTINCT,
    CUE_RANK,
    CUE_SORT,
    CUE_SHARE,
    CUE_CHANGE,
    CUE_APART,
    CUE_WHICH,
    CUE_OPERATOR,
    CUE_SYMBOL, /* an operator only between two numbers */
    CUE_EQUALS,
    /* Which rows. */
    CUE_DROP,
    CUE_ONLY,
    CUE_KEEP,
    CUE_NOT,
    CUE_BLANK,
    CUE_COMPARE,
    CUE_BOUND, /* a comparison that follows its number */
    CUE_SIGN,
    CUE_WHEN,
    CUE_BETWEEN,
    CUE_TO,
    CUE_STARTS,
    CUE_EDGE, /* first, last */
    CUE_UNIT,
    CUE_MONTH,
    CUE_NUMBER,
    /* Beyond the forms. */
    CUE_NARROW, /* picks rows in a way that they cannot, unless it only describes the file */
    CUE_HARD,
    /* Not in words.txt. */
    CUE_NOUN,
    CUE_VALUE,
    CUE_DATE,
    CUE_LIMIT,
    CUE_FILE,
    CUE_KEY,    /* what rows are grouped by */
    CUE_BORDER, /* stands before the first mention and after the last */
} Cue;

typedef enum {
    CONCEPT_MONEY,
    CONCEPT_QUANTITY,
    CONCEPT_LEVEL,  /* a number that is averaged rather than added up */
    CONCEPT_RECORD, /* what one row can be */
    CONCEPT_THING,
    CONCEPT_PART, /* id, name, type: these lean on the word before them */
    CONCEPT_TIME,
    CONCEPT_STATE, /* a cell's value */
} ConceptKind;

/* One meaning that several words share. */
typedef struct {
    ConceptKind kind;
    const char *name;
    GPtrArray *words[2]; /* char *, by Language; the first is the usual one */
} Concept;

typedef struct {
    Cue cue;
    const char *sense; /* never NULL */
    const Concept *concept;
} Word;

/* The smallest piece of text: a word, a number, an ISO date, a file name, one Han character or a sign. */
typedef struct {
    const char *start, *end;
    char *key; /* in lower case, half width and the singular */
} Unit;

/* An array of Unit that points into `text`, owned by the caller. */
GArray *words_units(const char *text);

/* The keys of the units, joined by spaces. The caller owns it. */
char *words_key(const char *text);

/* The text with the vocabulary's characters in their simplified forms, each in its place. The caller owns it.
 */
char *words_simplify(const char *text);

const Word *words_find(const char *key);
const Concept *words_concept(const char *name);

gboolean concept_is(const Concept *concept, const char *name);
gboolean concept_is_kind(const Concept *concept, ConceptKind kind);
gboolean concept_is_measure(const Concept *concept);
