/* cadre chat: at a terminal, a prompt that stays usable while workers run. Otherwise each line of the input,
 * or the one message given, is answered in turn, and the command waits for the workers' results. */
#include "base/files.h"
#include "board/task_view.h"
#include "cli/chat/editor.h"
#include "cli/chat/session.h"
#include "cli/dialogue.h"
#include "cli/terminal.h"

#include <termios.h>

static gboolean stop_reply(Session *session, GError **error)
{
    return session_request(session, json_pack("{ss}", "do", "stop"), error);
}

/* What was typed before the question appeared is no answer to it. Leaving the role's own question unanswered
 * stops its reply, so that the conversation can go on. */
static gboolean ask_in_place(Session *session, json_t *question, GError **error)
{
    display_end_line(session);
    tcflush(STDIN_FILENO, TCIFLUSH);
    g_autoptr(json_t) one = json_pack("[O]", question);
    g_autoptr(GError) refusal = NULL;
    gboolean decided = FALSE;
    if (!dialogue_ask(session->cli, one, &decided, &refusal))
        terminal_say("cadre: %s\n", refusal->message);
    json_object_set_new(session->put_off, json_text(question, "id"), json_boolean(decided || refusal));
    clearerr(stdin);
    if (decided || refusal || !session->is_interactive)
        return TRUE;
    terminal_take_ctrl_c();
    if (json_text_is(question, "task", session->task))
        return stop_reply(session, error);
    terminal_say(_("It goes on waiting. /approvals asks again.\n"));
    return TRUE;
}

static gboolean ask_new_questions(Session *session, GError **error)
{
    g_autoptr(json_t) questions = terminal_can_ask() ? session_new_questions(session) : NULL;
    json_each (question, questions)
        if (!ask_in_place(session, question, error))
            return FALSE;
    return TRUE;
}

static gboolean is_under_way(const Session *session, gboolean with_workers)
{
    /* An answer that was given here sets work going, which the standing does not show yet. */
    json_each (question, json_object_get(session->standing, "approvals"))
        if (json_flag(session->put_off, json_text_or_empty(question, "id")) &&
            (with_workers || json_text_is(question, "task", session->task)))
            return TRUE;
    return session_is_replying(session) || (with_workers && json_int(session->standing, "working"));
}

static gboolean follow(Session *session, gboolean with_workers, GError **error)
{
    for (gboolean waits = FALSE; !waits || is_under_way(session, with_workers); waits = TRUE) {
        if (session->is_interactive && terminal_take_ctrl_c() && !stop_reply(session, error))
            return FALSE;
        if (terminal_is_interrupted())
            return fail(error, CADRE_ERROR_CANCELLED, _("Interrupted. `cadre chat` goes on from here."));
        if (!session_catch_up(session, waits, error) ||
            (!session_is_replying(session) && !ask_new_questions(session, error)))
            return FALSE;
    }
    return TRUE;
}

/* Only Ctrl-C breaks into a line that the person has begun. */
static gboolean has_news(gboolean is_typing, gpointer data)
{
    Session *session = data;
    return terminal_is_interrupted() || (g_async_queue_length(session->notices) > 0 && !is_typing);
}

/* Sets *is_over on /quit. */
static gboolean take_line(Session **session, const char *line, gboolean *is_over, GError **error)
{
    g_autoptr(GError) mistake = NULL;
    Slash slash = *line ? slash_run(session, line, &mistake) : SLASH_DONE;
    *is_over = slash == SLASH_QUIT;
    if (slash == SLASH_NONE)
        session_say(*session, line, &mistake);
    if (mistake && !(*session)->is_interactive) {
        g_propagate_error(error, g_steal_pointer(&mistake));
        return FALSE;
    }
    if (mistake)
        terminal_say("cadre: %s\n", mistake->message);
    return TRUE;
}

/* Whoever talks to one role must not find there what was said to another. */
static void use_history(Editor *editor, const Session *session)
{
    g_autofree char *folder = g_build_filename(session->cli->config->workspace, "private", "history", NULL);
    g_autofree char *path =
        g_strconcat(folder, "/", session->role, session->is_private ? ".private" : "", NULL);
    files_make_folder(folder, 0700, NULL);
    editor_use_history(editor, path);
}

static gboolean talk_at_terminal(Session **session, Editor *editor, GError **error)
{
    for (gboolean is_over = FALSE; !is_over;) {
        if (!follow(*session, FALSE, error))
            return FALSE;
        g_autofree char *line = NULL;
        use_history(editor, *session);
        EditorResult result = editor_read(editor, has_news, *session, &line);
        if (terminal_take_ctrl_c())
            terminal_say(_("To leave, press Ctrl-D.\n"));
        is_over = result == EDITOR_END;
        if (is_over)
            terminal_say("\n");
        if (line && !take_line(session, line, &is_over, error))
            return FALSE;
    }
    if (json_array_size(json_object_get((*session)->standing, "runs")))
        terminal_say((*session)->is_served
                         ? _("The workers go on. Their results will wait here.\n")
                         : _("The workers pause until the next `cadre chat` or `cadre serve`.\n"));
    return TRUE;
}

