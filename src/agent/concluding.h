/* A small model that a tool has just told the answer goes on to call the other tools. So where a turn has no
 * file to write, code decides when it has heard enough, and then asks for the result as plain text. That is
 * when:
 *   - the brief asks one thing, and an outside tool that fits it has answered
 *   - the brief is a question, such a tool has answered, and the model has since failed or repeated itself
 *   - it has come to the end of a skill */
#pragma once

#include "agent/transcript.h"

/* The "prompt" event that asks for the result, owned by the caller; NULL while the turn should go on. */
json_t *concluding_prompt(const Turn *turn, const Transcript *transcript);
