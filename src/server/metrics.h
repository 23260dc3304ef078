/* Counts of what the server and the board have done since the start. Safe from any thread. */
#pragma once

#include "server/site.h"

void metrics_start(Site *site);
void metrics_count_answer(Site *site, unsigned status);

/* In Prometheus's text format, owned by the caller. */
char *metrics_text(Site *site);
