/* The daily digest: what ended well in the background. It is made from the runs' meta.json, with no model. */
#pragma once

#include "board/board.h"

/* Each local date, as YYYY-MM-DD, to the metas of that day. The caller owns it. Needs no host. */
json_t *digest_days(const char *workspace);

/* One day's page, owned by the caller. */
char *digest_page(const char *date, const json_t *metas);

/* Fails unless `date` is YYYY-MM-DD. */
gboolean digest_check_date(const char *date, GError **error);

/* Today's date, owned by the caller. */
char *digest_today(void);

/* Writes logs/digests/DATE.md for each past day that lacks it, and says so in the usual conversation. It
 * looks once a day. */
void digest_publish(Board *board);
