/* A parser of server-sent events. It gives the same events however the bytes are cut up, and holds at most
 * one event, of a capped size. Only `data` fields are kept. */
#pragma once

#include <glib.h>

typedef struct Sse Sse;

/* `event` is borrowed. Returning FALSE stops the parser. */
typedef gboolean (*SseHandler)(const char *event, gpointer data, GError **error);

Sse *sse_new(gsize largest_event, SseHandler handler, gpointer data);
void sse_free(Sse *sse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sse, sse_free)

gboolean sse_feed(Sse *sse, const char *bytes, gsize size, GError **error);

/* Delivers a last event that no blank line followed, as some servers end. */
gboolean sse_finish(Sse *sse, GError **error);
