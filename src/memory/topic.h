/* What a text is about, and whether another bears on it. A rank says only that a passage is the best there
 * is; this says whether it is worth a model's time at all. */
#pragma once

#include "base/json.h"

/* The words that name a topic, without their endings, as the keys of an object that the caller owns. */
json_t *topic_of(const char *text);

/* How many of the topic's words the text has. */
gsize topic_shared(const json_t *topic, const char *text);

typedef enum {
    BEARS_LOOSELY, /* enough for a question, which any lead may answer */
    BEARS_CLOSELY,
} Bearing;

gboolean topic_bears(const json_t *topic, const char *text, Bearing bearing);

/* The start of the sentence or line of `text` that has the most of the topic. Borrowed. */
const char *topic_focus(const json_t *topic, const char *text);

/* About `tokens` of `text` around that place, on one line. Owned by the caller. */
char *topic_excerpt(const json_t *topic, const char *text, gsize tokens);
