/* cadre serve */
#include "cli/serve.h"

#include "cli/terminal.h"
#include "server/server.h"

#include <glib-unix.h>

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
    g_autofree char *stamp = settings_stamp(cli->config->workspace);
    gboolean said = FALSE;
    Board *board = host_serve(cli->host, &(Listener){say_waiting, &said}, herald, error);
    Server *server = board ? server_start(board, stamp, terminal_say, error) : NULL;
    if (!server)
        return FALSE;
    wait_for_signal(cli);
    server_stop(server);
    cli->document = json_pack("{ss}", "status", "done");
    return TRUE;
}

const Command command_serve = {
    .name = "serve",
    .summary = N_("Serve the panel and the API, and keep work going"),
    .options = "port",
    .needs_workspace = TRUE,
    .run = serve,
};
