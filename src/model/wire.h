/* The three formats in which servers take a chat. The client works in OpenAI's, and a Wire translates at the
 * edge, so nothing else knows the difference. Arguments are borrowed, and the caller owns each result. */
#pragma once

#include "base/json_path.h"

typedef struct {
    const char *path;       /* as for server_send */
    const char *key_header; /* NULL: a bearer token */
    const char *header;     /* sent with every request; may be NULL */
    gboolean sends_lines;   /* its stream has a JSON value on each line, and no server-sent events */

    /* The request as it is sent. In `body`, a message may have "pictures": [{"type", "data" in base64}]. */
    json_t *(*write)(const json_t *body);

    /* One event of the answer as a chunk of OpenAI's, with "ended": true if none follows. */
    json_t *(*read)(const json_t *event);
} Wire;

extern const Wire wire_openai, wire_ollama, wire_anthropic;

/* Copies members of `from`, where it has them, by a NULL-ended list of its names and their new names. */
void wire_copy(json_t *to, const json_t *from, const char *const *names);

/* The arguments of a call in a request's history, as an object. */
json_t *wire_arguments(const json_t *call);
