/* Chooses, stacks and joins a step's input tables. */
#pragma once

#include "tools/forms/dataset.h"

/* Fills an empty dataset. It stays empty when there is no table, or several that are equally likely. */
gboolean sources_load(Dataset *dataset, GError **error);
