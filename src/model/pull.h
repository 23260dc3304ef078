/* Brings a model of the catalogue into a workspace's models/, where it appears whole or not at all.
 * Unfinished work waits in models/.partial/ for the next try. */
#pragma once

#include "config/config.h"
#include "model/catalogue.h"
#include "model/hub.h"

/* Returns the file's path, which the caller owns. `hub` supplies the callback, and tells of a refusal. The
 * callback gets a NULL file when a conversion starts. */
char *pull_model(const Config *config, const CatalogueEntry *entry, Hub *hub, GError **error);
