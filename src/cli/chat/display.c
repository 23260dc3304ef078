/* What a conversation looks like at the terminal. */
#include "cli/chat/session.h"

#include "board/chat/handoff.h"
#include "board/task_view.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "tools/gate.h"
#include "tools/report.h"

enum {
    DETAIL_COLUMNS = 100
};

static void show_detail(const char *lead, const char *text)
{
    g_autofree char *flat = g_strdelimit(g_strdup(text), "\n", ' ');
    g_autofree char *start = terminal_fit(flat, DETAIL_COLUMNS);
    terminal_say("  · %s %s\n", lead, g_strchomp(start));
}

static void keep(Session *session, const char *list, const json_t *item)
{
    json_array_append(json_object_get(session->cli->document, list), (json_t *)item);
}

/* Someone who joins in the middle of a reply is shown it whole when it ends. */
static void on_words(Session *session, const json_t *notice)
{
    if (json_int(notice, "from") == 0) {
        gboolean starts_over = session->is_mid_line;
        display_end_line(session);
        if (starts_over)
            terminal_say(_("  · That was cut off. The reply begins again.\n"));
        g_string_truncate(session->words, 0);
    } else if (!session->is_mid_line) {
        return;
    }
    g_string_append(session->words, json_text_or_empty(notice, "text"));
    session->is_mid_line = session->words->len > 0;
    cli_print(session->cli, "%s", json_text_or_empty(notice, "text"));
}

static void on_reply(Session *session, const json_t *event)
{
    display_end_line(session);
    if (json_flag(event, "cut"))
        terminal_say(_("  · The reply reached its length limit.\n"));
    json_each (call, json_object_get(event, "calls"))
        show_detail(json_text_or_empty(call, "name"), json_text_or_empty(call, "arguments"));
}

static void on_result(G_GNUC_UNUSED Session *session, const json_t *event)
{
    if (!json_text_is(event, "status", RESULT_DONE))
        show_detail(_("That went wrong:"), json_text_or_empty(event, "text"));
}

static void on_delegated(G_GNUC_UNUSED Session *session, const json_t *event)
{
    g_autofree char *removed = json_join(json_object_get(event, "removed"), ", ");
    terminal_say(_("  · %s has started, with the %s.\n"), json_text(event, "run"),
                 json_text(event, "worker"));
    if (*removed)
        terminal_say(_("  · It goes without these, which the %s lacks: %s.\n"), json_text(event, "role"),
                     removed);
}

static void on_ended(Session *session, const json_t *event)
{
    const json_t *report = json_object_get(event, "report");
    if (!g_str_has_prefix(json_text_or_empty(event, "step"), "turn-") || json_object_get(event, "send_back"))
        return;
    display_end_line(session);
    g_autofree char *result = g_strstrip(g_strdup(json_text_or_empty(report, "result")));
    if (*result && !g_str_equal(result, g_strstrip(session->words->str)))
        cli_print(session->cli, "%s\n", result);
    g_string_truncate(session->words, 0);
    if (json_text(report, "failed"))
        terminal_say("cadre: %s\n", json_text(report, "failed"));
    summary_print_files(session->cli, session->task, report);
    if (*result || json_text(report, "failed"))
        keep(session, "replies", report);
}

static void on_reported(Session *session, const json_t *event)
{
    const Cli *cli = session->cli;
    const char *run = json_text(event, "run");
    gboolean is_late = handoff_is_late(event, json_int(event, "due"));
    cli_print(cli, "\n%s (%s): %s%s\n", run, json_text_or_empty(event, "worker"),
              summary_status(json_text_or_empty(event, "status")), is_late ? _(", recovered") : "");
    const char *text = json_text(event, json_text_is(event, "status", STATUS_DONE) ? "result" : "reason");
    if (!text_is_blank(text))
        cli_print(cli, "%s\n", text);
    json_each (note, json_object_get(event, "notes"))
        cli_print(cli, _("Note: %s\n"), json_string_value(note));
    summary_print_files(cli, run, event);
    cli_print(cli, "\n");
    g_autoptr(json_t) kept = json_copy((json_t *)event);
    json_object_set_new(kept, "recovered", json_boolean(is_late));
    keep(session, "reports", kept);
}

static void on_said(Session *session, const json_t *event)
{
    if (json_flag(event, "replayed") && session->is_interactive)
        terminal_say("> %s\n", json_text(event, "text"));
}

static void on_noted(Session *session, const json_t *event)
{
    terminal_say("cadre: %s\n", json_text(event, "text"));
    keep(session, "notes", json_object_get(event, "text"));
}

static void on_paused(Session *session, const json_t *event)
{
    display_end_line(session);
    if (json_flag(event, "interrupted"))
        return;
    terminal_say("cadre: %s\n", json_text(event, "reason"));
    g_autoptr(json_t) report = report_new(REPORT_FAILED, json_text(event, "reason"));
    keep(session, "replies", report);
}

static const struct {
    const char *type;
    void (*show)(Session *session, const json_t *notice);
    gboolean is_entry; /* it is shown once, however often it is replayed */
    gboolean can_wait; /* until the line that is being streamed has ended */
} displays[] = {
    {"words", .show = on_words},           {"reply", .show = on_reply},   {"result", .show = on_result},
    {"delegated", .show = on_delegated},   {"paused", .show = on_paused}, {"ended", on_ended, TRUE, FALSE},
    {"reported", on_reported, TRUE, TRUE}, {"said", on_said, TRUE, TRUE}, {"noted", on_noted, TRUE, TRUE},
    {"alert", on_noted, FALSE, TRUE},
};

void display_notice(Session *session, json_t *notice)
{
    for (gsize i = 0; i < G_N_ELEMENTS(displays); i++) {
        if (!json_text_is(notice, "type", displays[i].type) ||
            (displays[i].is_entry && json_int(notice, "seq") <= session->shown))
            continue;
        if (displays[i].can_wait && session->is_mid_line) {
            json_array_append(session->held, notice);
            return;
        }
        displays[i].show(session, notice);
        if (displays[i].is_entry)
            session->shown = json_int(notice, "seq");
    }
}

void display_end_line(Session *session)
{
    if (session->is_mid_line && !g_str_has_suffix(session->words->str, "\n"))
        cli_print(session->cli, "\n");
    session->is_mid_line = FALSE;
    json_each (notice, session->held)
        display_notice(session, notice);
    json_array_clear(session->held);
}
