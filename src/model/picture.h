/* Pictures for a model to see, and pictures that a model draws. The caller owns each result. */
#pragma once

#include "model/models.h"

/* Whether the name is that of a kind of picture that models take. */
gboolean picture_has_name(const char *path);

/* {"type", "data" in base64}. The kind is told from the bytes. */
json_t *picture_load(const char *path, GError **error);

/* The model that draws, for Route.model; NULL if none is set up, or none that such a task may use. Borrowed.
 */
const char *picture_painter(const Models *models, gboolean is_private);

typedef struct {
    GBytes *bytes;
    const char *extension; /* that suits them, without a dot; never freed */
    json_t *record;        /* {"model", "usage"} */
} Drawing;

void drawing_clear(Drawing *drawing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, drawing_clear)

/* `wish` is {"prompt", "size"?}. Clear `drawing` afterwards in either case. */
gboolean picture_draw(Models *models, const Route *route, const json_t *wish, int seconds, Drawing *drawing,
                      GError **error);
