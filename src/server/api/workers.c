/* /api/workers */
#include "board/board_private.h"
#include "server/route.h"

static json_t *workers(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    Fleet *fleet = exchange->site->board->fleet;
    return fleet ? fleet_view(fleet) : json_pack("{s[] si}", "workers", "strangers", 0);
}

const Endpoint routes_workers[] = {
    {"GET", "/api/workers", ADMIN | VIEWER, .serve = workers},
    {0},
};
