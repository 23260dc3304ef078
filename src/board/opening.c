/* Turns a task's inbox into its first steps. */
#include "board/board_private.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/outbox.h"
#include "board/plan.h"
#include "config/request.h"
#include "journal/store.h"
#include "tools/forms/draft.h"
#include "tools/forms/requirements.h"

static json_t *read_request(const Board *board, const char *task, GError **error)
{
    g_autofree char *name = g_build_filename("tasks", task, TASK_REQUEST, NULL);
    g_autofree char *path = g_build_filename(board->config->workspace, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is missing. Write what you want done in that file."), name);
        return NULL;
    }
    g_autofree char *cache = g_build_filename(board->config->workspace, ".cadre", "tables", NULL);
    g_autofree char *text = document_text(&(Reading){board->config->reading, cache}, path, name, error);
    return text ? request_parse(text, name, error) : NULL;
}

gboolean opening_says_private(const Board *board, const char *task)
{
    g_autofree char *path = g_build_filename(board->config->workspace, "tasks", task, TASK_REQUEST, NULL);
    g_autoptr(json_t) request = read_request(board, task, NULL);
    return request ? json_flag(request, "private") : g_file_test(path, G_FILE_TEST_EXISTS);
}

json_t *opening_read_request(Board *board, const Ledger *ledger, GError **error)
{
    g_autoptr(json_t) request = read_request(board, ledger->task->name, error);
    const char *model = json_text(request, "model");
    return !model || models_check_name(board->config, model, error) ? g_steal_pointer(&request) : NULL;
}

static gboolean add_folder(json_t *material, const Board *board, const char *task, const char *name,
                           const char *mount, GError **error)
{
    g_autofree char *folder = g_build_filename(board->config->workspace, "tasks", task, name, NULL);
    g_autoptr(json_t) manifest = manifest_of(folder, error);
    const char *file;
    json_t *hash;
    json_object_foreach (manifest, file, hash) {
        g_autofree char *path = g_build_filename(mount, file, NULL);
        json_object_set(material, path, hash);
    }
    return manifest != NULL;
}

/* A manifest of all that the task is given, by mounted path. */
static json_t *list_material(const Board *board, const Task *task, const json_t *request, GError **error)
{
    g_autoptr(json_t) material = json_object();
    if (!add_folder(material, board, task->name, "inbox", "inbox", error))
        return NULL;
    json_each (name, json_object_get(request, "after")) {
        g_autofree char *mount = g_strconcat("from/", json_string_value(name), NULL);
        if (!add_folder(material, board, json_string_value(name), "outbox", mount, error))
            return NULL;
    }
    return g_steal_pointer(&material);
}

/* With no plan to declare them, a step's outputs are the files that its brief plainly tells it to write. */
void opening_name_outputs(json_t *step, const json_t *material)
{
    g_autoptr(json_t) inputs = json_array();
    const char *path;
    json_t *hash;
    json_object_foreach ((json_t *)material, path, hash)
        json_append_text(inputs, path);
    g_autoptr(json_t) requirements =
        requirements_read(&(FormJob){.instruction = json_text(step, "brief"), .inputs = inputs});
    g_autoptr(GRegex) writes = phrase_pattern("board.write_pattern");
    json_each (requirement, requirements) {
        if (json_object_size(json_object_get(requirement, "limits")))
            json_object_set(step, "limits", json_object_get(requirement, "limits"));
        json_each (file, json_object_get(requirement, "files"))
            if (g_regex_match(writes, json_text(requirement, "text"), 0, NULL) &&
                !strpbrk(json_string_value(file), "/\\"))
                draft_add_output(step, json_string_value(file));
    }
}

json_t *opening_lone_step(const char *role, const char *brief, const json_t *material)
{
    json_t *step = json_pack("{ss ss ss ss ss s[] s[]}", "id", KIND_WORK, "kind", KIND_WORK, "role", role,
                             "brief", brief, "answer", "answer.md", "after", "outputs");
    opening_name_outputs(step, material);
    return step;
}

