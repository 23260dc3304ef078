/* "Small, medium and large" and "online vs in person" name a column by all of its values. */
#pragma once

#include "tools/forms/dataset.h"

/* Makes each such list a mention of its column. Call it on bound mentions, before they are condensed. */
void listings_read(Mentions *mentions, const Dataset *dataset);
