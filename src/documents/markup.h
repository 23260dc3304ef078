/* HTML and XML within limits. libxml2 bounds the depth of a tree but not its size, and takes time that grows
 * with the square of one tag's attributes. */
#pragma once

#include "documents/xml.h"

#include <libxml/xmlreader.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlTextReader, xmlFreeTextReader)

/* `text` is UTF-8, and messages call it `name`. The caller owns the result. */
xmlDoc *markup_parse_html(const char *text, const char *name, GError **error);

/* XML that a parser takes a piece at a time. Set `at` and `end`, and leave the rest zero. */
typedef struct {
    const char *at, *end;
    gsize nodes;    /* tags and attributes; whoever reads sets it to 0 on letting go of those so far */
    int attributes; /* of the latest tag */
    char within;    /* '<' in a tag, the quotation mark in a value, and else 0 */
} MarkupFeed;

/* It borrows `feed`, and finds the text cut short once that is past a limit. The caller owns it. */
xmlTextReader *markup_read_xml(MarkupFeed *feed);

/* Whether the feed has stayed within the limits. */
gboolean markup_fits(const MarkupFeed *feed, const char *name, GError **error);
