#include "agent/following.h"

#include "tools/builtin.h"
#include "tools/gate.h"
#include "tools/memory/tools.h"

/* Only to be shown. Given the other arguments, a small model lists files that it never made. */
static const Tool bare_finish = {.name = "finish",
                                 .schema = ARGUMENTS(TEXT_ARGUMENT("result"), "\"result\"")};

const json_t *following_skill(const json_t *events, gint64 until)
{
    const json_t *skill = NULL;
    json_each (event, events)
        if (json_int(event, "seq") < until && json_text_is(event, "tool", "skill") &&
            json_text_is(event, "status", RESULT_DONE))
            skill = event;
    return skill;
}

/* The result of the latest skill that was loaded, borrowed, if its scripts have run since; else NULL. */
static const json_t *skill_past_its_scripts(const json_t *events)
{
    const json_t *skill = following_skill(events, G_MAXINT64);
    g_autoptr(json_t) ran = json_array();
    json_each (event, events)
        if (json_int(event, "seq") > json_int(skill, "seq") && json_text_is(event, "tool", "skill_script") &&
            json_text_is(event, "status", RESULT_DONE))
            json_array_append(ran, json_object_get(json_object_get(event, "data"), "script"));
    json_each (script, json_object_get(json_object_get(skill, "data"), "scripts"))
        if (!json_has_text(ran, json_string_value(script)))
            return NULL;
    return json_array_size(ran) ? skill : NULL;
}

static gboolean is_called_for(const Tool *tool, const json_t *skill)
{
    g_autofree char *word = g_strdup_printf("(?<![a-z])%s(?![a-z])", tool->name);
    return tool->effect != EFFECT_RUNS_CODE &&
           g_regex_match_simple(word, json_text_or_empty(skill, "text"), G_REGEX_CASELESS, 0);
}

static gboolean has_failed_without_arguments(const json_t *last)
{
    const json_t *data = json_object_get(last, "data");
    return json_text_is(last, "status", RESULT_FAILED) && json_text(data, "script") &&
           !json_array_size(json_object_get(data, "arguments"));
}

void following_narrow(GPtrArray *shown, const json_t *events)
{
    const json_t *kept = NULL;
    const json_t *last = NULL;
    json_each (event, events) {
        kept = json_object_get(event, "after_scripts") ?: kept;
        last = json_text_is(event, "type", "result") ? event : last;
    }
    guint place;
    const Tool *loader = gate_offered(&(Gate){.tools = shown}, skill_tool.name);
    if (kept && !last && loader) {
        g_ptr_array_set_size(shown, 0);
        g_ptr_array_add(shown, (gpointer)loader);
    }
    if (kept && has_failed_without_arguments(last) && g_ptr_array_find(shown, &skill_script_tool, &place))
        shown->pdata[place] = (gpointer)&skill_script_with_arguments;
    const json_t *skill = kept ? skill_past_its_scripts(events) : NULL;
    for (guint i = shown->len; skill && i > 0; i--) {
        const Tool *tool = shown->pdata[i - 1];
        if (!json_has_text(kept, tool->name) && !is_called_for(tool, skill))
            g_ptr_array_remove_index(shown, i - 1);
        else if (tool == &finish_tool)
            shown->pdata[i - 1] = (gpointer)&bare_finish;
    }
}
