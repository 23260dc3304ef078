#include "documents/markup.h"

#include "base/error.h"
#include "base/text.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

enum {
    MOST_ATTRIBUTES = 1000,     /* of one tag */
    MOST_PAGE_NODES = 10000000, /* tags and attributes, which take about 200 bytes each */
    MOST_PIECE_NODES = 4000000, /* the same in one row, paragraph or table of an Office file */
    LONGEST_TEXT_MB = XML_MAX_TEXT_LENGTH / 1000000,
};

static gboolean refuse_nodes(const char *name, int most, GError **error)
{
    return fail(
        error, CADRE_ERROR_INPUT,
        _("%s is over the limit of %d tags and attributes in one piece. Split it, or save it as CSV or "
          "text."),
        name, most);
}

static gboolean refuse_attributes(const char *name, GError **error)
{
    return fail(error, CADRE_ERROR_INPUT, _("%s has a tag that is over the limit of %d attributes."), name,
                MOST_ATTRIBUTES);
}

static int hand_over(const char **at, const char *end, char *buffer, int room)
{
    int size = (int)MIN(end - *at, room);
    memcpy(buffer, *at, size);
    *at += size;
    return size;
}

typedef struct {
    const char *at, *end;
    const htmlParserCtxt *parser;
} PageFeed;

/* The parser keeps a name and a value for each attribute, in an array that it doubles. */
static gboolean has_crowded_tag(const htmlParserCtxt *parser)
{
    return parser->maxatts > 4 * MOST_ATTRIBUTES;
}

static int feed_page(void *data, char *buffer, int room)
{
    PageFeed *feed = data;
    return has_crowded_tag(feed->parser) ? 0 : hand_over(&feed->at, feed->end, buffer, room);
}

static gsize count_page_nodes(const char *text)
{
    gsize nodes = 0;
    for (; *text; text++)
        nodes += (*text == '<' && text[1] != '/') || *text == '=';
    return nodes;
}

/* Past its own limits, the parser stops and keeps what it has. */
static gboolean is_whole(const htmlParserCtxt *parser, const xmlDoc *document, const char *name,
                         GError **error)
{
    if (has_crowded_tag(parser))
        return refuse_attributes(name, error);
    return (document && !parser->disableSAX) || fail(error, CADRE_ERROR_INPUT,
                                                     _("%s is nested deeper than the limit of %d levels, or "
                                                       "has over %d MB of text in one element."),
                                                     name, (int)xmlParserMaxDepth, LONGEST_TEXT_MB);
}

xmlDoc *markup_parse_html(const char *text, const char *name, GError **error)
{
    if (count_page_nodes(text) > MOST_PAGE_NODES) {
        refuse_nodes(name, MOST_PAGE_NODES, error);
        return NULL;
    }
    xmlInitParser();
    htmlParserCtxt *parser = htmlNewParserCtxt();
    const char *page = text_is_blank(text) ? "<p></p>" : text;
    PageFeed feed = {page, page + strlen(page), parser};
    xmlDoc *document =
        htmlCtxtReadIO(parser, feed_page, NULL, &feed, NULL, "UTF-8",
                       HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_IGNORE_ENC);
    if (!is_whole(parser, document, name, error))
        g_clear_pointer(&document, xmlFreeDoc);
    htmlFreeParserCtxt(parser);
    return document;
}

gboolean markup_fits(const MarkupFeed *feed, const char *name, GError **error)
{
    if (feed->attributes > MOST_ATTRIBUTES)
        return refuse_attributes(name, error);
    return feed->nodes <= MOST_PIECE_NODES || refuse_nodes(name, MOST_PIECE_NODES, error);
}

/* No value may hold a "<", so that always starts afresh. */
static void count_byte(MarkupFeed *feed, const char *at)
{
    if (*at == '<' && feed->attributes <= MOST_ATTRIBUTES) {
        int next = at + 1 < feed->end ? at[1] : '/';
        feed->nodes += next != '/';
        feed->within = next == '!' ? 0 : '<';
        feed->attributes = 0;
    } else if (feed->within == '<' && (*at == '"' || *at == '\'')) {
        feed->nodes++;
        feed->attributes++;
        feed->within = *at;
    } else if (feed->within == '<' && *at == '>') {
        feed->within = 0;
    } else if (feed->within && feed->within == *at) {
        feed->within = '<';
    }
}

static int feed_xml(void *data, char *buffer, int room)
{
    MarkupFeed *feed = data;
    const char *start = feed->at;
    int size = hand_over(&feed->at, feed->end, buffer, room);
    for (const char *at = start; at < start + size; at++)
        count_byte(feed, at);
    return markup_fits(feed, "", NULL) ? size : 0;
}

xmlTextReader *markup_read_xml(MarkupFeed *feed)
{
    return xmlReaderForIO(feed_xml, NULL, feed, NULL, NULL,
                          XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA |
                              XML_PARSE_COMPACT);
}
