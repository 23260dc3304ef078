/* The workers, as `cadre status` shows them. */
#pragma once

#include "cli/cli.h"

/* Prints them, and adds "queue" to the document. Does nothing where the config has no queue. */
void workers_print(Cli *cli);
