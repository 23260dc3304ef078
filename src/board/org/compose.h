/* Makes a message whole, for a member or a person: its kind, and the files that it is about. Under the
 * ledger's lock. */
#pragma once

#include "board/org/project.h"

/* All members are borrowed. */
typedef struct {
    const char *from, *to;
    const char *kind; /* NULL: by its tag; else a reply where the sender owes one, and otherwise a request */
    const char *content;
    const json_t *files; /* of a delivery; NULL: those that the sender has ready */
    const json_t *open;  /* what the sender has read and has yet to answer */
    const json_t *sent;  /* its other messages of this round; may be NULL */
} Letter;

/* Owned by the caller. Refuses a verdict where there is no delivery to judge. */
json_t *compose(const Task *task, const Letter *letter, GError **error);

/* The mounted paths of what the sender wrote or accepted since the recipient asked, or else since it last
 * delivered to them. Owned by the caller. */
json_t *compose_ready_files(const Task *task, const Letter *letter);
