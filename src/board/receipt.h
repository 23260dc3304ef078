/* The two files that a run leaves in its folder for people and scripts. They are made from the journal, and
 * the sweep makes them again where a crash left them behind it.
 *
 * meta.json: {"id", "kind", "status", "created", "finished", "delivered", "request", "background", "parent"?,
 * "recovered"?, "error"?, "approvals": how many wait}. report.md comes once the run has ended. */
#pragma once

#include "board/ledger.h"

/* Under the ledger's lock. A failure is left for the sweep. */
void receipt_write(const Ledger *ledger);

/* meta.json, owned by the caller; NULL where it is missing or older than the journal. Needs no host. */
json_t *receipt_read(const char *workspace, const char *name);
