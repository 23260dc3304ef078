#include "base/sse.h"

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct Sse {
    GString *line;
    GString *event; /* each data line so far, with its line feed */
    gboolean after_return;
    gboolean past_first_line;
    gsize largest_event;
    SseHandler handler;
    gpointer data;
};

Sse *sse_new(gsize largest_event, SseHandler handler, gpointer data)
{
    Sse *sse = g_new(Sse, 1);
    *sse = (Sse){.line = g_string_new(NULL),
                 .event = g_string_new(NULL),
                 .largest_event = largest_event,
                 .handler = handler,
                 .data = data};
    return sse;
}

void sse_free(Sse *sse)
{
    g_string_free(sse->line, TRUE);
    g_string_free(sse->event, TRUE);
    g_free(sse);
}

static gboolean end_event(Sse *sse, GError **error)
{
    if (!sse->event->len)
        return TRUE;
    g_string_truncate(sse->event, sse->event->len - 1);
    gboolean handled = sse->handler(sse->event->str, sse->data, error);
    g_string_truncate(sse->event, 0);
    return handled;
}

static gboolean end_line(Sse *sse, GError **error)
{
    if (!sse->past_first_line && g_str_has_prefix(sse->line->str, BYTE_ORDER_MARK))
        g_string_erase(sse->line, 0, strlen(BYTE_ORDER_MARK));
    sse->past_first_line = TRUE;
    if (!sse->line->len)
        return end_event(sse, error);
    if (g_str_has_prefix(sse->line->str, "data:")) {
        const char *value = sse->line->str + strlen("data:");
        g_string_append(sse->event, value + (*value == ' '));
        g_string_append_c(sse->event, '\n');
    }
    g_string_truncate(sse->line, 0);
    return TRUE;
}

gboolean sse_feed(Sse *sse, const char *bytes, gsize size, GError **error)
{
    for (const char *at = bytes; at < bytes + size; at++) {
        gboolean ends_pair = sse->after_return && *at == '\n';
        sse->after_return = *at == '\r';
        if (*at != '\r' && *at != '\n')
            g_string_append_c(sse->line, *at);
        else if (!ends_pair && !end_line(sse, error))
            return FALSE;
        if (sse->line->len + sse->event->len > sse->largest_event)
            return fail(error, CADRE_ERROR_FAILED,
                        _("The server sent an event that is over the limit of %zu MiB."),
                        sse->largest_event >> 20);
    }
    return TRUE;
}

gboolean sse_finish(Sse *sse, GError **error)
{
    return end_line(sse, error) && end_event(sse, error);
}
