/* A connection to one MCP server, over stdio or streamable HTTP, for one thread at a time. */
#pragma once

#include "config/config.h"
#include "tools/mcp/wire.h"

/* One message and what became of it. */
typedef struct {
    gint64 deadline;
    GCancellable *cancel;
    const json_t *schema; /* of the tool that is called, which may ask for HTTP headers; else NULL */

    gboolean may_have_run; /* the server may have the request, and has not said how it ended */
    gboolean is_stale;     /* the server has forgotten this session, and did nothing */
    json_t *answer;        /* the whole response, which exchange_clear frees */
} Exchange;

void exchange_clear(Exchange *exchange);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

typedef struct Link Link;

struct Link {
    /* Sends the message and, if it is a request, waits for its answer. */
    gboolean (*send)(Link *link, const json_t *message, Exchange *exchange, GError **error);
    gboolean (*is_open)(Link *link);
    void (*close)(Link *link); /* frees it too */

    char version[sizeof MCP_MODERN]; /* the revision in use; empty during `initialize` */
    gboolean tools_changed;
};

/* `settings` is the server's table in config.toml, which must outlive the link. */
Link *link_start(const Config *config, const char *name, const json_t *settings, GError **error);
Link *link_connect(const Config *config, const json_t *settings, GError **error);

/* Takes in what the server said while `request` waited. Returns the reply that it needs, if any, which the
 * caller owns. */
json_t *link_hear(Link *link, const json_t *request, json_t *heard, Exchange *exchange);

/* Tells the server that nobody waits for `request` any more, if it will listen. */
void link_give_up(Link *link, const json_t *request);