static json_t *first_steps(const Config *config, const json_t *opened)
{
    const char *text = json_text(opened, "request");
    g_autofree char *changes =
        json_object_get(opened, "changes") ? json_join(json_object_get(opened, "changes"), "\n") : NULL;
    if (!json_text(opened, "role"))
        return json_pack("[{ss ss ss ss ss* s[]}]", "id", KIND_PLAN, "kind", KIND_PLAN, "role",
                         config->default_role, "brief", text, "changes", changes, "after");
    g_autofree char *brief = g_strjoin("\n", text, changes, NULL);
    g_autoptr(json_t) after = json_pack("[s]", KIND_WORK);
    return json_pack("[oo]",
                     opening_lone_step(json_text(opened, "role"), brief, json_object_get(opened, "material")),
                     plan_delivery(after, config));
}

/* What the user asked for after writing the request holds for as long as the request stands. */
static void carry_over(json_t *event, const Task *task)
{
    if (!json_text_is(task->opened, "request", json_text(event, "request")))
        return;
    json_t *changes = json_array();
    json_each (change, task->changes)
        json_array_append(changes, json_object_get(change, "text"));
    json_object_set_new(event, "changes", changes);
    if (json_array_size(changes) == 0)
        json_object_del(event, "changes");
    if (json_flag(task->opened, "thorough"))
        json_object_set_new(event, "thorough", json_true());
    if (task->is_stale && !json_text(event, "role"))
        json_set_text(event, "role", json_text(task->opened, "role"));
}

static json_t *opened_event(const Config *config, const Task *task, const json_t *request, const Opening *how,
                            json_t *material)
{
    const char *text = json_text(request, "text");
    const json_t *confirm = json_object_get(request, "confirm");
    json_t *event = json_pack("{ss ss ss ss* sb sb sb sb sO* sO* sO}", "type", "opened", "request", text,
                              "language", language_code(text_language(text)), "role", how->role, "private",
                              how->is_private, "fresh", how->is_fresh, "thorough", how->is_thorough,
                              "confirm", confirm ? json_is_true(confirm) : config->confirm_delivery, "after",
                              json_object_get(request, "after"), "reading",
                              json_object_get(request, "reading"), "material", material);
    json_object_set(event, "model", json_object_get(request, "model"));
    json_object_set(event, "budget", json_object_get(request, "budget"));
    carry_over(event, task);
    /* Another role, or the team, takes up the same task with what has been made so far. */
    if (!task->is_stale && !how->is_fresh && g_strcmp0(how->role, json_text(task->opened, "role")) &&
        json_equal(json_object_get(task->opened, "material"), material))
        json_object_set_new(event, "keeps_files", json_true());
    json_object_set_new(event, "steps", first_steps(config, event));
    return event;
}

/* An interrupted --fresh run is resumed by the same command, not begun again. */
static gboolean is_current(const Task *task, const Opening *how, const json_t *material)
{
    const json_t *opened = task->opened;
    return !task->is_stale && json_equal(json_object_get(opened, "material"), material) &&
           json_flag(opened, "private") == how->is_private &&
           (!how->role || json_text_is(opened, "role", how->role)) &&
           (!how->needs_plan || !json_text(opened, "role")) &&
           (!how->is_thorough || json_flag(opened, "thorough")) &&
           (!how->is_fresh || (json_flag(opened, "fresh") && !task->closed));
}

static json_t *stamp_inbox(const char *inbox)
{
    json_t *stamps = json_object();
    g_autoptr(GPtrArray) names = files_list(inbox);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(inbox, names->pdata[i], NULL);
        g_autofree char *mounted = g_strconcat("inbox/", names->pdata[i], NULL);
        g_autofree char *identity = files_identity(path);
        json_set_text(stamps, mounted, identity);
    }
    return stamps;
}

gboolean opening_refresh(Board *board, Ledger *ledger, const json_t *request, const Opening *how,
                         GError **error)
{
    LEDGER_LOCKED(ledger);
    /* A team would report on the whole of the material, with a part of it unseen. */
    g_autofree char *inbox = task_path(ledger->task, "inbox");
    if (!how->role && !files_refuse_links(inbox, error))
        return FALSE;
    json_decref(ledger->stamps);
    ledger->stamps = stamp_inbox(inbox);
    g_autoptr(json_t) material = list_material(board, ledger->task, request, error);
    if (!material || !outbox_take_in(ledger, error))
        return FALSE;
    return is_current(ledger->task, how, material) ||
           ledger_record(ledger, opened_event(board->config, ledger->task, request, how, material), error);
}
