#include "cli/running.h"

#include "board/task_view.h"
#include "cli/dialogue.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "tools/report.h"

static json_t *questions_in(const json_t *answer)
{
    json_t *questions = json_array();
    json_array_extend(questions, json_object_get(answer, "approvals"));
    json_each (view, json_object_get(answer, "tasks"))
        json_array_extend(questions, json_object_get(view, "approvals"));
    return questions;
}

static json_t *request_until_settled(Cli *cli, json_t *request, GError **error);

/* Runs the workers that `view` waits for. Where one does not end, its questions or its pause become the
 * view's. */
static gboolean run_workers(Cli *cli, json_t *view, gboolean *has_news, GError **error)
{
    json_t *request = json_pack("{ss sO}", "do", "run", "tasks", json_object_get(view, "awaits"));
    g_autoptr(json_t) answer = request_until_settled(cli, request, error);
    json_each (worker, json_object_get(answer, "tasks")) {
        json_array_extend(json_object_get(view, "approvals"), json_object_get(worker, "approvals"));
        if (json_text_is(worker, "status", STATUS_PAUSED)) {
            json_set_text(view, "status", STATUS_PAUSED);
            json_set_text(view, "reason", json_text(worker, "reason"));
        }
        *has_news |= json_flag(worker, "delivered");
    }
    return answer != NULL;
}

static json_t *request_until_settled(Cli *cli, json_t *request, GError **error)
{
    g_autoptr(json_t) owned = request;
    for (;;) {
        g_autoptr(json_t) answer = cli_request(cli, json_copy(owned), error);
        g_autoptr(json_t) questions = questions_in(answer);
        gboolean decided = FALSE;
        if (!answer || !dialogue_ask(cli, questions, &decided, error))
            return NULL;
        json_each (view, decided ? NULL : json_object_get(answer, "tasks"))
            if (json_object_get(view, "awaits") && !run_workers(cli, view, &decided, error))
                return NULL;
        if (!decided)
            return g_steal_pointer(&answer);
        /* It would begin again those tasks that have ended by now. */
        json_object_del(owned, "fresh");
    }
}

/* A blocked task adds nothing: the one that it waits for is in the same answer. */
static ExitStatus exit_status(const json_t *view)
{
    if (json_text_is(view, "status", STATUS_DONE) || json_text_is(view, "status", STATUS_BLOCKED) ||
        json_text_is(view, "status", STATUS_IDLE))
        return EXIT_DONE;
    if (json_text_is(view, "status", STATUS_WAITING))
        return EXIT_WAITING;
    return json_flag(view, "bad_input") ? EXIT_BAD_INPUT : EXIT_FAILED;
}

static void conclude(Cli *cli, const json_t *view)
{
    ExitStatus status = exit_status(view);
    if (status != EXIT_DONE && (cli->status == EXIT_DONE || cli->status == EXIT_WAITING)) {
        cli->status = status;
        json_set_text(cli->document, "status", json_text(view, "status"));
    }
    if (json_text(view, "reason"))
        terminal_say("cadre: %s: %s\n", json_text(view, "task"), json_text(view, "reason"));
    /* One role's result is all that goes to standard output, so that it can be piped. */
    if (!cli->role || status != EXIT_DONE)
        summary_print(cli, view);
    else if (json_flag(view, "named") && json_text_is(view, "status", STATUS_DONE))
        cli_print(cli, "%s\n", json_text(view, "result"));
}

gboolean running_tasks(Cli *cli, const char *const *names, GError **error)
{
    gint64 start = g_get_monotonic_time();
    json_t *request = json_pack("{ss so sb sb sb}", "do", "run", "tasks", json_from_strv(names), "plan",
                                cli->plan, "fresh", cli->fresh, "thorough", cli->thorough);
    json_set_text(request, "role", cli->role);
    g_autoptr(json_t) answer = request_until_settled(cli, request, error);
    if (!answer)
        return FALSE;
    gint64 ms = (g_get_monotonic_time() - start) / 1000;
    cli->document = json_pack("{ss sI sO}", "status", STATUS_DONE, "ms", (json_int_t)ms, "tasks",
                              json_object_get(answer, "tasks"));
    json_each (view, json_object_get(answer, "tasks"))
        conclude(cli, view);
    if (!cli->role && cli->status == EXIT_DONE)
        cli_print(cli, _("Finished in %.1f s.\n"), (double)ms / 1000);
    return TRUE;
}

gboolean running_tool(Cli *cli, json_t *request, GError **error)
{
    g_autoptr(json_t) answer = request_until_settled(cli, request, error);
    if (!answer)
        return FALSE;
    const json_t *report = json_object_get(answer, "report");
    if (json_text_is(report, "status", REPORT_FAILED))
        return fail(error, json_flag(report, "malformed") ? CADRE_ERROR_INPUT : CADRE_ERROR_FAILED, "%s",
                    json_text(report, "failed"));
    if (report)
        cli_print(cli, "%s\n", json_text(report, "result"));
    json_each (question, json_object_get(answer, "approvals"))
        dialogue_print_waiting(cli, question);
    cli->status = report ? EXIT_DONE : EXIT_WAITING;
    cli->document = json_pack("{ss ss* sO* sO*}", "status", report ? STATUS_DONE : STATUS_WAITING, "result",
                              json_text(report, "result"), "data", json_object_get(report, "data"),
                              "approvals", json_object_get(answer, "approvals"));
    return TRUE;
}

gboolean running_steered(Cli *cli, const char *action, const char *key, GError **error)
{
    g_autofree char *name = cli_task_name(cli, cli->arguments[0], error);
    if (!name)
        return FALSE;
    json_t *request = json_pack("{ss ss}", "do", action, "task", name);
    json_set_text(request, key, cli->arguments[1]);
    g_autoptr(json_t) view = cli_request(cli, request, error);
    return view && running_tasks(cli, (const char *[]){name, NULL}, error);
}
