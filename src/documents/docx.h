/* The parts of a Word file that surround its body. */
#pragma once

#include "documents/prose.h"

enum {
    DOCX_LIST_LEVELS = 9,
    DOCX_INDENT = 480,
    DOCX_TEXT_WIDTH = 9026, /* an A4 page less its margins, in twentieths of a point */
};

/* All members are borrowed. */
typedef struct {
    GString *body;
    GString *lists;            /* w:num elements; abstract list 0 has bullets, and 1 has numbers */
    GPtrArray *links;          /* addresses; the one at index N has the relationship "linkN" */
    const GPtrArray *pictures; /* the one at index N has the relationship "pictureN" */
} DocxParts;

/* Owned by the caller. */
GBytes *docx_pack(const DocxParts *parts, GError **error);
