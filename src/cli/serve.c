/* cadre serve */
#include "cli/serve.h"

#include "cli/terminal.h"
#include "server/server.h"

#include <glib-unix.h>

/* Something that lives as long as the command. `start` returns what `stop` takes, or NULL with an error. */
typedef struct {
    gpointer (*start)(Cli *cli, Board *board, GError **error);
    GDestroyNotify stop;
} Service;

static gpointer start_server(Cli *cli, Board *board, GError **error)
{
    return server_start(board, cli->config, terminal_say, error);
}

// clang-format off
static const Service services[] = {
    {start_server, (GDestroyNotify)server_stop},
    {0},
};
// clang-format on

static gboolean quit(gpointer loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

static void wait_for_signal(const Cli *cli)
{
    g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
    g_unix_signal_add(SIGINT, quit, loop);
    g_unix_signal_add(SIGTERM, quit, loop);
    terminal_say(_("Serving %s. Work goes on until you press Ctrl-C.\n"), cli->config->workspace);
    if (!terminal_is_interrupted())
        g_main_loop_run(loop);
}

/* Each service is stopped before those that were started earlier. */
static gboolean run_services(Cli *cli, Board *board, const Service *service, GError **error)
{
    if (!service->start) {
        wait_for_signal(cli);
        return TRUE;
    }
    gpointer running = service->start(cli, board, error);
    gboolean served = running && run_services(cli, board, service + 1, error);
    g_clear_pointer(&running, service->stop);
    return served;
}

static gboolean say_waiting(G_GNUC_UNUSED const json_t *notice, gpointer said)
{
    if (!*(gboolean *)said)
        terminal_say(_("Another command is at work here. Serving begins when it ends.\n"));
    *(gboolean *)said = TRUE;
    return !terminal_is_interrupted();
}

static void herald(const char *alert)
{
    terminal_say("cadre: %s\n", alert);
}

gboolean cli_take_port(Cli *cli, GError **error)
{
    if (cli->port < 0 || cli->port > G_MAXUINT16)
        return fail(error, CADRE_ERROR_INPUT, _("A port is a number from 1 to 65535."));
    if (cli->port)
        json_object_set_new(json_object_get(cli->config->settings, "serve"), "port", json_integer(cli->port));
    return TRUE;
}

static gboolean serve(Cli *cli, GError **error)
{
    /* Work that resumes may give out the address before the listener is up. */
    if (!cli_take_port(cli, error))
        return FALSE;
    terminal_catch_interrupts();
    gboolean said = FALSE;
    Board *board = host_serve(cli->host, &(Listener){say_waiting, &said}, herald, error);
    cli->document = json_pack("{ss}", "status", "done");
    return board && run_services(cli, board, services, error);
}

const Command command_serve = {
    .name = "serve",
    .summary = N_("Serve the panel and the API, and keep work going"),
    .options = "port",
    .needs_workspace = TRUE,
    .run = serve,
};
