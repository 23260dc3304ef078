/* cadre log */
#include "cli/projects.h"

#include "tools/report.h"

enum {
    SHORT_TOKENS = 150
};

/* The members that are worth reading in an event, its report or one of its calls, in this order. */
static const char *const members[] = {"of",      "on",   "request", "run",      "id",        "name",
                                      "tool",    "form", "status",  "verdict",  "arguments", "reasoning",
                                      "content", "text", "result",  "evidence", "failed",    "uncertainty",
                                      "summary", "note", "reason",  "path"};

static void print_members(const Cli *cli, const json_t *object, gboolean is_call)
{
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++) {
        const char *value = json_text(object, members[i]);
        if (text_is_blank(value) || (is_call && g_str_equal(members[i], "id")))
            continue;
        g_autofree char *shown = text_clip(value, cli->full ? G_MAXINT32 : SHORT_TOKENS);
        g_autoptr(GString) indented = g_string_new(g_strchomp(shown));
        g_string_replace(indented, "\n", "\n      ", 0);
        cli_print(cli, "    %s: %s\n", members[i], indented->str);
    }
}

static void print_heading(const Cli *cli, const json_t *event)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_iso8601(json_text_or_empty(event, "time"), NULL);
    g_autoptr(GDateTime) local = utc ? g_date_time_to_local(utc) : NULL;
    g_autofree char *time = local ? g_date_time_format(local, "%F %T") : g_strdup("");
    cli_print(cli, "%s  %s", time, json_text(event, "type"));
    if (json_text(event, "step"))
        cli_print(cli, "  %s #%d %s", json_text(event, "step"), (int)json_int(event, "attempt"),
                  json_text_or_empty(event, "role"));
    if (json_text_is(json_object_get(event, "report"), "status", REPORT_STUCK))
        cli_print(cli, "  %s", _("!!! STUCK: the role could not make a valid tool call"));
    cli_print(cli, "\n");
}

static void print_event(const Cli *cli, const json_t *event)
{
    print_heading(cli, event);
    print_members(cli, event, FALSE);
    if (json_text_is(event, "type", "ended"))
        print_members(cli, json_object_get(event, "report"), FALSE);
    const char *lists[] = {"calls", "mail", "files", "changes", cli->full ? "messages" : ""};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        json_each (item, json_object_get(event, lists[i]))
            print_members(cli, item, TRUE);
}

static gboolean is_bookkeeping(const json_t *event)
{
    return g_strv_contains((const char *[]){"journal", "call", "call_waits", "resumed", "seen", "woken",
                                            "delivered", "added", NULL},
                           json_text(event, "type"));
}

static gboolean show_log(Cli *cli, GError **error)
{
    const char *role;
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = cli_load_task(cli, cli->arguments[0], &events, error);
    if (!task || !projects_role(cli, task, &role, error))
        return FALSE;
    json_t *shown = json_array();
    json_each (event, events) {
        if (role && !json_text_is(event, "role", role))
            continue;
        json_array_append(shown, event);
        if (cli->full || !is_bookkeeping(event))
            print_event(cli, event);
    }
    cli->document = json_pack("{so}", "events", shown);
    return TRUE;
}

const Command command_log = {
    .name = "log",
    .arguments = "TASK",
    .summary = N_("Show what happened in a task"),
    .least = 1,
    .most = 1,
    .options = "role full",
    .needs_workspace = TRUE,
    .run = show_log,
};
