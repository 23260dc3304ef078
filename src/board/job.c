#include "board/job.h"

#include "base/disk.h"
#include "base/error.h"
#include "base/files.h"
#include "board/board_private.h"
#include "board/briefing.h"
#include "board/budget.h"
#include "board/granted.h"
#include "board/remote/dispatch.h"
#include "board/task_view.h"
#include "board/way.h"
#include "config/policy.h"
#include "documents/tables.h"
#include "journal/store.h"
#include "tools/report.h"

static void job_clear(Job *job)
{
    g_free(job->folder);
    g_free(job->cache);
    g_free(job->place);
    g_clear_pointer(&job->mounts, g_ptr_array_unref);
    g_clear_pointer(&job->earlier, g_ptr_array_unref);
    json_decref(job->opened);
    json_decref(job->reading);
    json_decref(job->inputs);
    json_decref(job->reports);
    json_decref(job->coverage);
    json_decref(job->dictation);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

static char *step_path(const Job *job, const char *name)
{
    return g_build_filename(job->ledger->task->folder, "logs", "steps", job->step->id, name, NULL);
}

static void show_written(json_t *view, const Step *step, const json_t *head)
{
    const char *path;
    json_t *before;
    json_object_foreach (step->written, path, before)
        manifest_set(view, path, json_text(head, path));
}

/* A step sees the user's files, its own and its predecessors', but nothing that merely ran beside it. */
static json_t *starting_view(const Task *task, const Step *step, const GPtrArray *ancestors)
{
    json_t *view = json_copy(task->head);
    if (!task->way->is_plan)
        return view;
    for (guint i = 0; i < task->steps->len && !step_is(step, KIND_TOOL); i++)
        if (!step_is(task->steps->pdata[i], KIND_TOOL))
            show_written(view, task->steps->pdata[i], task->edited);
    for (guint i = 0; i < ancestors->len; i++)
        show_written(view, ancestors->pdata[i], task->head);
    show_written(view, step, task->head);
    return view;
}

/* Parts report only up their tree, which is what keeps each merge within the window. */
static gboolean reports_to(const Task *task, const Step *ancestor, const Step *step)
{
    if (!task->way->is_plan && !task_whole(task, ancestor))
        return step_report(ancestor) != NULL;
    if (task_whole(task, ancestor))
        return json_has_text(json_object_get(step->spec, "after"), ancestor->id) ||
               (step->parts->len && step->parts->pdata[step->parts->len - 1] == ancestor);
    return step_is(ancestor, KIND_WORK) && !json_text_is(step->spec, "form", "merge");
}

/* A task with no fixed end may have a very long past, so there a step looks only one step back. */
static GPtrArray *predecessors(const Task *task, const Step *step)
{
    if (task->way->is_plan)
        return task_ancestors(task, step);
    GPtrArray *before = g_ptr_array_new();
    json_each (id, json_object_get(step->spec, "after"))
        g_ptr_array_add(before, task_step(task, json_string_value(id)));
    g_ptr_array_extend(before, step->parts, NULL, NULL);
    return before;
}

static gboolean begin(Job *job, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const Task *task = job->ledger->task;
    job->opened = json_incref(task->opened);
    g_autoptr(GPtrArray) ancestors = predecessors(task, job->step);
    for (guint i = 0; i < ancestors->len; i++) {
        if (reports_to(task, ancestors->pdata[i], job->step)) {
            g_ptr_array_add(job->earlier, ancestors->pdata[i]);
            json_array_append_new(job->reports, json_deep_copy(step_report(ancestors->pdata[i])));
        }
    }
    g_autoptr(json_t) woken = json_pack("{ss}", "type", "woken");
    if (job->step->state != STEP_PENDING)
        return job->step->state != STEP_SLEEPING || job->port.record(&job->port, woken, error);
    return ledger_record(job->ledger,
                         json_pack("{ss ss si ss* ss? so}", "type", "started", "step", job->step->id,
                                   "attempt", job->step->attempt + 1, "role", step_role(job->step), "kind",
                                   json_text(job->step->spec, "kind"), "view",
                                   starting_view(task, job->step, ancestors)),
                         error);
}

static void mount_folders(Job *job)
{
    g_autofree char *inbox = task_path(job->ledger->task, "inbox");
    mounts_add(job->mounts, "inbox", inbox, FALSE);
    mounts_add(job->mounts, "outbox", job->folder, TRUE);
    json_each (name, json_object_get(job->opened, "after")) {
        g_autofree char *mount = g_strconcat("from/", json_string_value(name), NULL);
        g_autofree char *outbox =
            g_build_filename(job->desk.config->workspace, "tasks", json_string_value(name), "outbox", NULL);
        mounts_add(job->mounts, mount, outbox, FALSE);
    }
}

/* Hidden files and Office's lock files come along with people's folders, and are not material. */
static gboolean is_material(const char *path)
{
    return !g_str_equal(path, TASK_REQUEST) && !strstr(path, "/.") && !strstr(path, "/~$");
}

static void list_inputs(Job *job)
{
    json_array_extend(job->inputs, json_object_get(job->step->spec, "inputs"));
    if (json_array_size(job->inputs) || json_text(job->step->spec, "part_of"))
        return;
    g_autoptr(GPtrArray) paths = mounts_list(job->mounts);
    for (guint i = 0; i < paths->len; i++)
        if (is_material(paths->pdata[i]))
            json_append_text(job->inputs, paths->pdata[i]);
}

const json_t *job_event(Job *job, const char *type)
{
    LEDGER_LOCKED(job->ledger);
    json_each (event, job->step->events)
        if (json_text_is(event, "type", type))
            return event;
    return NULL;
}

gboolean job_has_asked(Job *job)
{
    return job_event(job, "asked") != NULL;
}

/* A person was sent to look at these files, and may have corrected them. */
static gboolean is_on_show(Job *job)
{
    return step_is(job->step, KIND_DELIVER) && job_has_asked(job) &&
           g_file_test(job->folder, G_FILE_TEST_IS_DIR);
}

/* request.md may have been marked since the task was opened, or since it started this run, and a tool can be
 * called by hand before either. */
static gboolean is_marked_private(const Job *job)
{
    const char *root = json_text(job->opened, "root");
    gboolean has_request = root || !json_text(job->opened, "way");
    return has_request && opening_says_private(job->ledger->board, root ? root : job->ledger->task->name);
}

static gboolean set_up_desk(Job *job, GError **error)
{
    const Config *config = job->desk.config;
    job->folder = step_path(job, "outbox");
    job->cache = g_build_filename(config->workspace, ".cadre", "tables", NULL);
    job->reading = json_deep_copy(config->reading);
    json_object_update(job->reading, json_object_get(job->opened, "reading"));
    job->place = g_strjoin("/", journal_id(job->ledger->journal), job->step->id, NULL);
    job->desk.place = job->place;
    job->desk.task = job->ledger->task->name;
    job->desk.role = job->role;
    job->desk.models = job->models;
    job->desk.is_private = json_flag(job->opened, "private") || is_marked_private(job);
    job->desk.mounts = job->mounts;
    job->desk.reading = (Reading){job->reading, job->cache};
    job->desk.language = language_from_code(json_text(job->opened, "language"));
    job->desk.page_tokens = (gsize)config->engine.context_length / 4;
    return job->is_bare || job_lay_out(job, error);
}

static gboolean find_role(Job *job, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const Way *way = job->ledger->task->way;
    const char *name = step_role(job->step);
    if (name)
        job->role =
            way->role ? way->role(job->ledger, job->step, error) : config_role(job->desk.config, name, error);
    return !name || job->role;
}

gboolean job_lay_out(Job *job, GError **error)
{
    job->is_bare = FALSE;
    if (!is_on_show(job) && !store_checkout(job->ledger->store, job->step->view, job->folder, error))
        return FALSE;
    if (!job->role || !role_is_confined(job->role))
        mount_folders(job);
    if (!granted_mount(job, error))
        return FALSE;
    list_inputs(job);
    return briefing_mount(job, error);
}

static void prepare(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    ways_each (way, job->ledger->task)
        if (way->prepare)
            way->prepare(job);
}

gboolean job_run(const Config *config, Models *models, Ledger *ledger, Step *step, GCancellable *cancel,
                 GError **error)
{
    const Kind *kind = ledger->task->way ? kind_named(json_text(step->spec, "kind")) : NULL;
    if (!kind)
        return fail(error, CADRE_ERROR_INPUT, _("Step %s is of a kind that this Cadre does not know."),
                    step->id);
    g_auto(Job) job = {
        .models = models,
        .ledger = ledger,
        .step = step,
        .is_bare = kind->is_bare,
        .desk = {.config = config, .cancel = cancel},
        .mounts = mounts_new(),
        .earlier = g_ptr_array_new(),
        .inputs = json_array(),
        .reports = json_array(),
    };
    disk_forget();
    job_connect_port(&job);
    if (!find_role(&job, error) || !begin(&job, error) || !set_up_desk(&job, error))
        return FALSE;
    prepare(&job);
    return kind->run(&job, error);
}

gboolean job_has_tables(const Job *job)
{
    g_autoptr(Tables) tables = tables_new(&job->desk.reading);
    json_each (input, job->inputs) {
        const char *path = json_string_value(input);
        g_autofree char *real =
            tables_can_read(path) ? mounts_resolve(job->mounts, path, ACCESS_READ, NULL) : NULL;
        if (real && (!tables_add(tables, real, path, NULL) || tables_list(tables)->len))
            return TRUE;
    }
    return FALSE;
}

Route job_route(const Job *job, const Role *role)
{
    const char *model = json_text(job->step->spec, "model");
    model = model && role == job->role ? model : json_text(job->opened, "model");
    gboolean is_private = job->desk.is_private || json_flag(role->settings, "private");
    return (Route){model ? model : role->model, is_private, job->desk.cancel, role, budget_meter(job)};
}

gboolean job_meet_model(Job *job, GError **error)
{
    Route route = job_route(job, job->role);
    if (!dispatch_traits(job, &route, &job->traits, error))
        return FALSE;
    job->desk.sees = job->traits.vision;
    job->desk.page_tokens = MIN(job->traits.window / (job->traits.small ? 8 : 4), 16000);
    return TRUE;
}

FormJob job_brief(const Job *job)
{
    const json_t *spec = job->step->spec;
    return (FormJob){
        .desk = &job->desk,
        .instruction = json_text_or_empty(spec, "brief"),
        .inputs = job->inputs,
        .outputs = json_object_get(spec, "outputs"),
        .limits = json_object_get(spec, "limits"),
        .earlier = job->reports,
        .material = job->coverage ? job->coverage : json_object_get(spec, "material"),
        .feedback = json_text(job->step->again, "feedback"),
        .small = job->traits.small,
        .attempt = job->step->attempt,
    };
}

static Turn turn_of(Job *job, const json_t *messages, const GPtrArray *tools)
{
    return (Turn){
        {&job->port, &job->desk, tools},  job->models, job_route(job, job->role), job->traits, messages,
        .max_steps = job->role->max_steps};
}

gboolean job_fill_form(Job *job, const Sheet *sheet, json_t **report, GError **error)
{
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_ptr_array_add(tools, (gpointer)&sheet->tool);
    Turn turn = turn_of(job, sheet->messages, tools);
    turn.sheet = sheet;
    turn.dictation = sheet->dictation;
    turn.temperature = sheet->dictation && job->step->attempt > 1 ? 0.6 : 0;
    return dispatch_turn(job, &turn, report, error);
}

gboolean job_open_loop(Job *job, const json_t *messages, const GPtrArray *tools, json_t **report,
                       GError **error)
{
    g_autoptr(json_t) briefed = json_deep_copy(messages);
    briefing_add(job, briefed);
    g_autoptr(GPtrArray) useful = briefing_tools(job, tools);
    Turn turn = turn_of(job, briefed, useful);
    turn.dictation = job->dictation;
    turn.outputs = json_object_get(job->step->spec, "outputs");
    turn.brief = step_is(job->step, KIND_WORK) ? json_text(job->step->spec, "brief") : NULL;
    turn.talk = job->talk;
    turn.most_failures = job->most_failures;
    /* A later attempt is there to do something different. */
    turn.temperature = job->step->attempt > 1 ? 0.6 : 0.2;
    return dispatch_turn(job, &turn, report, error);
}

json_t *report_new(const char *status, const char *text)
{
    json_t *report = json_pack("{ss ss}", "status", status, "result", "");
    json_set_text(report, g_str_equal(status, REPORT_DONE) ? "result" : "failed", text);
    return report;
}

static gboolean end_with(Job *job, const json_t *report, json_t *event, GError **error)
{
    g_autoptr(json_t) owned = event;
    json_object_set_new(event, "report", json_deep_copy(report));
    if (job->is_bare)
        return job->port.record(&job->port, owned, error);
    g_autofree char *page = report_markdown(job->step, report, job->desk.language);
    g_autofree char *path = step_path(job, "report.md");
    return files_write(path, page, -1, error) && job->port.record(&job->port, owned, error);
}

gboolean job_end(Job *job, const json_t *report, GError **error)
{
    return end_with(job, report, json_pack("{ss}", "type", "ended"), error);
}

gboolean job_send_back(Job *job, const json_t *report, json_t *send_back, gboolean counts, GError **error)
{
    gboolean capped = counts && job->step->rounds >= job->desk.config->review_rounds;
    /* What a capped round would have sent back is kept for `cadre retry`. */
    json_t *event = json_pack("{ss sb so}", "type", "ended", "counts", counts,
                              capped ? "on_retry" : "send_back", send_back);
    return end_with(job, report, event, error);
}

gboolean job_again(Job *job, const json_t *report, json_t *again, gboolean counts, GError **error)
{
    return job_send_back(job, report, json_pack("{so}", job->step->id, again), counts, error);
}
