/* A step that calls a tool, or sends a message. Arguments come from the template, then by name from what is
 * known, and only then from a model. They are recorded once, so every pass sends the same. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "board/flow/callback.h"
#include "tools/declared/declared.h"
#include "tools/declared/notify.h"
#include "tools/registry.h"

/* The one value that the item has under this name, or else the trigger and the earlier steps; borrowed. */
static json_t *known_value(const Run *run, const char *field)
{
    json_t *value = json_object_get(json_object_get(run->scope.names, "item"), field);
    if (value)
        return value;
    g_autoptr(json_t) sources = run_ancestors(run);
    json_object_set(sources, "trigger", json_true());
    const char *name;
    json_t *unused;
    json_object_foreach (sources, name, unused) {
        json_t *other = json_object_get(json_object_get(run->scope.names, name), field);
        if (value && other && !json_equal(value, other))
            return NULL;
        value = other ?: value;
    }
    return value;
}

/* An argument that the template gives is never left to a model, even where it has no value. */
static json_t *given_arguments(Run *run, const json_t *schema, gboolean *is_whole)
{
    const json_t *written = json_object_get(run->definition, "args");
    json_t *given = run_fill(run, written);
    *is_whole = TRUE;
    json_each (required, given ? json_object_get(schema, "required") : NULL) {
        const char *field = json_string_value(required);
        if (!json_object_get(written, field) && !json_text(run->definition, "brief"))
            json_object_set_new(given, field, json_deep_copy(known_value(run, field)));
        *is_whole &= json_object_get(given, field) != NULL;
    }
    return given;
}

static json_t *draft_arguments(Run *run, const Tool *tool, const json_t *schema, const json_t *given)
{
    Language language = run->job->desk.language;
    g_autoptr(json_t) brief = run_fill(run, json_object_get(run->definition, "brief"));
    if (!brief)
        return NULL;
    g_autofree char *description = tool_description(tool, language);
    g_autofree char *question =
        g_strstrip(phrase(language, "flow.fill_arguments", "tool", tool->name, "description", description,
                          "brief", json_string_value(brief), NULL));
    return draft_and_check(run, "args", schema, given, question);
}

static gboolean prepare(Run *run, const Tool *tool)
{
    const json_t *again = run->job->step->again;
    g_autoptr(json_t) schema = tool_schema(tool, &run->job->desk);
    gboolean is_whole = TRUE;
    g_autoptr(json_t) given =
        json_deep_copy(json_object_get(again, "given")) ?: given_arguments(run, schema, &is_whole);
    gboolean is_checked = json_object_get(again, "given") && !json_flag(again, "is_edited");
    if (!given || (is_whole && !is_checked && !run_checks(run, "args", given)))
        return FALSE;
    json_t *arguments = is_whole ? json_incref(given) : draft_arguments(run, tool, schema, given);
    return arguments && run_record(run, json_pack("{ss so sb}", "type", "prepared", "arguments", arguments,
                                                  "is_drafted", !is_whole));
}

static gboolean call(Run *run, const Tool *tool)
{
    if (!run_event(run, "prepared") && !prepare(run, tool))
        return FALSE;
    const json_t *prepared = run_event(run, "prepared");
    run->value = call_and_confirm(run, tool, json_object_get(prepared, "arguments"));
    json_object_set(run->trouble, "is_drafted", json_object_get(prepared, "is_drafted"));
    return run->value != NULL;
}

static gboolean call_declared(Run *run, const char *name, const json_t *declaration)
{
    gboolean is_called_back = json_flag(declaration, "callback");
    g_autofree char *url =
        is_called_back ? callback_url(run->job->ledger, run->job->step->id, run->error) : NULL;
    g_auto(Declared) declared = run_declared(run, name);
    declared.callback_url = url;
    return (url || !is_called_back) && call(run, &declared.tool);
}

/* The template says what its own agents may use. A role of the workspace keeps to its policy. */
static gboolean call_offered(Run *run, const char *name)
{
    Job *job = run->job;
    if (job->role && flow_entry(run->flow->definition, "agents", job->role->name))
        job->desk.role = NULL;
    if (!job_lay_out(job, run->error))
        return FALSE;
    g_autoptr(GPtrArray) tools = tools_offered(&job->desk, name);
    for (guint i = 0; i < tools->len; i++)
        if (g_str_equal(((const Tool *)tools->pdata[i])->name, name))
            return call(run, tools->pdata[i]);
    return run_fail_with(run, NULL, "flow.no_tool", name);
}

gboolean run_tool(Run *run)
{
    const char *name = json_text(run->definition, "tool");
    const json_t *declaration = flow_entry(run->flow->definition, "tools", name);
    return declaration ? call_declared(run, name, declaration) : call_offered(run, name);
}

/* What a chat may not see becomes asterisks, since no placeholder may leave. */
static json_t *message_for(Run *run, const json_t *text)
{
    g_autofree char *plain = value_text(text);
    g_autofree char *blanked = vault_blank(plain, flow_entry(run->flow->definition, "reveal", "notify"));
    return json_pack("{ss}", "text", blanked);
}

/* One webhook's failure does not keep the message from the others. */
gboolean run_notify(Run *run)
{
    g_autoptr(json_t) text = run_fill(run, json_object_get(run->definition, "notify"));
    if (!text)
        return FALSE;
    g_autoptr(json_t) message = message_for(run, text);
    g_autoptr(json_t) trouble = NULL;
    json_each (target, json_object_get(run->flow->definition, "notify")) {
        Tool tool = notify_tool(target);
        g_autofree char *key = g_strdup_printf("notify %zu", target_index);
        if (!call_with_retry(run, key, &tool, message) && !run->trouble)
            return FALSE;
        trouble = trouble ?: json_incref(run->trouble);
        g_clear_pointer(&run->trouble, json_decref);
    }
    run->value = json_incref(message);
    run->trouble = g_steal_pointer(&trouble);
    return !run->trouble;
}
