/* How what a route returned becomes the response. */
#pragma once

#include "server/route.h"

/* Either `document` or `error` is NULL. Both are borrowed. */
enum MHD_Result answer_send(Exchange *exchange, const char *path, const json_t *document,
                            const GError *error);

/* The body of a refusal at that path, owned by the caller. */
json_t *error_document(const char *path, unsigned status, const char *message);

/* A response of `bytes`, to which it keeps a reference. The caller owns it. */
struct MHD_Response *response_of(GBytes *bytes, const char *type);

/* The media type of a file of that name. Never freed. */
const char *media_type(const char *name);

#define JSON_TYPE "application/json"
