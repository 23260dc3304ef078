#include "tools/forms/outline.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/errands.h"
#include "tools/forms/draft.h"
#include "tools/forms/filling.h"
#include "tools/forms/requirements.h"
#include "tools/report.h"

enum {
    PROFILE_TOKENS = 1500,
    MOST_STEPS = 12,
    MOST_LISTED_FILES = 60,
    LONGEST_REQUEST = 64 * 1024 /* bytes; a longer one is not cut up */
};

static json_t *read_requirements(const FormJob *job)
{
    if (strlen(job->instruction) <= LONGEST_REQUEST)
        return requirements_read(job);
    return json_pack("[{ss}]", "text", job->instruction);
}

static ToolStatus hand_over(ToolCall *call, json_t *steps)
{
    call->report = json_pack("{ss ss sO}", "status", REPORT_DONE, "result", "", "data", steps);
    return TOOL_DONE;
}

static ToolStatus plan_by_code(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(json_t) requirements = read_requirements(job);
    g_autoptr(json_t) steps = draft_by_code(job, requirements, error);
    return steps ? hand_over(call, steps) : TOOL_FAILED;
}

static gboolean has_number(const json_t *numbers, gsize number)
{
    json_each (item, numbers)
        if (json_integer_value(item) == (json_int_t)number)
            return TRUE;
    return FALSE;
}

/* A requirement that the model gave to no step goes to all of them, so that none is lost. */
static void write_brief(json_t *step, const json_t *planned, const json_t *plan, const json_t *requirements)
{
    json_each (requirement, requirements) {
        gboolean assigned = json_flag(requirement, "amends");
        json_each (other, plan)
            assigned |= has_number(json_object_get(other, "requirements"), requirement_index + 1);
        if (!assigned || has_number(json_object_get(planned, "requirements"), requirement_index + 1))
            draft_assign(step, requirement);
    }
    g_autoptr(json_t) focus = json_pack("{sO}", "text", json_object_get(planned, "focus"));
    if (!text_is_blank(json_text(focus, "text")))
        draft_assign(step, focus);
}

static gboolean add_planned(json_t *steps, const json_t *planned, const FormJob *job, GError **error)
{
    const char *form = json_text_is(planned, "form", "none") ? NULL : json_text(planned, "form");
    if (form && !draft_can_fill(config_role(job->desk->config, json_text(planned, "role"), NULL)))
        return fail(error, CADRE_ERROR_FAILED, "%s cannot read and write, so it cannot fill a form.",
                    json_text(planned, "role"));
    json_t *step = draft_add_step(steps, json_text(planned, "id"), json_text(planned, "role"), form);
    json_t *inputs = json_object_get(step, "inputs");
    json_t *after = json_object_get(planned, "after");
    json_object_set(step, "after", after);
    if (json_text_is(planned, "form", "memo"))
        json_set_text(step, "for_each", "chunk");
    else if (!form && !json_text_is(planned, "for_each", "none"))
        json_set_text(step, "for_each", json_text(planned, "for_each"));
    json_array_extend(inputs, json_object_get(planned, "inputs"));
    if (!json_array_size(inputs))
        json_array_extend(inputs, (json_t *)job->inputs);
    json_each (earlier, steps)
        if (earlier != step && json_has_text(after, json_text(earlier, "id")))
            json_array_extend(inputs, json_object_get(earlier, "outputs"));
    json_each (output, json_object_get(planned, "outputs"))
        draft_add_output(step, json_string_value(output));
    return TRUE;
}

static gboolean check_named_files(const json_t *steps, const json_t *requirements, GError **error)
{
    json_each (requirement, requirements)
        json_each (file, json_flag(requirement, "amends") ? NULL : json_object_get(requirement, "files")) {
            g_autofree char *path = g_strconcat("outbox/", json_string_value(file), NULL);
            gboolean declared = FALSE;
            json_each (step, steps)
                declared |= json_has_text(json_object_get(step, "outputs"), path);
            if (!declared)
                return fail(error, CADRE_ERROR_FAILED,
                            "The request names %s, so a step must have it as an output.", path);
        }
    return TRUE;
}

