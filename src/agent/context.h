/* Asks the model for a turn's next reply, inside its window. */
#pragma once

#include "agent/transcript.h"

/* Records either the reply or, where the prompt no longer fits, a compaction; the caller then goes round
 * again. CADRE_ERROR_OVERFLOW means that nothing is left to compact. */
gboolean context_ask(const Turn *turn, const Transcript *transcript, GError **error);
