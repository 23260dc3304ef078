/* Fits a request into a server's window: the size of its prompt, the room for its reply, and what a refusal
 * teaches about both. `body` is from body_build. */
#pragma once

#include "model/attempt.h"

/* Fewer than any tokenizer makes of a Chat's messages. Reasoning is left out, since templates may drop it. */
gint64 window_fewest_tokens(const json_t *messages);

/* Exact where the server can count and the size matters. Otherwise it is the server's own figure for the
 * turn's last prompt plus an estimate of what is new, or an estimate alone. Sets attempt->estimate. */
gsize window_count(Attempt *attempt, const json_t *body);

/* Sets the reply's limit in `body`, shortened to what the window leaves, and returns it; 0 if that is too
 * little. */
gsize window_fit(const Attempt *attempt, json_t *body, GError **error);

/* Whether the refusal showed the window to be other than was thought, so that another try is worth while. */
gboolean window_learn(Attempt *attempt, const json_t *body, const char *refusal);
