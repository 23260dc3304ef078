/* Puts a reply together from the bytes of a server's answer, streamed or not. Its size is capped. */
#pragma once

#include "base/sse.h"
#include "model/models.h"

/* Callers only read the members. */
typedef struct {
    gsize read;         /* prompt tokens that the server has reported reading */
    gsize written;      /* pieces of the reply so far, which are tokens on most servers */
    gboolean is_over;   /* the server said that the reply is whole */
    gboolean has_ended; /* and that nothing more will come */
    gboolean is_cut;
    json_t *refusal; /* the error that the server sent in place of a reply */
    json_t *usage;
    GString *content;
    GString *reasoning;
    GPtrArray *calls;
    gsize kept_bytes;
    Sse *events;
    GString *plain; /* the whole answer, from a server that does not stream */
    gboolean is_streamed;
    GString *shown;   /* what Chat.show has been given */
    gsize shown_upto; /* the part of `content` that it came from */
} Stream;

Stream *stream_new(void);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

gboolean stream_feed(Stream *stream, const char *bytes, gsize size, GError **error);

/* Gives the chat's `show` and `stop` what has come since the last call. */
void stream_tell(Stream *stream, const Chat *chat);

/* Fails unless the reply is whole. */
gboolean stream_finish(Stream *stream, GError **error);

/* The content, reasoning, calls and cut of models_chat's reply, owned by the caller. Call it once. */
json_t *stream_reply(Stream *stream, const Chat *chat);
