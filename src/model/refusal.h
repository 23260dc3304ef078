/* What a server's refusal means. Statuses are unreliable, so its words count too. */
#pragma once

#include "base/json.h"

/* Whether an answer, or one event of it, holds an error, as it may under any status. */
gboolean refusal_is_in(const json_t *answer);

gboolean refusal_mentions(const char *refusal, const char *pattern);

/* Whether the fault lies in what was sent, and not with the server or the account. */
gboolean refusal_is_about_request(long status, const char *refusal);

/* Whether the same request may succeed after a pause. */
gboolean refusal_is_passing(long status, const char *refusal);

gboolean refusal_is_overflow(const char *refusal);

/* Sets *error to the server's own words, short and without secrets, and returns FALSE. */
gboolean refusal_fail(GError **error, const char *model, long status, const char *refusal);
