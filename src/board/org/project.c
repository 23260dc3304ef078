#include "board/org/project.h"

#include "base/error.h"

gpointer project_new(void)
{
    Project project = {
        .messages = json_array(),
        .pending = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_tree_unref),
        .versions = json_object(),
        .results = json_object(),
        .reminders = json_object(),
        .rejected = json_object(),
        .said = json_object(),
        .seen = json_object(),
        .sent = json_object(),
        .teams = g_ptr_array_new_with_free_func((GDestroyNotify)team_free),
    };
    return g_memdup2(&project, sizeof project);
}

void project_free(gpointer data)
{
    Project *project = data;
    json_t *values[] = {project->organised, project->messages, project->versions, project->results,
                        project->declared,  project->checked,  project->stopped,  project->reminders,
                        project->rejected,  project->said,     project->seen,     project->sent};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_hash_table_unref(project->pending);
    g_ptr_array_unref(project->teams);
    g_free(project->rules);
    g_free(project->stamp);
    g_free(project);
}

gboolean project_require(const Task *task, GError **error)
{
    return task->way == &project_way ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s is not a project that has started. Start one with `cadre send --team NAME MESSAGE`."),
                task->name);
}

Project *project_of(const Task *task)
{
    return task_state(task, &project_way);
}

const Team *project_team(const Project *project)
{
    return project->teams->pdata[project->teams->len - 1];
}

json_t *project_message(const Project *project, gint64 id)
{
    return json_array_get(project->messages, (gsize)id - 1);
}

const char *project_lead(const Project *project)
{
    return json_text_or_empty(project->organised, "lead");
}

const char *project_person(const Project *project)
{
    return json_text_or_empty(project->organised, "person");
}

const char *project_name(const Project *project, const char *id)
{
    const char *name = json_text(json_object_get(project->organised, "names"), id);
    return name ? name : id;
}

Language project_language(const Task *task)
{
    return language_from_code(json_text(task->opened, "language"));
}

gboolean project_is_human(const Project *project, const char *id)
{
    return json_has_text(json_object_get(project->organised, "humans"), id);
}

gboolean project_is_agent(const Project *project, const char *id)
{
    const Member *member = team_member(project_team(project), id, NULL);
    return member && !member->human;
}

gint64 project_limit(const Project *project, const char *name)
{
    return json_int(json_object_get(project->organised, "limits"), name);
}

gboolean project_limit_is(const Project *project, const char *name, const char *value)
{
    return json_text_is(json_object_get(project->organised, "limits"), name, value);
}

const char *project_find(const Project *project, const char *name, GError **error)
{
    if (g_ascii_strcasecmp(name, PERSON) == 0)
        return project_person(project);
    const Member *member = team_member(project_team(project), name, error);
    return member ? member->id : NULL;
}
