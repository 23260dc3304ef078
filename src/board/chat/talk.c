/* The requests by which a person opens a conversation and speaks in it. */
#include "board/chat/conversation.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/outbox.h"
#include "board/post.h"
#include "board/workspace.h"

enum {
    MOST_MESSAGE_BYTES = 1 << 20
};

const char *conversation_usual_role(const Config *config)
{
    const char *role = json_text(json_object_get(config->settings, "chat"), "role");
    return role ? role : LEAD;
}

static char *name_prefix(const char *role, gboolean is_private)
{
    return g_strconcat(role, is_private ? "-private" : "-chat", NULL);
}

char *conversation_latest(const Config *config, const char *role, gboolean is_private)
{
    g_autoptr(Role) known =
        rights_role(config, role ? role : conversation_usual_role(config), NULL, NULL, NULL);
    g_autofree char *prefix = known ? name_prefix(known->name, is_private) : NULL;
    gint64 number = prefix ? workspace_last_number(config->workspace, prefix) : 0;
    return number ? g_strdup_printf("%s-%03" G_GINT64_FORMAT, prefix, number) : NULL;
}

Ledger *conversation_ledger(Board *board, const json_t *request, GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    if (ledger->task->way == &conversation_way)
        return ledger_hold(ledger);
    fail(error, CADRE_ERROR_INPUT, _("%s is not a conversation. Begin one with `cadre chat --new`."),
         ledger->task->name);
    return NULL;
}

/* A name of another kind keeps `cadre chat` from resuming what is not the owner's own talk. */
static const char *label_of(const json_t *request)
{
    return json_text(request, "label") ?: json_text(request, "account") ? "guest" : NULL;
}

/* Returns the conversation's name. Opening one that is open already changes nothing. */
static char *find_or_open(Board *board, const json_t *request, GError **error)
{
    const char *given = json_text(request, "role");
    g_autoptr(Role) role =
        rights_role(board->config, given ? given : conversation_usual_role(board->config), NULL, NULL, error);
    if (!role)
        return NULL;
    gboolean is_private = json_flag(request, "private") || json_flag(role->settings, "private");
    const char *label = label_of(request);
    g_autofree char *prefix =
        label ? g_strconcat(role->name, "-", label, NULL) : name_prefix(role->name, is_private);
    gboolean is_new = json_flag(request, "new") || label || json_object_get(request, "past");
    g_autofree char *name = is_new ? NULL : conversation_latest(board->config, role->name, is_private);
    if (!name && !(name = board_claim_name(board, prefix, error)))
        return NULL;
    g_autoptr(json_t) opened =
        json_pack("{ss ss ss sb ss}", "type", "opened", "way", conversation_way.name, "role", role->name,
                  "private", is_private, "parent_model", role->model);
    for (const char *const *key = (const char *[]){"account", "label", "past", NULL}; *key; key++)
        json_object_set(opened, *key, json_object_get(request, *key));
    return post_receive(board, name, "opened", opened, NULL, error) ? g_steal_pointer(&name) : NULL;
}

json_t *request_converse(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                         GError **error)
{
    g_autofree char *name = json_text(request, "task") ? g_strdup(json_text(request, "task"))
                                                       : find_or_open(board, request, error);
    g_autoptr(json_t) named = json_pack("{ss*}", "task", name);
    g_autoptr(Ledger) ledger = name ? conversation_ledger(board, named, error) : NULL;
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    if (json_flag(request, "private") && !json_flag(task->opened, "private")) {
        fail(error, CADRE_ERROR_INPUT, _("%s is not private. Leave out --task to have one that is."),
             task->name);
        return NULL;
    }
    const Role *role = config_role(board->config, json_text_or_empty(task->opened, "role"), NULL);
    if (role && json_flag(role->settings, "private") && !json_flag(task->opened, "private")) {
        fail(error, CADRE_ERROR_INPUT,
             _("%s began before the %s was made private. Go on with `cadre chat --role %s`."), task->name,
             role->name, role->name);
        return NULL;
    }
    if (task->closed && !ledger_record(ledger, json_pack("{ss}", "type", "retried"), error))
        return NULL;
    return json_pack("{ss sb ss? sb}", "task", task->name, "private", json_flag(task->opened, "private"),
                     "role", json_text(task->opened, "role"), "is_served",
                     g_atomic_int_get(&board->is_served));
}

static gboolean has_same_content(const char *a, const char *b)
{
    g_autofree char *first = hash_file(a, NULL);
    g_autofree char *second = first ? hash_file(b, NULL) : NULL;
    return second && g_str_equal(first, second);
}

/* The inbox never changes, so another version of a file gets another name. */
static gboolean attach(const Task *task, const char *path, json_t *attached, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, CADRE_ERROR_INPUT, _("There is no file %s."), path);
    g_autofree char *inbox = task_path(task, "inbox");
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *namesake = g_build_filename(inbox, name, NULL);
    gboolean is_there = has_same_content(namesake, path);
    g_autofree char *target = is_there ? g_strdup(namesake) : files_unused_name(inbox, name);
    json_array_append_new(attached, json_sprintf("inbox%s", target + strlen(inbox)));
    return is_there || files_save_copy(path, target, error);
}

static gboolean check_message(const char *text, GError **error)
{
    if (text_is_blank(text))
        return fail(error, CADRE_ERROR_INPUT, _("The message is empty."));
    return strlen(text) <= MOST_MESSAGE_BYTES ||
           fail(error, CADRE_ERROR_INPUT, _("A message may be 1 MiB at most. Attach the text as a file."));
}

json_t *request_say(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                    GError **error)
{
    const char *id = json_text_or_empty(request, "id");
    g_autoptr(Ledger) ledger = conversation_ledger(board, request, error);
    if (!ledger || !check_message(json_text(request, "text"), error) || !outbox_take_in(ledger, error))
        return NULL;
    g_autoptr(json_t) said =
        json_pack("{ss ss s[]}", "type", "said", "text", json_text(request, "text"), "attached");
    json_each (path, json_object_get(request, "files"))
        if (!attach(ledger->task, json_string_value(path), json_object_get(said, "attached"), error))
            return NULL;
    if (!post_receive(board, ledger->task->name, id, said, NULL, error))
        return NULL;
    LEDGER_LOCKED(ledger);
    return json_pack("{sI}", "seq", (json_int_t)json_int(json_object_get(ledger->task->signals, id), "seq"));
}

/* Pausing interrupts the model. The run that follows finds the reply stopped, and ends it. */
json_t *request_stop(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = conversation_ledger(board, request, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    if (!conversation_turn(ledger->task))
        return json_object();
    if (!ledger_record(ledger, json_pack("{ss}", "type", "stopped"), error))
        return NULL;
    scheduler_pause(ledger);
    scheduler_wake(ledger);
    return json_object();
}

json_t *request_seen(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = conversation_ledger(board, request, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    json_int_t until = json_int(request, "seq");
    gboolean is_known = until <= conversation_of(ledger->task)->seen;
    return is_known || ledger_record(ledger, json_pack("{ss sI}", "type", "seen", "until", until), error)
               ? json_object()
               : NULL;
}

json_t *request_file(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = conversation_ledger(board, request, error);
    if (!ledger)
        return NULL;
    json_t *filed =
        json_pack("{ss s{sO* sO*}}", "type", "filed", "as", "title", json_object_get(request, "title"),
                  "archived", json_object_get(request, "archived"));
    return ledger_record(ledger, filed, error) && ledger_sync(ledger, error) ? json_object() : NULL;
}
