/* JSON-RPC as the Model Context Protocol uses it, for Cadre's client and its server alike. The caller owns
 * each result, and each constructor takes over `params` or `result`. */
#pragma once

#include "base/json.h"

#include <gio/gio.h>

/* The revision without a handshake, and the last one with it. */
#define MCP_MODERN "2026-07-28"
#define MCP_LEGACY "2025-11-25"

/* The start of the protocol's own keys in `_meta`. */
#define MCP_META "io.modelcontextprotocol/"

enum {
    MCP_LARGEST_MESSAGE = 32 << 20,
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_NO_SUCH_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_UNSUPPORTED_VERSION = -32022,
};

/* Whether it is one of the revisions that begin with `initialize`. */
gboolean mcp_is_legacy(const char *version);

/* {"name", "version"} for Cadre itself. */
json_t *mcp_own_info(void);

/* With `id` 0, a notification. */
json_t *rpc_request(gint64 id, const char *method, json_t *params);
json_t *rpc_result(const json_t *id, json_t *result);
json_t *rpc_error(const json_t *id, int code, const char *message);

/* The next line from `fd`. `pending` keeps what has been read beyond it. Waits until `deadline`, if that is
 * not 0. The end of the input is G_IO_ERROR_CLOSED. */
char *rpc_read_line(int fd, GString *pending, gint64 deadline, GCancellable *cancel, GError **error);

/* Waits until `fd` is ready for `events`. */
gboolean rpc_wait(int fd, gushort events, gint64 deadline, GCancellable *cancel, GError **error);
