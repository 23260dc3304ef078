/* Requests that need no planning, because only one role can meet them, or no model at all. */
#include "board/briefing/private.h"

#include "base/phrases.h"

static const Role *role_with(const Job *job, const char *name, const Tool *tool)
{
    const Role *role = config_role(job->desk.config, name, NULL);
    return role && role_has_tool(role, tool->name) ? role : NULL;
}

/* Each role has only its own memory, and the owner is the one that the user speaks to. */
const char *briefing_lone_role(const Job *job)
{
    gboolean wants_files =
        !briefing_asks(job, ASKS_KEEPING) && g_regex_match_simple("\\w\\.(md|txt|html|docx|csv|xlsx|json)\\b",
                                                                  json_text(job->step->spec, "brief"), 0, 0);
    if (!json_text(briefing_of(job), "asks") || wants_files)
        return NULL;
    gboolean is_research = briefing_asks(job, ASKS_KNOWLEDGE) && !json_text(briefing_of(job), "facts");
    const Role *researcher = is_research ? role_with(job, "researcher", &search_tool) : NULL;
    return (researcher ? researcher : job->role)->name;
}

void briefing_cast(const Job *job, json_t *draft)
{
    json_t *step = json_array_get(draft, 0);
    if (job->traits.small && json_array_size(draft) == 1 && !json_text(step, "form") &&
        !json_text(step, "for_each") && briefing_needs_script(job, json_text(step, "brief")) &&
        role_with(job, "executor", &skill_script_tool))
        json_set_text(step, "role", "executor");
}

gboolean briefing_obey(Job *job, const char *brief, json_t **report, GError **error)
{
    g_autoptr(GRegex) order = phrase_pattern("memory.keepsake");
    g_autofree char *text = g_regex_replace_literal(order, brief, -1, 0, "", 0, NULL);
    g_autoptr(json_t) arguments = json_pack("{ss}", "text", g_strstrip(text));
    g_autofree char *typed = json_to_text(arguments);
    return job_call_tool(job, remember_tool.name, typed, report, error);
}
