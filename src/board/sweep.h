/* What keeps work going when nobody waits on it, under `cadre serve` or while a chat is open. It needs no
 * model, and an idle workspace costs it one look at a list in memory each time. */
#pragma once

#include "board/ledger.h"

/* Resumes what was left unfinished or undelivered, and looks after the tasks from then on. A chat resumes
 * only delegated runs, so that opening one sets nothing else going. */
void sweep_begin(Board *board);

/* Has the next sweep look at the task, even if its ledger has been closed by then. */
void sweep_remember(const Ledger *ledger);

/* The task has stopped because its journal cannot be written, so nothing on disk says so. People are told,
 * and each sweep tries to record it as a pause. */
void sweep_jam(const Ledger *ledger, const GError *failure);

/* Fails, once, if that has happened to the conversation or to one of its runs. */
gboolean sweep_take_jam(Board *board, const char *conversation, GError **error);

/* Tells whoever is there of trouble that has no conversation to go to: `cadre serve`, and each open chat. */
void sweep_alert(Board *board, const char *text);

/* {"type": "alert", "text"}, owned by the caller, counting from the board's first; NULL past the last. */
json_t *sweep_alert_at(Board *board, gsize index);
