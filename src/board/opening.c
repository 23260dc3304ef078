/* Turns a task's inbox into its first steps. */
#include "board/board_private.h"

#include "base/error.h"
#include "base/hash.h"
#include "board/outbox.h"
#include "board/plan.h"
#include "config/request.h"
#include "journal/store.h"

json_t *opening_read_request(Board *board, const Ledger *ledger, GError **error)
{
    g_autofree char *path = task_path(ledger->task, TASK_REQUEST);
    g_autofree char *name = g_build_filename("tasks", ledger->task->name, TASK_REQUEST, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is missing. Write what you want done in that file."), name);
        return NULL;
    }
    g_autofree char *cache = g_build_filename(board->config->workspace, ".cadre", "tables", NULL);
    g_autofree char *text = document_text(&(Reading){board->config->reading, cache}, path, name, error);
    return text ? request_parse(text, name, error) : NULL;
}

static gboolean add_folder(json_t *material, const Board *board, const char *task, const char *name,
                           GError **error)
{
    g_autofree char *folder = g_build_filename(board->config->workspace, "tasks", task, name, NULL);
    return json_array_append_new(material, manifest_of(folder, error)) == 0;
}

static char *fingerprint(const Board *board, const Task *task, const json_t *request, GError **error)
{
    g_autoptr(json_t) material = json_array();
    if (!add_folder(material, board, task->name, "inbox", error))
        return NULL;
    json_each (name, json_object_get(request, "after"))
        if (!add_folder(material, board, json_string_value(name), "outbox", error))
            return NULL;
    g_autofree char *text = json_to_text(material);
    return hash_text(text);
}

static json_t *first_steps(const Config *config, const char *text, const char *role)
{
    if (!role)
        return json_pack("[{ss ss ss ss s[]}]", "id", KIND_PLAN, "kind", KIND_PLAN, "role",
                         config->default_role, "brief", text, "after");
    g_autoptr(json_t) after = json_pack("[s]", KIND_WORK);
    return json_pack("[{ss ss ss ss ss s[]} o]", "id", KIND_WORK, "kind", KIND_WORK, "role", role, "brief",
                     text, "answer", "answer.md", "after", plan_delivery(after, config));
}

static json_t *opened_event(const Config *config, const json_t *request, const char *role,
                            gboolean is_private)
{
    const char *text = json_text(request, "text");
    const json_t *confirm = json_object_get(request, "confirm");
    return json_pack("{ss ss ss ss* sb sb sO* sO* so}", "type", "opened", "request", text, "language",
                     language_code(text_language(text)), "role", role, "private", is_private, "confirm",
                     confirm ? json_is_true(confirm) : config->confirm_delivery, "after",
                     json_object_get(request, "after"), "reading", json_object_get(request, "reading"),
                     "steps", first_steps(config, text, role));
}

gboolean opening_refresh(Board *board, Ledger *ledger, const json_t *request, const char *role,
                         gboolean is_private, GError **error)
{
    LEDGER_LOCKED(ledger);
    const json_t *opened = ledger->task->opened;
    g_autofree char *material = fingerprint(board, ledger->task, request, error);
    if (!material || !outbox_take_in(ledger, error))
        return FALSE;
    if (json_text_is(opened, "material", material) && json_flag(opened, "private") == is_private &&
        (!role || json_text_is(opened, "role", role)))
        return TRUE;
    json_t *event = opened_event(board->config, request, role, is_private);
    json_set_text(event, "material", material);
    return ledger_record(ledger, event, error);
}
