/* Mail messages, through GMime. The caller owns each result. */
#pragma once

#include "base/json.h"

#include <gmime/gmime.h>

/* `MIME_OWNED GMimePart *part` is released at the end of its block. Only some GMime versions have g_autoptr.
 */
#define MIME_OWNED __attribute__((cleanup(mime_release)))
void mime_release(gpointer variable);

GMimeMessage *message_new(void);

/* Never NULL: what cannot be parsed is an empty message. */
GMimeMessage *message_parse(const char *bytes, gsize size);

/* A header as one line of valid text; "" if it is absent. The date is given in local time. */
char *message_header(GMimeMessage *message, const char *name);

/* What was written to the stream, which must be in memory. */
GBytes *stream_bytes(GMimeStream *stream);
