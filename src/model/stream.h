/* Puts a reply together from the bytes of a server's answer, streamed or not. Its size is capped. */
#pragma once

#include "base/sse.h"
#include "model/models.h"
#include "model/wire.h"

typedef struct {
    gint64 index;
    char *id;
    char *name;
    GString *arguments;
} PartialCall;

gboolean call_is_whole(const PartialCall *call);

/* Callers only read the members. */
typedef struct {
    const Wire *wire;
    gsize read;         /* prompt tokens that the server has reported reading */
    gsize written;      /* pieces of the reply so far, which are tokens on most servers */
    gboolean is_over;   /* the server said that the reply is whole */
    gboolean has_ended; /* and that nothing more will come */
    gboolean is_cut;
    json_t *refusal; /* the error that the server sent in place of a reply */
    json_t *usage;
    GString *content;
    GString *reasoning;
    const char *reasoning_name; /* where it came under another than the usual one */
    json_t *parts;    /* pieces of reasoning in a form of the server's own, which must go back as they are */
    GPtrArray *calls; /* PartialCall * */
    gsize kept_bytes;
    Sse *events;
    GString *plain; /* the whole answer, from a server that does not stream; or the line so far */
    gboolean is_streamed;
    GString *shown;   /* what Chat.show has been given */
    gsize shown_upto; /* the part of `content` that it came from */
} Stream;

Stream *stream_new(const Wire *wire);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

gboolean stream_feed(Stream *stream, const char *bytes, gsize size, GError **error);

/* Gives the chat's `show` and `stop` what has come since the last call. */
void stream_tell(Stream *stream, const Chat *chat);

/* Fails unless the reply is whole. */
gboolean stream_finish(Stream *stream, GError **error);

gboolean stream_has_thought(const Stream *stream);

/* An estimate of the tokens written, for a server that does not say. */
gsize stream_tokens(const Stream *stream);

/* The content, reasoning, replay, calls and cut of models_chat's reply, owned by the caller. Call it once. */
json_t *stream_reply(Stream *stream, const Chat *chat);
