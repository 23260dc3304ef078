/* The OpenAPI description, merged from api/NAME.yaml and the tables of routes. It is made on first use, never
 * changes, and is what requests are checked against. */
#pragma once

#include "server/route.h"

typedef struct Description Description;

const Description *description_of(Site *site);

/* Borrowed. */
const json_t *description_document(const Description *description);

/* Makes exchange->query from `given`, which is {name: [texts]}, and exchange->body from exchange->bytes. */
gboolean description_admit(const Description *description, const Endpoint *route, const json_t *given,
                           Exchange *exchange, GError **error);
