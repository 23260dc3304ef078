/* cadre send, cadre pause, cadre resume */
#include "base/json5.h"
#include "board/org/mail.h"
#include "cli/projects.h"
#include "cli/running.h"
#include "cli/terminal.h"

static gboolean sets_up_project(const Cli *cli)
{
    const MailOptions *options = &cli->mail;
    return options->team || cli->is_new || cli->is_private || options->folder || options->rules ||
           options->check || options->set || cli->arguments[1];
}

static gboolean is_kind(const char *kind, GError **error)
{
    g_autoptr(json_t) kinds = json5_parse(MAIL_KINDS, NULL, NULL);
    g_autofree char *list = json_join(kinds, ", ");
    return !kind || json_has_text(kinds, kind) ||
           fail(error, CADRE_ERROR_INPUT, _("There is no kind “%s”. The kinds are: %s."), kind, list);
}

static gboolean send_to(Cli *cli, const char *task, GError **error)
{
    json_t *request = json_pack("{ss ss}", "do", "send", "task", task);
    const char *const members[][2] = {{"content", cli->arguments[0]},
                                      {"from", cli->mail.from},
                                      {"to", cli->mail.to},
                                      {"kind", cli->mail.kind}};
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        json_set_text(request, members[i][0], members[i][1]);
    g_autoptr(json_t) answer = cli_request(cli, request, error);
    if (!answer)
        return FALSE;
    json_t *message = json_object_get(answer, "message");
    terminal_say(json_flag(answer, "is_new")
                     ? _("Sent as message %ld of %s.\n")
                     : _("That is message %ld of %s already, so it was not sent again.\n"),
                 (long)json_int(message, "id"), task);
    if (json_flag(answer, "held"))
        terminal_say(_("The project is paused, so it waits for `cadre resume %s`.\n"), task);
    gboolean runs = json_flag(answer, "wakes") && !json_flag(answer, "held") && !cli->mail.leaves;
    if (runs && !running_tasks(cli, (const char *[]){task, NULL}, error))
        return FALSE;
    if (!runs)
        cli->document = json_pack("{ss ss}", "status", "sent", "task", task);
    json_object_set(cli->document, "message", message);
    return TRUE;
}

static gboolean send_message(Cli *cli, GError **error)
{
    if (text_is_blank(cli->arguments[0]))
        return fail(error, CADRE_ERROR_INPUT, _("The message is empty."));
    if (!is_kind(cli->mail.kind, error))
        return FALSE;
    if (cli->task && sets_up_project(cli))
        return fail(error, CADRE_ERROR_INPUT,
                    _("Files, --new, --private, --team, --folder, --rules, --check and --set start a new "
                      "project. To change "
                      "%s, edit its team.md, rules.md or inbox."),
                    cli->task);
    g_autofree char *latest = sets_up_project(cli) ? NULL : projects_latest(cli);
    if (cli->task || latest) {
        g_autofree char *task = projects_choose(cli, cli->task, error);
        return task && send_to(cli, task, error);
    }
    if (cli->mail.kind || cli->mail.leaves)
        return fail(error, CADRE_ERROR_INPUT, _("--kind and --no-wait are for a project that has started."));
    g_autofree char *task = projects_create(cli, error);
    return task && running_tasks(cli, (const char *[]){task, NULL}, error);
}

/* Returns the project's name. */
static char *hold(Cli *cli, gboolean is_held, GError **error)
{
    g_autofree char *task = projects_choose(cli, cli->arguments[0], error);
    g_autoptr(json_t) answer =
        task ? cli_request(cli, json_pack("{ss ss sb}", "do", "hold", "task", task, "held", is_held), error)
             : NULL;
    return answer ? g_steal_pointer(&task) : NULL;
}

static gboolean pause_project(Cli *cli, GError **error)
{
    g_autofree char *task = hold(cli, TRUE, error);
    if (!task)
        return FALSE;
    cli_print(cli, _("%s is paused, and its mail waits. Go on with `cadre resume %s`.\n"), task, task);
    cli->document = json_pack("{ss ss}", "status", "paused", "task", task);
    return TRUE;
}

static gboolean resume_project(Cli *cli, GError **error)
{
    g_autofree char *task = hold(cli, FALSE, error);
    return task && running_tasks(cli, (const char *[]){task, NULL}, error);
}

const Command command_send = {
    .name = "send",
    .arguments = "MESSAGE [FILE...]",
    .summary = N_("Start a project, or write to one of its members"),
    .least = 1,
    .most = G_MAXUINT,
    .options = "task from to kind no-wait new private team folder rules check set yes",
    .needs_workspace = TRUE,
    .run = send_message,
};
const Command command_pause = {
    .name = "pause",
    .arguments = "[TASK]",
    .summary = N_("Stop a project's members from waking"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = pause_project,
};
const Command command_resume = {
    .name = "resume",
    .arguments = "[TASK]",
    .summary = N_("Let a paused project go on"),
    .most = 1,
    .options = "yes",
    .needs_workspace = TRUE,
    .run = resume_project,
};
