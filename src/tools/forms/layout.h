/* Fills the aggregate form from an instruction: which tables it asks for, and what is in each. */
#pragma once

#include "tools/forms/wording.h"

/* {"computed", "tables"} as in totals.h, owned by the caller. A table's "measures" are empty if the
 * instruction names none, and so are its "groups". */
json_t *layout_read(Wording *wording);

/* What to group by when nothing is said: a period that suits the dates, and the first kinds of rows. The
 * caller owns the list. */
json_t *layout_usual_groups(const Dataset *dataset);

/* Whether layout_read accounts for mentions of this kind without marking them. */
gboolean layout_covers(const Mention *mention);
