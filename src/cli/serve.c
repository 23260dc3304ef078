/* cadre serve */
#include "cli/cli.h"
#include "cli/terminal.h"

#include <glib-unix.h>

/* Something that lives as long as the command. `start` returns what `stop` takes, or NULL with an error. */
typedef struct {
    gpointer (*start)(Cli *cli, Board *board, GError **error);
    GDestroyNotify stop;
} Service;

// clang-format off
static const Service services[] = {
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

static gboolean serve(Cli *cli, GError **error)
{
    terminal_catch_interrupts();
    gboolean said = FALSE;
    Board *board = host_serve(cli->host, &(Listener){say_waiting, &said}, herald, error);
    cli->document = json_pack("{ss}", "status", "done");
    return board && run_services(cli, board, services, error);
}

const Command command_serve = {"serve", "",   N_("Stay up, so that work goes on in the background"), 0, 0, "",
                               TRUE,    serve};
