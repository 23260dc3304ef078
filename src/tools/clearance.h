/* Whether a call may start. It follows from the tool, the config and the journal alone, so no text that a
 * model has read can grant it. An approval covers one start of exactly what was shown. */
#pragma once

#include "tools/admitted.h"
#include "tools/levels.h"

typedef enum {
    CLEARANCE_GIVEN,   /* with the call's level, and its approval and edited arguments if it has any */
    CLEARANCE_PENDING, /* a question is on record */
    CLEARANCE_REFUSED, /* admitted->refusal says why */
} Clearance;

gboolean clearance_get(Admitted *admitted, Clearance *clearance, GError **error);
