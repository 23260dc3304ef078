#include "tools/mcp/wire.h"

#include "base/error.h"

#include <errno.h>
#include <unistd.h>

gboolean mcp_is_legacy(const char *version)
{
    static const char *const versions[] = {MCP_LEGACY, "2025-06-18", "2025-03-26", "2024-11-05", NULL};
    return version && g_strv_contains(versions, version);
}

json_t *mcp_own_info(void)
{
    return json_pack("{ss ss}", "name", "cadre", "version", CADRE_VERSION);
}

json_t *rpc_request(gint64 id, const char *method, json_t *params)
{
    return json_pack("{ss so* ss so*}", "jsonrpc", "2.0", "id", id ? json_integer(id) : NULL, "method",
                     method, "params", params);
}

json_t *rpc_result(const json_t *id, json_t *result)
{
    return json_pack("{ss sO so}", "jsonrpc", "2.0", "id", id, "result", result);
}

json_t *rpc_error(const json_t *id, int code, const char *message)
{
    return json_pack("{ss sO? s{si ss}}", "jsonrpc", "2.0", "id", id, "error", "code", code, "message",
                     message);
}

gboolean rpc_wait(int fd, gushort events, gint64 deadline, GCancellable *cancel, GError **error)
{
    for (GPollFD watched[2] = {{fd, events, 0}}; !watched[0].revents;) {
        gint64 left = deadline - g_get_monotonic_time();
        if (!not_cancelled(cancel, error))
            return FALSE;
        if (deadline && left <= 0)
            return fail(error, CADRE_ERROR_TIMEOUT, _("No answer came in time."));
        watched[1] = (GPollFD){g_cancellable_get_fd(cancel), G_IO_IN, 0};
        g_poll(watched, 2, deadline ? (int)MIN(left / 1000 + 1, G_MAXINT) : -1);
        g_cancellable_release_fd(cancel);
    }
    return TRUE;
}

static gboolean read_more(int fd, GString *pending, GError **error)
{
    char block[1 << 16];
    ssize_t size = read(fd, block, sizeof block);
    if (size > 0)
        g_string_append_len(pending, block, size);
    else if (size == 0 && pending->len)
        g_string_append_c(pending, '\n');
    else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CLOSED, _("The connection was closed."));
        return FALSE;
    }
    return pending->len <= MCP_LARGEST_MESSAGE ||
           fail(error, CADRE_ERROR_FAILED, _("A message is over the limit of %d MiB."),
                MCP_LARGEST_MESSAGE >> 20);
}

char *rpc_read_line(int fd, GString *pending, gint64 deadline, GCancellable *cancel, GError **error)
{
    const char *end;
    for (gsize seen = 0; !(end = memchr(pending->str + seen, '\n', pending->len - seen));) {
        seen = pending->len;
        if (!rpc_wait(fd, G_IO_IN, deadline, cancel, error) || !read_more(fd, pending, error))
            return NULL;
    }
    char *line = g_strndup(pending->str, (gsize)(end - pending->str));
    g_string_erase(pending, 0, end + 1 - pending->str);
    return line;
}