static ToolStatus take_plan(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    const json_t *plan = json_object_get(call->arguments, "steps");
    g_autoptr(json_t) requirements = read_requirements(job);
    g_autoptr(json_t) steps = json_array();
    json_each (planned, plan) {
        if (!add_planned(steps, planned, job, error))
            return TOOL_FAILED;
        write_brief(json_array_get(steps, planned_index), planned, plan, requirements);
    }
    return check_named_files(steps, requirements, error) ? hand_over(call, steps) : TOOL_FAILED;
}

static json_t *plan_schema(const FormJob *job, gsize requirements)
{
    json_t *roles = json_array();
    for (guint i = 0; i < job->desk->config->roles->len; i++)
        json_append_text(roles, ((Role *)job->desk->config->roles->pdata[i])->name);
    json_t *forms = form_names("none");
    json_append_text(forms, "memo");
    gsize files = json_array_size(job->inputs);
    json_t *inputs = files && files <= MOST_LISTED_FILES
                         ? json_pack("{ss s{sO}}", "type", "array", "items", "enum", job->inputs)
                         : json_pack("{ss si}", "type", "array", "maxItems", 0);
    json_t *step = filling_object(
        json_pack("{s{ss ss} s{so} s{so} s{s[sss]} s{ss s{ss si si}} s{ss si} so s{ss s{ss}} s{ss s{ss}}}",
                  "id", "type", "string", "pattern", "^[a-z][a-z0-9-]{0,23}$", "role", "enum", roles, "form",
                  "enum", forms, "for_each", "enum", "none", "file", "chunk", "requirements", "type", "array",
                  "items", "type", "integer", "minimum", 1, "maximum", (int)MAX(requirements, 1), "focus",
                  "type", "string", "maxLength", 300, "inputs", inputs, "outputs", "type", "array", "items",
                  "type", "string", "after", "type", "array", "items", "type", "string"));
    return filling_object(json_pack("{s{ss si si so}}", "steps", "type", "array", "minItems", 1, "maxItems",
                                    MOST_STEPS, "items", step));
}

static char *plan_guide(const Desk *desk)
{
    g_autoptr(GString) roles = g_string_new(NULL);
    for (guint i = 0; i < desk->config->roles->len; i++) {
        const Role *role = desk->config->roles->pdata[i];
        g_autofree char *name = g_strconcat("roles.", role->name, ".duty", NULL);
        const char *duty = phrase_lookup(desk->language, name);
        g_autofree char *told = text_clip(duty ? duty : role->system_prompt ? role->system_prompt : "", 80);
        g_autofree char *tools = errands_tools_of(desk, role);
        g_string_append_printf(roles, "- %s: %s (%s)\n", role->name, g_strdelimit(told, "\n", ' '), tools);
    }
    const Role *owner = config_role(desk->config, desk->config->default_role, NULL);
    return phrase(desk->language, "outline.guide", "owner", owner->system_prompt, "roles", roles->str, NULL);
}

static Sheet *plan_sheet(const FormJob *job)
{
    g_autoptr(json_t) requirements = read_requirements(job);
    g_autofree char *guide = plan_guide(job->desk);
    g_autofree char *profiles = filling_profiles(job, job->inputs, PROFILE_TOKENS);
    g_autoptr(GString) numbered = g_string_new(NULL);
    json_each (requirement, requirements)
        g_string_append_printf(numbered, "%zu. %s\n", requirement_index + 1, json_text(requirement, "text"));
    g_autoptr(GString) request = g_string_new(profiles);
    phrase_append(request, job->desk->language, "outline.requirements", "list", numbered->str, NULL);
    if (job->feedback)
        phrase_append(request, job->desk->language, "outline.feedback", "feedback", job->feedback, NULL);
    return filling_ask(job, "outline", plan_schema(job, json_array_size(requirements)), g_strstrip(guide),
                       request->str, take_plan);
}

Sheet *outline_prepare(const FormJob *job, GError **error)
{
    if (!job->small)
        return plan_sheet(job);
    /* A table that cannot be read is the user's to fix, so it is an error here and no failed call. */
    g_autoptr(json_t) requirements = read_requirements(job);
    g_autoptr(json_t) steps = draft_by_code(job, requirements, error);
    return steps ? filling_by_code(job, "outline", plan_by_code) : NULL;
}
