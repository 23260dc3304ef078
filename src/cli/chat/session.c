#include "cli/chat/session.h"

#include "cli/terminal.h"

enum {
    WAIT_MICROSECONDS = 50000
};

static json_t *ask_host(Cli *cli, json_t *request, GError **error)
{
    return host_request(cli->host, request, NULL, error);
}

static gboolean pass_on(const json_t *notice, gpointer data)
{
    Session *session = data;
    if (notice && !json_text_is(notice, "type", "progress"))
        g_async_queue_push(session->notices, json_incref((json_t *)notice));
    return !g_atomic_int_get(&session->is_closing);
}

static gpointer listen_to_host(gpointer data)
{
    Session *session = data;
    g_autoptr(GError) error = NULL;
    json_t *request =
        json_pack("{ss ss sb}", "do", "listen", "task", session->task, "recap", session->is_interactive);
    json_decref(host_request(session->cli->host, request, &(Listener){pass_on, session}, &error));
    json_t *deaf = json_pack("{ss}", "type", "deaf");
    json_set_text(deaf, "text", error ? error->message : "");
    g_async_queue_push(session->notices, deaf);
    return NULL;
}

static void drop_notice(gpointer notice)
{
    json_decref(notice);
}

Session *session_open(Cli *cli, json_t *request, gboolean is_interactive, GError **error)
{
    g_autoptr(json_t) answer = ask_host(cli, request, error);
    if (!answer)
        return NULL;
    Session *session = g_new(Session, 1);
    *session = (Session){
        .cli = cli,
        .task = g_strdup(json_text(answer, "task")),
        .role = g_strdup(json_text(answer, "role")),
        .is_served = json_flag(answer, "is_served"),
        .is_private = json_flag(answer, "private"),
        .is_interactive = is_interactive,
        .attachments = json_array(),
        .put_off = json_object(),
        .notices = g_async_queue_new_full(drop_notice),
        .words = g_string_new(NULL),
        .held = json_array(),
    };
    json_set_text(cli->document, "task", session->task);
    if (is_interactive)
        terminal_say(_("Talking to the %s in %s. /help lists the commands.\n"), session->role, session->task);
    session->thread = g_thread_new("listen", listen_to_host, session);
    return session;
}

void session_close(Session *session)
{
    g_atomic_int_set(&session->is_closing, TRUE);
    g_thread_join(session->thread);
    json_t *values[] = {session->attachments, session->standing, session->put_off, session->held};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_async_queue_unref(session->notices);
    g_string_free(session->words, TRUE);
    g_free(session->task);
    g_free(session->role);
    g_free(session);
}

gboolean session_request(Session *session, json_t *request, GError **error)
{
    json_object_update_missing_new(request, json_pack("{ss}", "task", session->task));
    g_autoptr(json_t) answer = ask_host(session->cli, request, error);
    session->said = MAX(session->said, json_int(answer, "seq"));
    return answer != NULL;
}

gboolean session_say(Session *session, const char *text, GError **error)
{
    json_t *request = json_pack("{ss so}", "do", "say", "files", json_copy(session->attachments));
    json_set_text(request, "text", text);
    json_array_clear(session->attachments);
    return session_request(session, request, error);
}

gboolean session_catch_up(Session *session, gboolean waits, GError **error)
{
    json_t *next = g_async_queue_timeout_pop(session->notices, waits ? WAIT_MICROSECONDS : 0);
    for (; next; next = g_async_queue_try_pop(session->notices)) {
        g_autoptr(json_t) notice = next;
        if (json_text_is(notice, "type", "deaf"))
            return fail(error, CADRE_ERROR_FAILED, "%s", json_text(notice, "text"));
        if (json_text_is(notice, "type", "standing")) {
            json_decref(session->standing);
            session->standing = json_incref(notice);
        }
        display_notice(session, notice);
    }
    return session->cli->json || session_mark_seen(session, error);
}

gboolean session_mark_seen(Session *session, GError **error)
{
    if (session->shown <= session->seen)
        return TRUE;
    session->seen = session->shown;
    return session_request(session, json_pack("{ss sI}", "do", "seen", "seq", (json_int_t)session->seen),
                           error);
}

gboolean session_is_replying(const Session *session)
{
    return !session->standing || json_int(session->standing, "said") < session->said ||
           json_flag(session->standing, "replying");
}

json_t *session_new_questions(const Session *session)
{
    json_t *questions = json_array();
    json_each (question, json_object_get(session->standing, "approvals"))
        if (!json_object_get(session->put_off, json_text_or_empty(question, "id")))
            json_array_append(questions, question);
    return questions;
}
