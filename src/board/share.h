/* How much of each file a model can read in reasonable time. */
#pragma once

#include "board/job.h"

#define SHARE_ALL G_MAXINT32

/* Tokens are by text_tokens. */
typedef struct {
    gsize share; /* the most that is read of one file */
    gsize chunk; /* the most that is read in one call */
    gsize size;  /* of all the files */
    gsize read;
    double seconds; /* an estimate, with the merging */
} Share;

/* For a step with that role over those files, and those `limits` on its length, which may be NULL. A file
 * that cannot be read counts as empty. */
gboolean share_choose(Job *job, const Role *role, const json_t *paths, const json_t *limits, Share *share,
                      GError **error);

/* The estimate in a sentence, owned by the caller. */
char *share_text(const Share *share, Language language);
