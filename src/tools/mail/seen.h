/* Anyone can send a mail that gives a model orders, so a model that may have seen one is trusted less. */
#pragma once

#include "base/json.h"

/* A flag in any event of a step, which says that the task looked at mail before it. */
#define AFTER_MAIL "after_mail"

/* Whether a step's events have that flag, or a call that looks at mail. */
gboolean mail_was_seen(const json_t *events);
