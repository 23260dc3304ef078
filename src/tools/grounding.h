/* The quotations and figures in a text, and which of them the sources bear out.
 *
 * A quotation is five words or more in quotation marks or a block quote; case, spacing and punctuation are
 * ignored, and an ellipsis may join parts. A figure is a number other than a whole one up to ten, a list's
 * numbering, a line number or part of a name. Code, HTML tags and links hold neither. */
#pragma once

#include "base/json.h"

typedef struct Claims Claims;

/* `text` must outlive the result. */
Claims *claims_find(const char *text);
void claims_free(Claims *claims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claims, claims_free)

/* Drops the claims that are not in `typed`: code put those into the text, not a model. */
void claims_keep_typed(Claims *claims, const char *typed);

typedef enum {
    MATCH_ROUNDED, /* 1.2 million stands for 1,234,567 */
    MATCH_EXACT,   /* for a table, where some cell rounds to nearly any figure */
} Match;

/* Drops the claims that `source` bears out, except those that are in `typed`, which may be NULL: a tool that
 * prints what it was given proves nothing. Nor does what `source` itself marks as unverified. */
void claims_bear_out(Claims *claims, const char *source, Match match, const char *typed);

/* The text of each claim that is left, in an array that the caller owns. */
json_t *claims_left(const Claims *claims);
gboolean claims_are_settled(const Claims *claims);

/* The text with `mark` after each claim that is left. Owned by the caller. */
char *claims_marked(const Claims *claims, const char *mark);

/* The first unmarked claim in `text` that `source` does not bear out, owned by the caller; NULL if there is
 * none. */
char *grounding_first_gap(const char *text, const char *source);

/* Letters and digits only, case-folded: the form in which quotations are compared. Owned by the caller. */
char *grounding_essence(const char *text);
