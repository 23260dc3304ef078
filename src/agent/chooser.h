/* Keeps many tools from swelling the prompt. Those that are not built in are then only named, in the
 * description of `choose_tool`, and the model sees the schemas of the last few that it chose. The gate still
 * lets it call any of them. */
#pragma once

#include "agent/turn.h"

/* Owns its arrays, which borrow the turn's tools. It must not be moved. */
typedef struct {
    Tool tool;
    GPtrArray *hidden;
    GPtrArray *suggested; /* those that code has chosen for a small model, which would not think to */
    GPtrArray *tools;     /* for the gate: the turn's, and then `tool` if it is needed */
} Chooser;

void chooser_set_up(Chooser *chooser, const Turn *turn);
void chooser_clear(Chooser *chooser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chooser, chooser_clear)

/* Which of a chooser's `tools` to describe to the model after `events`. The caller owns the array only. */
GPtrArray *chooser_shown(const GPtrArray *tools, const json_t *events);
