/* cadre messages */
#include "base/files.h"
#include "board/org/mail.h"
#include "board/org/overview.h"
#include "cli/projects.h"
#include "cli/terminal.h"

enum {
    LOOK_MICROSECONDS = 200000
};

/* Ids; NULL for any. */
typedef struct {
    const char *from, *to, *member;
} Parties;

static gboolean has_or_any(const json_t *message, const char *side, const char *id)
{
    return !id || json_text_is(message, side, id);
}

static gboolean is_wanted(const MailOptions *filter, const Parties *parties, const json_t *message)
{
    g_autofree char *content = filter->grep ? g_utf8_casefold(json_text(message, "content"), -1) : NULL;
    g_autofree char *valid = filter->grep ? g_utf8_make_valid(filter->grep, -1) : NULL;
    g_autofree char *words = valid ? g_utf8_casefold(valid, -1) : NULL;
    return has_or_any(message, "from", parties->from) && has_or_any(message, "to", parties->to) &&
           (has_or_any(message, "from", parties->member) || has_or_any(message, "to", parties->member)) &&
           has_or_any(message, "kind", filter->kind) && (!filter->is_unread || !json_flag(message, "read")) &&
           (!words || strstr(content, words));
}

static void print_message(const Cli *cli, const Project *project, const json_t *message)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_iso8601(json_text_or_empty(message, "time"), NULL);
    g_autoptr(GDateTime) local = utc ? g_date_time_to_local(utc) : NULL;
    g_autofree char *time = local ? g_date_time_format(local, "%F %T") : g_strdup("");
    const char *from = json_text(message, "from");
    gboolean is_spoken_for = json_text_is(message, "by", PERSON) && !project_is_human(project, from);
    cli_print(cli, "#%ld  %s  %s → %s  %s%s%s\n", (long)json_int(message, "id"), time,
              project_name(project, from), project_name(project, json_text(message, "to")),
              json_text(message, "kind"), is_spoken_for ? _("  (sent by you)") : "",
              json_flag(message, "read") ? "" : _("  (unread)"));
    g_autoptr(GString) content = g_string_new(json_text(message, "content"));
    json_each (file, json_object_get(message, "files"))
        g_string_append_printf(content, "\n[%s]", json_string_value(file));
    g_string_replace(content, "\n", "\n    ", 0);
    cli_print(cli, "    %s\n", content->str);
}

/* Adds the wanted messages after *last to `found`, and moves *last on. Sets *has_ended. */
static gboolean look(const Cli *cli, const char *name, gint64 *last, json_t *found, gboolean *has_ended,
                     GError **error)
{
    const MailOptions *filter = &cli->mail;
    g_autoptr(Task) task = cli_load_task(cli, name, NULL, error);
    if (!task || !project_require(task, error))
        return FALSE;
    const Project *project = project_of(task);
    Parties parties;
    if (!projects_member(task, filter->from, &parties.from, error) ||
        !projects_member(task, filter->to, &parties.to, error) ||
        !projects_member(task, filter->member, &parties.member, error))
        return FALSE;
    for (const json_t *message; (message = project_message(project, *last + 1)); ++*last) {
        if (!is_wanted(filter, &parties, message))
            continue;
        json_array_append_new(found, message_view(project, message));
        if (!filter->output)
            print_message(cli, project, message);
    }
    *has_ended = task->closed != NULL;
    return fflush(stdout) == 0 || fail_errno(error, "stdout");
}

static gboolean parse_id(const char *text, gint64 *id, GError **error)
{
    return g_ascii_string_to_signed(text + (*text == '#'), 10, 0, G_MAXINT32, id, NULL) ||
           fail(error, CADRE_ERROR_INPUT, _("“%s” is not the number of a message."), text);
}

static gboolean list(Cli *cli, const char *name, GError **error)
{
    g_autofree char *journal = g_build_filename(cli->config->workspace, "tasks", name, TASK_JOURNAL, NULL);
    g_autoptr(json_t) found = json_array();
    g_autofree char *seen = NULL;
    gint64 last = 0;
    gboolean has_ended = FALSE;
    if (cli->mail.after && !parse_id(cli->mail.after, &last, error))
        return FALSE;
    terminal_catch_interrupts();
    for (;; g_usleep(LOOK_MICROSECONDS)) {
        g_autofree char *before = g_steal_pointer(&seen);
        seen = files_identity(journal);
        if (g_strcmp0(before, seen) != 0 && !look(cli, name, &last, found, &has_ended, error))
            return FALSE;
        if (!cli->mail.follows || has_ended || terminal_is_interrupted())
            break;
    }
    cli->document = json_pack("{ss sO}", "task", name, "messages", found);
    if (cli->mail.output && !messages_export(found, cli->mail.output, error))
        return FALSE;
    if (cli->mail.output)
        cli_print(cli, _("Saved %zu messages to %s.\n"), json_array_size(found), cli->mail.output);
    return TRUE;
}

static gboolean mark(Cli *cli, const char *name, char **given, gboolean is_read, GError **error)
{
    g_autoptr(json_t) ids = json_array();
    for (gint64 id; given && *given; given++) {
        if (!parse_id(*given, &id, error))
            return FALSE;
        json_array_append_new(ids, json_integer(id));
    }
    if (json_array_size(ids) == 0)
        return TRUE;
    g_autoptr(json_t) answer = cli_request(
        cli, json_pack("{ss ss sO sb}", "do", "flag", "task", name, "ids", ids, "read", is_read), error);
    if (answer)
        cli_print(cli,
                  is_read ? _("Marked as read in %s.\n")
                          : _("Marked as unread. Its recipient reads it again under `cadre run %s`.\n"),
                  name);
    return answer != NULL;
}

static gboolean messages(Cli *cli, GError **error)
{
    g_autofree char *name = projects_choose(cli, cli->arguments[0] ? cli->arguments[0] : cli->task, error);
    if (!name)
        return FALSE;
    if (!cli->mail.mark_read && !cli->mail.mark_unread)
        return list(cli, name, error);
    cli->document = json_pack("{ss ss}", "status", "marked", "task", name);
    return mark(cli, name, cli->mail.mark_read, TRUE, error) &&
           mark(cli, name, cli->mail.mark_unread, FALSE, error);
}

const Command command_messages = {
    .name = "messages",
    .arguments = "[TASK]",
    .summary = N_("Show, follow, export or mark a project's messages"),
    .most = 1,
    .options = "task from to member kind unread grep after follow output mark-read mark-unread",
    .needs_workspace = TRUE,
    .run = messages,
};
