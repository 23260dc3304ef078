/* The Markdown tree that both exports start from, made safe. */
#pragma once

#include "documents/export.h"

#include <cmark-gfm.h>

typedef struct {
    GBytes *bytes;
    const char *type, *extension; /* never freed */
    double width, height;         /* in pixels */
} Picture;

typedef struct {
    cmark_parser *parser;
    cmark_node *root;    /* with no raw HTML; each image's user data is its Picture, or NULL */
    GPtrArray *pictures; /* owns them */
    gsize picture_bytes;
} Prose;

/* Clearing is needed after a failure too. */
gboolean prose_parse(Prose *prose, const Export *export, GError **error);
void prose_clear(Prose *prose);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prose, prose_clear)

/* Every node, parents first, in an array that the caller owns. The tree may change while it is walked. */
GPtrArray *prose_nodes(cmark_node *root);

/* Whether a link leads to a web page or a mail address. */
gboolean is_web_link(const char *url);
