/* What keeps work going when nobody waits on it, under `cadre serve` or while a chat is open. It needs no
 * model, and an idle workspace costs it one look at a list in memory each time. */
#pragma once

#include "board/ledger.h"

/* Resumes what was left unfinished or undelivered, and looks after the tasks from then on. A chat resumes
 * only delegated runs, so that opening one sets nothing else going. */
void sweep_begin(Board *board);

/* Has the next sweep look at the task, even if its ledger has been closed by then. */
void sweep_remember(const Ledger *ledger);

/* Tells whoever is there of trouble that has no conversation to go to: `cadre serve`, and each open chat. */
void sweep_alert(Board *board, const char *text);

/* {"type": "alert", "text"}, owned by the caller, counting from the board's first; NULL past the last. */
json_t *sweep_alert_at(Board *board, gsize index);
