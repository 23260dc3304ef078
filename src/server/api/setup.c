/* /api/setup: the first start */
#include "board/observers.h"
#include "board/setup/choice.h"
#include "board/setup/download.h"
#include "board/setup/examples.h"
#include "config/team.h"
#include "model/catalogue.h"
#include "model/discover.h"
#include "model/installed.h"
#include "server/steering.h"

static void herald(json_t *view, gpointer site)
{
    site_publish(site, SCOPE_ADMIN,
                 json_pack("{ss so}", "type", "download", "download", json_deep_copy(view)));
}

static gpointer make_download(Site *site)
{
    return download_new(herald, site);
}

static Download *download_of(Site *site)
{
    return site_state(site, make_download, (GDestroyNotify)download_free);
}

static json_t *state(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    const Config *config = board_config(exchange->site->board);
    /* A coordinator needs no model of its own. */
    g_autofree char *model =
        choice_name(config) ?: g_strdup(json_text(json_object_get(config->settings, "queue"), "url"));
    return json_pack("{ss* ss* so}", "model", model, "team", config->team ? config->team->name : NULL,
                     "download", download_view(download_of(exchange->site)));
}

static json_t *models(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    g_autofree char *engine = installed_server(exchange->config, NULL);
    return json_pack("{so so so sb}", "installed", installed_listing(exchange->config), "servers",
                     discover_servers(), "catalogue", catalogue_listing(), "has_engine", engine != NULL);
}

static gboolean choose_server(const Config *config, const char *url, GError **error)
{
    g_autoptr(json_t) servers = discover_servers();
    json_each (server, servers)
        if (json_text_is(server, "base_url", url))
            return choice_of_server(config, server, error);
    return fail(error, CADRE_ERROR_INPUT, _("No model server was found at %s."), url);
}

static json_t *choose(Exchange *exchange, GError **error)
{
    const char *file = json_text(exchange->body, "file");
    gboolean is_chosen = file ? choice_of_file(exchange->config, file, error)
                              : choose_server(exchange->config, json_text(exchange->body, "server"), error);
    return is_chosen && site_reload(exchange->site, error) ? state(exchange, error) : NULL;
}

static gboolean take_up(gpointer site, GError **error)
{
    return site_reload(site, error);
}

static void fetch(Site *site, G_GNUC_UNUSED json_t *unused)
{
    download_run(download_of(site), board_config(site->board), site->stopping, take_up);
}

static json_t *begin_download(Exchange *exchange, GError **error)
{
    if (!download_claim(download_of(exchange->site), json_text(exchange->body, "model"), error))
        return NULL;
    site_spawn(exchange->site, fetch, NULL);
    exchange->status = MHD_HTTP_ACCEPTED;
    return state(exchange, error);
}

static json_t *cancel_download(Exchange *exchange, GError **error)
{
    download_cancel(download_of(exchange->site));
    return state(exchange, error);
}

static json_t *examples(G_GNUC_UNUSED Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_pack("{so}", "examples", examples_list());
}

static json_t *run_example(Exchange *exchange, GError **error)
{
    g_autofree char *task =
        example_add(exchange->site->workspace, json_text(exchange->path, "example"), error);
    if (!task)
        return NULL;
    steering_start(exchange->site, task, json_object());
    exchange->status = MHD_HTTP_ACCEPTED;
    return json_pack("{ss}", "task", task);
}

const Endpoint routes_setup[] = {
    {"GET", "/api/setup", ADMIN, .serve = state},
    {"GET", "/api/setup/models", ADMIN, .serve = models},
    {"PUT", "/api/setup/model", ADMIN, .serve = choose},
    {"POST", "/api/setup/download", ADMIN, .serve = begin_download},
    {"DELETE", "/api/setup/download", ADMIN, .serve = cancel_download},
    {"GET", "/api/setup/examples", ADMIN, .serve = examples},
    {"POST", "/api/setup/examples/{example}/run", ADMIN, .serve = run_example},
    {0},
};
