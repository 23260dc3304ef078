/* Small notices of all that happens, for the event streams. They are kept in one ring, which each stream
 * reads at its own pace, so a slow reader holds nobody up and takes no memory. Safe from any thread. */
#pragma once

#include "server/site.h"

Events *events_new(Site *site);
void events_free(Events *events);
guint events_count_streams(Events *events);

/* One stream's place in the ring. It sees what the account of `token` may, for as long as that is valid. */
typedef struct Reader Reader;

/* NULL where the account, or the server, has too many. */
Reader *reader_new(Events *events, const char *account, const char *token);
void reader_free(gpointer reader);

/* The `next` of answer_stream. */
gboolean reader_next(gpointer reader, GString *out);

/* Appends one server-sent event. */
void event_append(GString *out, const json_t *data);

/* A line that readers ignore. Writing it is how the server learns that one has gone. */
#define EVENT_HEARTBEAT ":\n\n"
#define HEARTBEAT_SECONDS 15
