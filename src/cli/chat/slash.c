/* The commands that can be typed in a chat. */
#include "cli/chat/session.h"

#include "cli/terminal.h"
#include "config/policy.h"

typedef gboolean SlashAction(Session **session, const char *argument, GError **error);

/* A file that is dragged to a terminal comes quoted as for a shell, and one that is typed often does not. */
static gboolean attach(Session **session, const char *given, GError **error)
{
    g_autofree char *unquoted = g_file_test(given, G_FILE_TEST_EXISTS) ? NULL : g_shell_unquote(given, NULL);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = config_path(here, unquoted ? unquoted : given);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, CADRE_ERROR_INPUT, _("There is no file %s."), path);
    json_append_text((*session)->attachments, path);
    terminal_say(_("%s will go with your next message.\n"), path);
    return TRUE;
}

static gboolean list_workers(Session **session, G_GNUC_UNUSED const char *argument,
                             G_GNUC_UNUSED GError **error)
{
    const json_t *runs = json_object_get((*session)->standing, "runs");
    json_each (run, runs) {
        g_autofree char *work = terminal_fit(json_text_or_empty(run, "work"), 60);
        terminal_say("%s (%s): %s\n", json_text(run, "run"), json_text(run, "worker"), g_strchomp(work));
    }
    if (json_array_size(runs) == 0)
        terminal_say(_("No worker is at work.\n"));
    return TRUE;
}

static gboolean cancel(Session **session, const char *run, GError **error)
{
    json_t *request = json_pack("{ss}", "do", "cancel");
    json_set_text(request, "task", run);
    return session_request(*session, request, error);
}

static gboolean ask_again(Session **session, G_GNUC_UNUSED const char *argument, G_GNUC_UNUSED GError **error)
{
    const char *id;
    json_t *is_decided;
    void *next;
    json_object_foreach_safe ((*session)->put_off, next, id, is_decided) {
        if (!json_is_true(is_decided))
            json_object_del((*session)->put_off, id);
    }
    g_autoptr(json_t) questions = session_new_questions(*session);
    if (json_array_size(questions) == 0)
        terminal_say(_("Nothing in this conversation waits for you.\n"));
    return TRUE;
}

static gboolean switch_to(Session **session, const char *role, gboolean is_new, GError **error)
{
    json_t *request =
        json_pack("{ss sb sb}", "do", "converse", "new", is_new, "private", (*session)->is_private);
    json_set_text(request, "role", role);
    Session *next = session_open((*session)->cli, request, (*session)->is_interactive, error);
    if (!next)
        return FALSE;
    session_mark_seen(*session, NULL);
    session_close(*session);
    *session = next;
    return TRUE;
}

static gboolean change_role(Session **session, const char *role, GError **error)
{
    return switch_to(session, role, FALSE, error);
}

static gboolean begin_anew(Session **session, G_GNUC_UNUSED const char *argument, GError **error)
{
    return switch_to(session, (*session)->role, TRUE, error);
}

static SlashAction help;

static const struct {
    const char *name, *argument, *summary;
    SlashAction *run;
    gboolean reaches_out; /* of the conversation, so it is not for whoever talks to a confined role */
} commands[] = {
    {"/attach", "FILE", N_("Send a file with the next message"), attach, TRUE},
    {"/workers", "", N_("List the workers that have not reported"), list_workers, FALSE},
    {"/cancel", "RUN", N_("Stop a worker"), cancel, TRUE},
    {"/approvals", "", N_("Ask again what you left undecided"), ask_again, FALSE},
    {"/role", "ROLE", N_("Talk to another role"), change_role, TRUE},
    {"/new", "", N_("Begin a new conversation"), begin_anew, FALSE},
    {"/help", "", N_("Show this list"), help, FALSE},
    {"/quit", "", N_("Leave; so does Ctrl-D"), NULL, FALSE},
};

static gboolean help(G_GNUC_UNUSED Session **session, G_GNUC_UNUSED const char *argument,
                     G_GNUC_UNUSED GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        terminal_say("  %-11s%-6s%s\n", commands[i].name, commands[i].argument, _(commands[i].summary));
    return TRUE;
}

static gboolean is_confined(const Session *session)
{
    const Role *role = config_role(session->cli->config, session->role, NULL);
    return role && role_is_confined(role);
}

Slash slash_run(Session **session, const char *line, GError **error)
{
    if (!g_regex_match_simple("^/[a-z]+(\\s|$)", line, G_REGEX_RAW, 0))
        return SLASH_NONE;
    g_autofree char *name = g_strndup(line, strcspn(line, " \t\n"));
    g_autofree char *argument = g_strstrip(g_strdup(line + strlen(name)));
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (!g_str_equal(commands[i].name, name))
            continue;
        if (commands[i].reaches_out && is_confined(*session))
            fail(error, CADRE_ERROR_INPUT, _("%s cannot be used in a chat with the %s."), name,
                 (*session)->role);
        else if (!*commands[i].argument != !*argument)
            fail(error, CADRE_ERROR_INPUT, _("Usage: %s %s"), name, commands[i].argument);
        else if (!commands[i].run)
            return SLASH_QUIT;
        else
            commands[i].run(session, argument, error);
        return SLASH_DONE;
    }
    fail(error, CADRE_ERROR_INPUT, _("There is no command %s. /help lists them."), name);
    return SLASH_DONE;
}
