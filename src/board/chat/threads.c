#include "board/chat/threads.h"

#include "board/chat/conversation.h"
#include "board/task_view.h"
#include "config/policy.h"
#include "config/team.h"

enum {
    PAGE_ENTRIES = 100,
    TITLE_TOKENS = 40,
    DETAIL_TOKENS = 150,
};

static char *first_line(const char *text, gsize tokens)
{
    text += strspn(text, " \t\r\n");
    g_autofree char *line = g_strndup(text, strcspn(text, "\r\n"));
    return text_clip(line, tokens);
}

static void add_role(json_t *roles, const Config *config, const char *name)
{
    g_autoptr(Role) role = rights_role(config, name, NULL, NULL, NULL);
    json_each (known, roles)
        if (role && json_text_is(known, "name", role->name))
            return;
    if (!role)
        return;
    const Member *member = config->team ? team_member(config->team, role->name, NULL) : NULL;
    json_array_append_new(roles,
                          json_pack("{ss ss ss ss sb sb}", "name", role->name, "title",
                                    member ? member->name : role->name, "about", member ? member->post : "",
                                    "model", role->model, "private", json_flag(role->settings, "private"),
                                    "takes_files", !role_is_confined(role)));
}

json_t *chat_roles(const Config *config)
{
    json_t *roles = json_array();
    add_role(roles, config, conversation_usual_role(config));
    add_role(roles, config, LEAD);
    for (guint i = 0; config->team && i < config->team->members->len; i++)
        add_role(roles, config, ((const Member *)config->team->members->pdata[i])->id);
    for (guint i = 0; i < config->roles->len; i++)
        add_role(roles, config, ((const Role *)config->roles->pdata[i])->name);
    return roles;
}

char *thread_title(const Task *task)
{
    const Conversation *conversation = conversation_of(task);
    if (!text_is_blank(json_text(conversation->filing, "title")))
        return g_strdup(json_text(conversation->filing, "title"));
    json_each (entry, conversation->entries)
        if (json_text_is(entry, "type", "said"))
            return first_line(json_text_or_empty(entry, "text"), TITLE_TOKENS);
    return g_strdup("");
}

static json_t *calls_of(const Step *turn)
{
    json_t *calls = json_array();
    json_each (event, turn ? turn->events : NULL) {
        json_each (call, json_text_is(event, "type", "reply") ? json_object_get(event, "calls") : NULL) {
            g_autofree char *detail = text_clip(json_text_or_empty(call, "arguments"), DETAIL_TOKENS);
            json_array_append_new(
                calls, json_pack("{ss ss}", "tool", json_text_or_empty(call, "name"), "arguments", detail));
        }
    }
    return calls;
}

static json_t *copy_of_list(const json_t *object, const char *key)
{
    return json_deep_copy(json_object_get(object, key)) ?: json_array();
}

static json_t *show_said(G_GNUC_UNUSED const Task *task, const json_t *event)
{
    return json_pack("{ss ss so}", "kind", "said", "text", json_text_or_empty(event, "text"), "files",
                     copy_of_list(event, "attached"));
}

static json_t *show_note(G_GNUC_UNUSED const Task *task, const json_t *event)
{
    return json_pack("{ss ss s[]}", "kind", "note", "text", json_text_or_empty(event, "text"), "files");
}

static json_t *show_reply(const Task *task, const json_t *event)
{
    const json_t *report = json_object_get(event, "report");
    return json_pack("{ss ss so ss* so}", "kind", "reply", "text", json_text_or_empty(report, "result"),
                     "files", copy_of_list(report, "files"), "failed", json_text(report, "failed"), "calls",
                     calls_of(task_step(task, json_text(event, "step"))));
}

static json_t *show_report(const Task *task, const json_t *event)
{
    const json_t *run = json_object_get(handoff_runs(task), json_text_or_empty(event, "run"));
    const char *said = json_text_is(event, "status", STATUS_DONE) ? "result" : "reason";
    return json_pack("{ss ss so ss ss ss ss so}", "kind", "report", "text", json_text_or_empty(event, said),
                     "files", copy_of_list(event, "files"), "run", json_text_or_empty(event, "run"), "worker",
                     json_text_or_empty(event, "worker"), "work", json_text_or_empty(run, "work"), "status",
                     json_text_or_empty(event, "status"), "notes", copy_of_list(event, "notes"));
}

static json_t *entry_view(const Task *task, const json_t *event)
{
    static const struct {
        const char *type;
        json_t *(*show)(const Task *task, const json_t *event);
    } kinds[] = {{"said", show_said}, {"ended", show_reply}, {"reported", show_report}, {"noted", show_note}};
    gsize kind = 0;
    while (kind + 1 < G_N_ELEMENTS(kinds) && !json_text_is(event, "type", kinds[kind].type))
        kind++;
    json_t *entry = kinds[kind].show(task, event);
    json_object_set_new(entry, "seq", json_integer(json_int(event, "seq")));
    json_set_text(entry, "time", json_text(event, "time"));
    return entry;
}

static void add_entries(json_t *view, const Task *task, gint64 before)
{
    const json_t *all = conversation_of(task)->entries;
    gsize end = json_array_size(all);
    while (before && end && json_int(json_array_get(all, end - 1), "seq") >= before)
        end--;
    json_t *entries = json_array();
    for (gsize i = end - MIN(end, PAGE_ENTRIES); i < end; i++)
        json_array_append_new(entries, entry_view(task, json_array_get(all, i)));
    json_object_update_new(view, json_pack("{so sb}", "entries", entries, "has_earlier", end > PAGE_ENTRIES));
}

static json_t *own_view(Ledger *ledger, gint64 before)
{
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    const Conversation *conversation = conversation_of(task);
    const Step *turn = conversation_turn(task);
    g_autofree char *title = thread_title(task);
    gboolean is_replying = ledger->running && (turn || json_array_size(conversation->waiting));
    json_t *view = json_pack(
        "{ss ss sb ss sb so sb}", "thread", task->name, "role", json_text_or_empty(task->opened, "role"),
        "private", json_flag(task->opened, "private"), "title", title, "archived",
        json_flag(conversation->filing, "archived"), "calls", calls_of(turn), "replying", is_replying);
    json_set_text(view, "words", turn ? conversation->words->str : "");
    if (!ledger->running && !json_flag(task->paused, "interrupted"))
        json_set_text(view, "problem", json_text(task->paused, "reason"));
    add_entries(view, task, before);
    return view;
}

json_t *thread_view(Board *board, const char *name, gint64 before, GError **error)
{
    g_autoptr(json_t) named = json_pack("{ss}", "task", name);
    g_autoptr(Ledger) ledger = conversation_ledger(board, named, error);
    if (!ledger)
        return NULL;
    g_autoptr(json_t) standing = conversation_standing(ledger);
    json_t *view = own_view(ledger, before);
    json_each (run, json_object_get(standing, "runs"))
        json_object_del(run, "post");
    json_object_set(view, "runs", json_object_get(standing, "runs"));
    json_object_set(view, "approvals", json_object_get(standing, "approvals"));
    return view;
}
