#include "cli/dialogue.h"

#include "base/json5.h"
#include "board/flow/reveal.h"
#include "cli/terminal.h"
#include "tools/port.h"

json_t *dialogue_decide(Cli *cli, const char *id, const char *verdict, const char *note, GError **error)
{
    /* An edit is for the question that the command names, and not for those that follow it. */
    g_autofree char *edit = g_steal_pointer(&cli->edit);
    json_t *arguments = edit ? json5_parse(edit, NULL, error) : NULL;
    if (edit && !arguments)
        return NULL;
    json_t *request = json_pack("{ss ss so*}", "do", "decide", "verdict", verdict, "arguments", arguments);
    json_set_text(request, "by", g_get_user_name());
    json_set_text(request, "question", id);
    json_set_text(request, "note", note);
    return cli_request(cli, request, error);
}

static char *plan_path(const Cli *cli, const json_t *question)
{
    return g_build_filename(cli->config->workspace, "tasks", json_text(question, "task"), TASK_PLAN, NULL);
}

static gboolean edit_plan(const Cli *cli, const json_t *question)
{
    g_autofree char *path = plan_path(cli, question);
    /* The editor's setting may hold arguments, so a shell reads it; the path stays an argument. */
    const char *argv[] = {"/bin/sh", "-c", "eval \"${VISUAL:-${EDITOR:-editor}}\" '\"$1\"'",
                          "sh",      path, NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) editor = g_subprocess_newv(argv, G_SUBPROCESS_FLAGS_STDIN_INHERIT, &error);
    if (editor && g_subprocess_wait_check(editor, NULL, &error))
        return TRUE;
    terminal_say(_("The editor failed: %s. Set EDITOR, or edit %s yourself.\n"), error->message, path);
    return FALSE;
}

static gboolean is_one_of(const char *answer, const char *choices)
{
    g_auto(GStrv) words = g_strsplit(choices, " ", -1);
    g_autofree char *lowered = g_utf8_strdown(answer, -1);
    return g_strv_contains((const char *const *)words, lowered);
}

/* The verdict, or NULL where the person leaves it for later. Only a plan is accepted by Enter alone. */
static const char *ask_person(const Cli *cli, const json_t *question, char **note)
{
    gboolean is_plan = json_text_is(question, "kind", QUESTION_PLAN);
    for (;;) {
        g_autofree char *answer =
            terminal_ask(is_plan ? _("Run this plan? [Y]es, [e]dit it, ask for a [c]hange, [n]o:")
                                 : _("Approve? [y]es, [n]o:"));
        if (!answer)
            return NULL;
        if (is_one_of(answer, "y yes 是 好") || (is_plan && !*answer))
            return VERDICT_APPROVED;
        if (is_one_of(answer, "n no 否 不"))
            return VERDICT_REJECTED;
        if (is_plan && is_one_of(answer, "e edit") && edit_plan(cli, question))
            return VERDICT_APPROVED;
        if (is_plan && is_one_of(answer, "c change")) {
            g_autofree char *change = terminal_ask(_("What should change?"));
            if (!change || *change)
                return (*note = g_steal_pointer(&change)) ? VERDICT_REJECTED : NULL;
        }
    }
}

/* --yes never lets code out of the sandbox, cannot help a role that is stuck, and vouches for no
 * doubtful reading. */
static const char *verdict_under_yes(const json_t *question)
{
    if (json_text_is(question, "kind", QUESTION_READING))
        return VERDICT_REJECTED;
    return json_text_is(question, "kind", QUESTION_PLAN) || json_text_is(question, "kind", QUESTION_DELIVERY)
               ? VERDICT_APPROVED
               : NULL;
}

gboolean dialogue_ask(Cli *cli, const json_t *questions, gboolean *decided, GError **error)
{
    json_each (question, questions) {
        const char *automatic = cli->yes ? verdict_under_yes(question) : NULL;
        if (!automatic && (!terminal_can_ask() || terminal_is_interrupted()))
            continue;
        g_autoptr(json_t) shown = json_copy(question);
        instance_reveal(cli->config, shown, g_get_user_name());
        terminal_say("\n%s: %s\n\n", json_text(shown, "task"), json_text(shown, "text"));
        g_autofree char *note = NULL;
        const char *verdict = automatic ? automatic : ask_person(cli, question, &note);
        g_autoptr(json_t) answer =
            verdict ? dialogue_decide(cli, json_text(question, "id"), verdict, note, error) : NULL;
        if (verdict && !answer)
            return FALSE;
        *decided |= verdict != NULL;
    }
    return TRUE;
}

void dialogue_print_waiting(const Cli *cli, const json_t *question)
{
    const char *id = json_text(question, "id");
    cli_print(cli, "\n%s: %s\n\n", id, json_text(question, "text"));
    cli_print(cli, _("Go on with `cadre approve %s`, or stop with `cadre reject %s`.\n"), id, id);
    if (json_text_is(question, "kind", QUESTION_ACTION))
        cli_print(cli, _("To change the call, approve it with --arguments JSON.\n"));
    if (!json_text_is(question, "kind", QUESTION_PLAN))
        return;
    g_autofree char *path = plan_path(cli, question);
    cli_print(
        cli,
        _("To change the plan, edit %s before you approve, or reject it with --note \"what to change\".\n"),
        path);
}
