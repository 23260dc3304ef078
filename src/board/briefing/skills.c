/* Which skills a step has, and which it is told of. */
#include "board/briefing/private.h"

#include "memory/search.h"
#include "memory/skills.h"

enum {
    WINDOW_SHARE = 12, /* the list takes at most this part of the window */
    LEAST_DESCRIPTION_TOKENS = 40,
};

gboolean briefing_mount(Job *job, GError **error)
{
    const Role *role = job->role;
    if (!role || role_has_tool(role, search_tool.name))
        search_mount_knowledge(job->mounts, job->desk.config);
    g_autoptr(json_t) skills = skills_find(job->desk.config, NULL);
    if (!json_array_size(skills))
        return TRUE;
    g_autoptr(json_t) switches = skill_switches(job->desk.config, error);
    json_each (skill, switches ? skills : NULL) {
        g_autofree char *name = g_strconcat(SKILLS_MOUNT, json_text(skill, "name"), NULL);
        if (skill_is_on(switches, json_text(skill, "name"), role))
            mounts_add_aside(job->mounts, name, json_text(skill, "folder"), FALSE);
    }
    return switches != NULL;
}

static json_t *mounted_skills(const Job *job)
{
    json_t *skills = json_array();
    g_autoptr(json_t) folders = desk_skills(&job->desk);
    const char *name;
    json_t *folder;
    json_object_foreach (folders, name, folder)
        json_array_append_new(skills, skill_load(json_string_value(folder), NULL));
    return skills;
}

static gboolean bears_on(const json_t *skill, const json_t *topic, const char *brief)
{
    g_autoptr(json_t) name = topic_of(json_text(skill, "name"));
    return (json_object_size(name) && topic_shared(name, brief) == json_object_size(name)) ||
           topic_bears(topic, json_text(skill, "description"), BEARS_LOOSELY);
}

/* Those that bear on the brief, and then any others. */
static json_t *nearest_first(const json_t *skills, const char *brief, gboolean wants_others)
{
    g_autoptr(json_t) topic = json_array_size(skills) ? topic_of(brief) : NULL;
    g_autoptr(json_t) others = json_array();
    json_t *ordered = json_array();
    json_each (skill, skills)
        json_array_append(bears_on(skill, topic, brief) ? ordered : others, skill);
    json_array_extend(ordered, wants_others ? others : NULL);
    return ordered;
}

static char *list_within(const json_t *skills, gsize each, gsize tokens)
{
    GString *list = g_string_new(NULL);
    json_each (skill, skills) {
        g_autofree char *description = text_clip(json_text(skill, "description"), each);
        if (text_tokens(list->str) + text_tokens(description) > tokens)
            break;
        g_string_append_printf(list, "%s- %s: %s", list->len ? "\n" : "", json_text(skill, "name"),
                               description);
    }
    return g_string_free(list, !list->len);
}

/* A list that fits is the same for every brief, and so stays cached. But a small model uses whatever it is
 * shown, so it hears only of what bears on its brief. */
char *briefing_skills(const Job *job, const char *brief)
{
    g_autoptr(json_t) skills = mounted_skills(job);
    gsize tokens = job->traits.window / WINDOW_SHARE;
    g_autofree char *whole = list_within(skills, G_MAXINT32, 2 * tokens + 1000);
    if (!whole || (!job->traits.small && text_tokens(whole) <= tokens))
        return g_steal_pointer(&whole);
    g_autoptr(json_t) ordered = nearest_first(skills, brief, !job->traits.small);
    gsize each = tokens * 3 / 4 / MAX(json_array_size(ordered), 1);
    return list_within(ordered, MAX(each, LEAST_DESCRIPTION_TOKENS), tokens);
}

gboolean briefing_needs_script(const Job *job, const char *brief)
{
    g_autoptr(json_t) skills = mounted_skills(job);
    g_autoptr(json_t) near = nearest_first(skills, brief, FALSE);
    json_each (skill, near)
        if (desk_has_script(&job->desk, json_text(skill, "name")))
            return TRUE;
    return FALSE;
}
