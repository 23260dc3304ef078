/* Turns a delegation's brief into the inbox and the first steps of its run. The inbox has no request.md, so
 * that nothing can take the run for a new task, with all a task's rights, before its opening arrives. */
#include "board/chat/conversation.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/budget.h"
#include "board/chat/surface.h"
#include "board/plan.h"
#include "journal/store.h"

enum {
    MOST_SOURCE_FILES = 2000
};

typedef struct {
    Job *job;
    const json_t *brief;
    const Role *worker;
    const char *run;
    const char *inbox;
    json_t *sources;  /* as the worker will know them */
    json_t *in_place; /* those of them that are files in its own granted folder, and so are not copied */
    json_t *write;    /* see board/chat/surface.h */
} Assignment;

static gboolean copy_folder(const char *from, const char *to, GError **error)
{
    g_autoptr(GPtrArray) files = files_list(from);
    if (files->len > MOST_SOURCE_FILES)
        return fail(error, CADRE_ERROR_INPUT, _("A source may hold at most %d files. Name a part of it."),
                    MOST_SOURCE_FILES);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *source = g_build_filename(from, files->pdata[i], NULL);
        g_autofree char *target = g_build_filename(to, files->pdata[i], NULL);
        if (!files_save_copy(source, target, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean copy_source(Assignment *assignment, const char *real, GError **error)
{
    g_autofree char *name = g_path_get_basename(real);
    g_autofree char *target =
        files_unused_name(assignment->inbox, g_str_equal(name, "request.md") ? "request-1.md" : name);
    json_array_append_new(assignment->sources, json_sprintf("inbox%s", target + strlen(assignment->inbox)));
    return g_file_test(real, G_FILE_TEST_IS_DIR) ? copy_folder(real, target, error)
                                                 : files_save_copy(real, target, error);
}

/* Whatever cannot be a path, such as an address or "the tool's manual", is passed on as words. */
static gboolean add_source(Assignment *assignment, const char *source, GError **error)
{
    g_autoptr(GError) unknown = NULL;
    g_autofree char *real = mounts_resolve(assignment->job->mounts, source, ACCESS_READ, &unknown);
    if (!real) {
        json_append_text(assignment->sources, source);
        return g_regex_match_simple("://|^[^/]*\\s[^/.]*\\.?$", source, 0, 0) ||
               fail(error, CADRE_ERROR_INPUT, "%s", unknown->message);
    }
    g_autofree char *shared = surface_folder_name(assignment->worker, real);
    json_append_text(assignment->sources, shared);
    if (shared && !g_file_test(real, G_FILE_TEST_IS_DIR))
        json_append_text(assignment->in_place, shared);
    return shared || copy_source(assignment, real, error);
}

static void add_part(GString *text, Language language, const char *name, const char *part)
{
    if (!text_is_blank(part))
        phrase_append(g_string_append(text, "\n"), language, name, "text", part, NULL);
}

static char *brief_text(const Assignment *assignment)
{
    Language language = assignment->job->desk.language;
    GString *text = g_string_new(json_text(assignment->brief, "task"));
    /* A plan would make a step of each further line. */
    g_autofree char *sources =
        json_flag(assignment->brief, "planned") ? NULL : json_join(assignment->sources, ", ");
    g_autofree char *write =
        assignment->write ? surface_words(assignment->write, assignment->worker, language) : NULL;
    add_part(text, language, "chat.brief_context", json_text(assignment->brief, "context"));
    add_part(text, language, "chat.brief_sources", sources);
    add_part(text, language, "chat.brief_constraints", json_text(assignment->brief, "constraints"));
    add_part(text, language, "chat.brief_write", write);
    add_part(text, language, "chat.brief_output", json_text(assignment->brief, "output"));
    return g_string_free(text, FALSE);
}

/* Spread evenly over the runs' numbers, so that a share of a half is every second one. */
static gboolean is_reviewed(const Assignment *assignment)
{
    const json_t *settings = json_object_get(assignment->job->desk.config->settings, "delegation");
    double share = json_number_value(json_object_get(settings, "review_share"));
    double number = g_ascii_strtod(assignment->run + strlen(RUN_PREFIX "-"), NULL);
    gboolean is_drawn = (gint64)(number * share) != (gint64)((number - 1) * share);
    return !g_str_equal(assignment->worker->name, "reviewer") &&
           (is_drawn || json_flag(assignment->brief, "outward"));
}

/* With a folder, a name in the brief may mean a file there, and a strong model can tell. A small one needs to
 * be told what to write, so for it a name that no source has is a new file in the outbox. */
static gboolean is_owed(const Assignment *assignment, const char *output)
{
    json_each (source, assignment->in_place)
        if (g_str_equal(strrchr(json_string_value(source), '/'), strrchr(output, '/')))
            return FALSE;
    return (!assignment->worker->folder || assignment->job->traits.small) &&
           surface_covers(assignment->write, output);
}

static json_t *work_step(const Assignment *assignment, const json_t *opened)
{
    g_autofree char *asked =
        g_strjoin("\n", json_text(assignment->brief, "task"), json_text(assignment->brief, "output"), NULL);
    json_t *step = opening_lone_step(assignment->worker->name, asked, json_object_get(opened, "material"));
    json_set_text(step, "brief", json_text(opened, "request"));
    json_t *outputs = json_object_get(step, "outputs");
    for (gsize i = json_array_size(outputs); i > 0; i--)
        if (!is_owed(assignment, json_string_value(json_array_get(outputs, i - 1))))
            json_array_remove(outputs, i - 1);
    return step;
}

static json_t *first_steps(const Assignment *assignment, const json_t *opened)
{
    if (json_flag(assignment->brief, "planned"))
        return json_pack("[{ss ss ss ss s[]}]", "id", KIND_PLAN, "kind", KIND_PLAN, "role",
                         assignment->worker->name, "brief", json_text(opened, "request"), "after");
    json_t *steps = json_pack("[o]", work_step(assignment, opened));
    if (is_reviewed(assignment))
        json_array_append_new(steps, json_pack("{ss ss ss s[s]}", "id", KIND_REVIEW, "kind", KIND_REVIEW,
                                               "role", "reviewer", "after", KIND_WORK));
    g_autoptr(json_t) last = json_pack("[s]", is_reviewed(assignment) ? KIND_REVIEW : KIND_WORK);
    json_array_append_new(steps, plan_delivery(last, assignment->job->desk.config));
    return steps;
}

static json_t *list_material(const char *inbox, GError **error)
{
    g_autoptr(json_t) manifest = manifest_of(inbox, error);
    json_t *material = manifest ? json_object() : NULL;
    const char *name;
    json_t *hash;
    json_object_foreach (manifest, name, hash) {
        g_autofree char *path = g_strconcat("inbox/", name, NULL);
        json_object_set(material, path, hash);
    }
    return material;
}

static json_t *all_inputs(const Assignment *assignment, json_t *material)
{
    json_t *inputs = json_copy(assignment->in_place);
    const char *path;
    json_t *hash;
    json_object_foreach (material, path, hash)
        json_append_text(inputs, path);
    return inputs;
}

/* What holds for the parent holds for all that is below it. */
static void inherit(json_t *opened, const Assignment *assignment)
{
    const Job *job = assignment->job;
    const char *parent = job->ledger->task->name;
    json_t *surfaces = json_array();
    json_array_extend(surfaces, json_object_get(job->opened, "surfaces"));
    json_array_append(surfaces, assignment->write);
    gboolean is_talk = step_is(job->step, KIND_REPLY);
    const char *root = json_text(job->opened, "root");
    json_object_update_new(opened, json_pack("{ss ss* ss sb so sO* ss}", "parent", parent, "thread",
                                             is_talk ? parent : json_text(job->opened, "thread"), "root",
                                             root      ? root
                                             : is_talk ? assignment->run
                                                       : parent,
                                             "private", job->desk.is_private, "surfaces", surfaces, "reading",
                                             json_object_get(job->opened, "reading"), "parent_model",
                                             job->role->model));
    json_object_set(opened, "account", json_object_get(job->opened, "account"));
    if (!json_text(assignment->brief, "model"))
        json_object_set(opened, "model", json_object_get(job->opened, "model"));
    /* A conversation has no end, so each run that it starts is a task of its own. */
    if (!is_talk)
        budget_share(job, opened);
}

static json_t *opened_event(const Assignment *assignment, const char *text, json_t *material)
{
    const json_t *brief = assignment->brief;
    const char *worker = assignment->worker->name;
    json_t *opened = json_pack(
        "{ss ss ss ss ss* ss ss* so sO* sI sO* sb}", "type", "opened", "way", worker_way.name, "request",
        text, "language", language_code(assignment->job->desk.language), "role",
        json_flag(brief, "planned") ? NULL : worker, "worker", worker, "worker_model",
        json_text(brief, "model"), "material", material, "write", assignment->write, "max_failures",
        (json_int_t)(json_int(brief, "max_failures")
                         ? json_int(brief, "max_failures")
                         : json_int(json_object_get(assignment->job->desk.config->settings, "delegation"),
                                    "max_failures")),
        "max_calls", json_object_get(brief, "max_calls"), "fresh", TRUE);
    inherit(opened, assignment);
    json_t *steps = first_steps(assignment, opened);
    if (json_array_size(assignment->in_place))
        json_object_set_new(json_array_get(steps, 0), "inputs", all_inputs(assignment, material));
    json_object_set_new(opened, "steps", steps);
    return opened;
}

json_t *assignment_new(Job *job, const json_t *brief, const Role *worker, const char *run, GError **error)
{
    const char *model = json_text(brief, "model");
    if (model && !rights_allow_model(job->ledger->board, model, job->desk.is_private)) {
        fail(error, CADRE_ERROR_INPUT, _("This task may not use the model “%s”. Leave the model out."),
             model);
        return NULL;
    }
    g_autofree char *inbox = g_build_filename(job->desk.config->workspace, "tasks", run, "inbox", NULL);
    g_autoptr(json_t) sources = json_array();
    g_autoptr(json_t) in_place = json_array();
    g_autoptr(json_t) write = surface_new(job, json_object_get(brief, "write"));
    Assignment assignment = {job, brief, worker, run, inbox, sources, in_place, write};
    json_each (source, json_object_get(brief, "sources"))
        if (!add_source(&assignment, json_string_value(source), error))
            return NULL;
    g_autofree char *text = brief_text(&assignment);
    json_t *material = list_material(inbox, error);
    return material ? opened_event(&assignment, text, material) : NULL;
}
