/* How a command's outcome becomes output and an exit status. */
#include "base/files.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "cli/projects.h"
#include "cli/terminal.h"

#include <locale.h>

static void cli_clear(Cli *cli)
{
    g_clear_pointer(&cli->host, host_free);
    g_clear_pointer(&cli->config, config_free);
    g_free(cli->directory);
    g_free(cli->role);
    g_free(cli->task);
    g_free(cli->note);
    g_free(cli->input);
    g_free(cli->limit);
    g_free(cli->edit);
    projects_clear_options(&cli->mail);
    g_strfreev(cli->arguments);
    json_decref(cli->document);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cli, cli_clear)

static void set_up_language(void)
{
    /* Numbers in files and queries must not follow the locale. */
    setlocale(LC_CTYPE, "");
    setlocale(LC_MESSAGES, "");
    /* A build that is not installed keeps its translations beside it. */
    g_autofree char *program = files_own_program();
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *beside = g_build_filename(folder, "po", NULL);
    bindtextdomain(GETTEXT_PACKAGE, g_file_test(beside, G_FILE_TEST_IS_DIR) ? beside : CADRE_LOCALE_DIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

static ExitStatus status_of(const GError *error)
{
    if (g_error_matches(error, CADRE_ERROR, CADRE_ERROR_CANCELLED))
        return EXIT_INTERRUPTED;
    return g_error_matches(error, CADRE_ERROR, CADRE_ERROR_INPUT) ? EXIT_BAD_INPUT : EXIT_FAILED;
}

static void report_error(Cli *cli, const GError *error)
{
    terminal_say("cadre: %s\n", error->message);
    cli->status = status_of(error);
    json_decref(cli->document);
    cli->document = json_pack("{ss}", "status", "error");
    json_set_text(cli->document, "error", error->message);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    set_up_language();
    g_auto(Cli) cli = {0};
    g_autoptr(GError) error = NULL;
    const Command *command = options_parse(&cli, argv, &error);
    if (!command || (command->needs_workspace && !cli_open_workspace(&cli, &error)) ||
        !command->run(&cli, &error))
        report_error(&cli, error);
    if (cli.json) {
        g_autofree char *text = json_to_text(cli.document);
        puts(text);
    }
    return cli.status;
}