/* Results are shown as they come, also while a program at the other end of the pipe is silent. */
static gboolean next_line(Session *session, char **line, GError **error)
{
    for (GPollFD input = {.fd = STDIN_FILENO, .events = G_IO_IN}; g_poll(&input, 1, 0) <= 0;)
        if (!session_catch_up(session, TRUE, error) || !follow(session, FALSE, error))
            return FALSE;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (getline(&bytes, &size, stdin) >= 0)
        *line = g_strstrip(g_utf8_make_valid(bytes + (g_str_has_prefix(bytes, "\xef\xbb\xbf") ? 3 : 0), -1));
    return TRUE;
}

static gboolean talk_through_pipe(Session **session, GError **error)
{
    setvbuf(stdin, NULL, _IONBF, 0);
    for (gboolean is_over = FALSE; !is_over;) {
        g_autofree char *line = NULL;
        if (!follow(*session, FALSE, error) || !next_line(*session, &line, error))
            return FALSE;
        is_over = !line;
        if (line && !take_line(session, line, &is_over, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean say_once(Session *session, char **arguments, GError **error)
{
    for (char **file = arguments + 1; *file; file++) {
        g_autofree char *path = g_canonicalize_filename(*file, NULL);
        json_append_text(session->attachments, path);
    }
    return session_say(session, arguments[0], error);
}

static gboolean has_failure(const json_t *list)
{
    json_each (item, list)
        if (!json_text_is(item, "status", STATUS_DONE))
            return TRUE;
    return FALSE;
}

static void conclude(Cli *cli, const Session *session)
{
    json_t *approvals = json_object_get(session->standing, "approvals");
    json_each (question, approvals)
        dialogue_print_waiting(cli, question);
    json_object_set(cli->document, "approvals", approvals);
    gboolean has_failed = has_failure(json_object_get(cli->document, "replies")) ||
                          has_failure(json_object_get(cli->document, "reports"));
    cli->status = json_array_size(approvals) ? EXIT_WAITING : has_failed ? EXIT_FAILED : EXIT_DONE;
    if (cli->status != EXIT_DONE)
        json_set_text(cli->document, "status", cli->status == EXIT_WAITING ? STATUS_WAITING : STATUS_FAILED);
}

/* A result must be out before it counts as seen, so the document cannot be left for main to print. */
static gboolean hand_over(Cli *cli, Session *session, GError **error)
{
    g_autofree char *text = cli->json ? json_to_text(cli->document) : NULL;
    cli->json = FALSE;
    if (text && (puts(text) == EOF || fflush(stdout) == EOF))
        return fail_errno(error, "stdout");
    return session_mark_seen(session, error);
}

static json_t *converse_request(const Cli *cli, GError **error)
{
    if (cli->task && (cli->role || cli->is_new)) {
        fail(error, CADRE_ERROR_INPUT, _("--task names a conversation, so leave out --role and --new."));
        return NULL;
    }
    g_autofree char *task = cli->task ? cli_task_name(cli, cli->task, error) : NULL;
    if (cli->task && !task)
        return NULL;
    json_t *request = json_pack("{ss ss* sb sb}", "do", "converse", "task", task, "new", cli->is_new,
                                "private", cli->is_private);
    json_set_text(request, "role", cli->role);
    return request;
}

static gboolean chat(Cli *cli, GError **error)
{
    json_t *request = converse_request(cli, error);
    if (!request)
        return FALSE;
    g_autoptr(Editor) editor = !cli->arguments[0] && !cli->json && terminal_can_ask() ? editor_new() : NULL;
    terminal_catch_interrupts();
    cli->document = json_pack("{ss s[] s[] s[]}", "status", STATUS_DONE, "replies", "reports", "notes");
    g_autoptr(Session) session = session_open(cli, request, editor != NULL, error);
    if (!session || editor)
        return session && talk_at_terminal(&session, editor, error);
    if (!(cli->arguments[0] ? say_once(session, cli->arguments, error)
                            : talk_through_pipe(&session, error)) ||
        !follow(session, TRUE, error))
        return FALSE;
    conclude(cli, session);
    return hand_over(cli, session, error);
}

const Command command_chat = {
    .name = "chat",
    .arguments = "[MESSAGE [FILE...]]",
    .summary = N_("Talk to the lead, or to any role"),
    .most = G_MAXUINT,
    .options = "role task new private",
    .needs_workspace = TRUE,
    .run = chat,
};
