/* Puts what was chosen into the prompt, and leaves out the tools that it makes needless. */
#include "board/briefing/private.h"

#include "base/phrases.h"

static const char *const parts[] = {"preferences", "facts", "work", "passages"};

json_t *briefing_told(const Job *job)
{
    const json_t *recalled = briefing_of(job);
    json_t *told = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        json_set_text(told, parts[i], json_text(recalled, parts[i]));
    json_set_text(told, "skills", json_text(recalled, "skills"));
    return told;
}

static void add_skills(const Job *job, json_t *system, const char *skills)
{
    const char *name = step_is(job->step, KIND_PLAN)               ? "memory.skills_to_plan"
                       : role_has_tool(job->role, skill_tool.name) ? "memory.skills"
                                                                   : "memory.skills_to_read";
    g_autofree char *list = phrase(job->desk.language, name, "text", skills, NULL);
    g_autofree char *whole = g_strconcat(json_text(system, "content"), "\n\n", list, NULL);
    json_set_text(system, "content", whole);
}

static char *preamble(const Job *job, const json_t *recalled)
{
    Language language = job->desk.language;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%F");
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *name = g_strconcat("memory.", parts[i], NULL);
        if (json_text(recalled, parts[i])) {
            phrase_append(text, language, name, "text", json_text(recalled, parts[i]), "today", today, NULL);
            g_string_append(text, "\n\n");
        }
    }
    if (json_text_is(recalled, "asks", ASKS_PAST) && !text->len && !json_text(job->opened, "way"))
        g_string_append_printf(text, "%s\n\n", phrase_lookup(language, "memory.no_work"));
    return g_string_free(text, FALSE);
}

void briefing_add(const Job *job, json_t *messages)
{
    const json_t *recalled = briefing_of(job);
    if (!recalled)
        return;
    if (json_text(recalled, "skills"))
        add_skills(job, json_array_get(messages, 0), json_text(recalled, "skills"));
    json_t *last = json_array_get(messages, json_array_size(messages) - 1);
    g_autofree char *before = preamble(job, recalled);
    g_autofree char *whole = g_strconcat(before, json_text(last, "content"), NULL);
    json_set_text(last, "content", whole);
}

static gboolean was_named_for(const Role *role, const Tool *tool)
{
    static const char *const lists[] = {"tools", "allow", "also_allow"};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        if (json_has_text(json_object_get(role->settings, lists[i]), tool->name))
            return TRUE;
    return FALSE;
}

static gboolean is_of_use(const Job *job, const json_t *recalled, const Tool *tool)
{
    if (tool == &skill_tool || tool == &skill_script_tool)
        return json_text(recalled, "skills") != NULL;
    if (was_named_for(job->role, tool))
        return TRUE;
    /* Otherwise a sentence in some file could leave an order for every later task. */
    if (tool == &remember_tool)
        return json_flag(recalled, "may_remember");
    /* Code has searched for a small model already. */
    return tool != &search_tool || !job->traits.small;
}

/* A small model that has the answer before it, and no file to write, would only stray with other tools. */
static gboolean has_only_to_answer(const Job *job, const json_t *recalled)
{
    return job->traits.small && json_text(recalled, "asks") && !json_text(recalled, "skills") &&
           step_is(job->step, KIND_WORK) && !json_array_size(json_object_get(job->step->spec, "outputs"));
}

GPtrArray *briefing_tools(const Job *job, const GPtrArray *tools)
{
    const json_t *recalled = briefing_of(job);
    GPtrArray *useful = g_ptr_array_new();
    for (guint i = 0; i < tools->len; i++) {
        const Tool *tool = tools->pdata[i];
        gboolean strays = has_only_to_answer(job, recalled) && g_str_equal(tool->name, "write");
        if (!strays && is_of_use(job, recalled, tool))
            g_ptr_array_add(useful, (gpointer)tool);
    }
    return useful;
}
