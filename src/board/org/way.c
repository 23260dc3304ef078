/* The project as a way to work, and as commands show it. */
#include "board/org/steps.h"

#include "base/error.h"
#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/org/conflicts.h"
#include "board/org/round.h"
#include "board/org/work.h"
#include "board/task_view.h"

static const Role *member_role(Ledger *ledger, const Step *step, GError **error)
{
    if (!project_organise(ledger, error))
        return NULL;
    const Project *project = project_of(ledger->task);
    /* The round of a member who has left needs a role only to be ended. */
    if (step_is(step, KIND_ROUND) && !project_is_agent(project, step_role(step)))
        return project_team(project)->lead->role;
    const Member *member = team_member(project_team(project), step_role(step), error);
    if (member && !member->role)
        fail(error, CADRE_ERROR_INPUT, _("%s is a human, and has no tools."), member->name);
    return member ? member->role : NULL;
}

static gboolean has_unjudged_delivery(const Project *project)
{
    json_each (message, project->messages)
        if (json_flag(message, "unjudged"))
            return TRUE;
    return FALSE;
}

static json_t *notes_of(const Task *task, const json_t *conflicts)
{
    const Project *project = project_of(task);
    Language language = project_language(task);
    json_t *notes = json_array();
    json_append_text(notes, json_text(project->checked, "result"));
    if (project->checked && has_unjudged_delivery(project))
        json_append_text(notes, phrase_lookup(language, "board.unreviewed"));
    json_array_extend(notes, (json_t *)conflicts);
    g_autoptr(json_t) rejected = work_rejected(task);
    g_autofree char *names = json_join(rejected, ", ");
    g_autofree char *overruled = phrase(language, "project.still_rejected", "files", names, NULL);
    if (project->checked && *names)
        json_append_text(notes, overruled);
    const char *path;
    json_t *hash;
    json_object_foreach (task->edited, path, hash) {
        g_autofree char *note = phrase(language, "project.crossed", "path", path, NULL);
        if (json_text(task->head, path) && !json_equal(hash, json_object_get(task->head, path)))
            json_append_text(notes, note);
    }
    return notes;
}

/* The user's own files in their folder are not what the project delivered. */
static json_t *files_of(const Task *task, const json_t *published)
{
    const Project *project = project_of(task);
    json_t *files = json_array();
    json_each (file, published) {
        const json_t *version = json_object_get(project->versions, json_string_value(file) + strlen(OUTBOX));
        if (!json_text(task->opened, "folder") || !json_object_get(version, "author") ||
            json_text(version, "step"))
            json_array_append(files, file);
    }
    return files;
}

static void view_project(const Task *task, json_t *view)
{
    const Project *project = project_of(task);
    g_autoptr(json_t) open = conflicts_open(task);
    json_t *conflicts = json_array();
    json_each (fact, open) {
        g_autofree char *text = conflict_text(task, fact);
        json_append_text(conflicts, text);
    }
    json_int_t unread = 0;
    json_each (message, project->messages)
        unread += !json_flag(message, "read");
    json_object_update_new(
        view, json_pack("{ss so so s{sI sI sI sb so so so?}}", "result",
                        project->declared ? json_string_value(project->declared) : "", "notes",
                        notes_of(task, conflicts), "files", files_of(task, json_object_get(view, "files")),
                        "project", "messages", (json_int_t)json_array_size(project->messages), "unread",
                        unread, "rounds", (json_int_t)project->rounds, "paused", project->is_held, "facts",
                        blackboard_values(blackboard_of(task)), "conflicts", conflicts, "limits",
                        json_deep_copy(json_object_get(project->organised, "limits"))));
    json_set_text(view, "folder", json_text(task->opened, "folder"));
    if ((project->is_held && !task->closed) || json_text_is(view, "status", STATUS_IDLE))
        json_set_text(view, "status", STATUS_PAUSED);
}

static const Kind kinds[] = {
    {KIND_ROUND, .run = step_round},
    {KIND_CHECK, .run = step_check},
    {KIND_RULES, .run = step_rules, .is_bare = TRUE},
    {KIND_CONDENSE, .run = step_condense, .is_bare = TRUE},
    {KIND_CALL, .run = step_call, .is_prompt = TRUE, .is_bare = TRUE},
    {0},
};

static const Offer requests[] = {{"send", request_send}, {"flag", request_flag},   {"rule", request_rule},
                                 {"hold", request_hold}, {"found", request_found}, {0}};

const Way project_way = {
    .name = "project",
    .kinds = kinds,
    .folds = project_folds,
    .requests = requests,
    .new_state = project_new,
    .free_state = project_free,
    .advance = project_advance,
    .key = "team",
    .open = project_open,
    .role = member_role,
    .guard = round_guard,
    .view = view_project,
};
