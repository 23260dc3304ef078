/* A small model that a tool has just told the answer goes on to call the other tools. So where a turn has no
 * file to write, code decides when it has heard enough, and the turn ends. That is when:
 *   - the brief asks one thing, and an outside tool that fits it has answered
 *   - the brief is a question, such a tool has answered, and the model has since failed or repeated itself
 *   - it has come to the end of a skill */
#pragma once

#include "agent/transcript.h"

gboolean concluding_is_due(const Turn *turn, const Transcript *transcript);

/* After an order, what the tool said is the report, if it is short; else NULL. The caller owns it. */
json_t *concluding_report(const Turn *turn, const Transcript *transcript);

/* The "prompt" event that asks for the result as plain text, owned by the caller. */
json_t *concluding_prompt(const Turn *turn, const Transcript *transcript);
