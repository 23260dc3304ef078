/* A model's part in a step: one form, in a step and a context of its own. It sees the facts that its step may
 * draw on, and nothing of how others came to them. */
#include "board/flow/run.h"

#include "agent/brief.h"
#include "base/error.h"
#include "base/phrases.h"
#include "board/board_private.h"
#include "board/briefing.h"
#include "memory/search.h"
#include "tools/report.h"

enum {
    MOST_ANSWER_TOKENS = 4000,
    MOST_PASSAGES = 4,
    MOST_PASSAGES_IF_SMALL = 2,
};

void append_facts(GString *out, const char *name, const json_t *value)
{
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member) {
        g_autofree char *path = name ? g_strconcat(name, ".", key, NULL) : g_strdup(key);
        append_facts(out, path, member);
    }
    g_autofree char *text = json_is_object(value) || json_is_null(value) ? NULL : value_text(value);
    if (text)
        g_string_append_printf(out, "%s%s%s\n", name ?: "", name ? ": " : "", text);
}

static gboolean append_known(Run *run, GString *out)
{
    json_each (used, json_object_get(run->definition, "uses")) {
        g_autoptr(json_t) value = run_value(run, json_string_value(used));
        if (!value)
            return FALSE;
        append_facts(out, json_string_value(used), value);
    }
    g_autoptr(json_t) names = json_pack("{sb}", "trigger", TRUE);
    json_object_update_new(names, run_ancestors(run));
    json_object_set(names, "item", json_true());
    const char *name;
    json_t *unused;
    json_object_foreach (json_object_get(run->definition, "uses") ? NULL : names, name, unused) {
        g_autoptr(json_t) value = json_copy(json_object_get(run->scope.names, name));
        json_object_del(json_object_get(run->flow->steps, name) ? value : NULL, "args");
        append_facts(out, g_str_equal(name, "trigger") ? NULL : name, value ?: json_null());
    }
    return TRUE;
}

/* As text, so that masking takes none of its properties for a value. */
static char *schema_with_uncertainty(const json_t *asked)
{
    g_autoptr(json_t) schema = json_deep_copy(asked);
    json_object_set_new(json_object_get(schema, "properties"), "uncertainty",
                        json_pack("{s[ss]}", "enum", "low", "high"));
    json_append_text(json_object_get(schema, "required"), "uncertainty");
    return json_to_text(schema);
}

const json_t *run_think(Run *run, const Asking *asking)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    if (!append_known(run, facts))
        return NULL;
    g_autofree char *schema = schema_with_uncertainty(asking->schema);
    const json_t *agent = flow_entry(run->flow->definition, "agents", asking->role);
    const Step *helper = run_helper(run, asking->label, asking->number,
                                    json_pack("{ss ss ss ss ss sb}", "kind", KIND_THINK, "role", asking->role,
                                              "brief", asking->question, "known", facts->str, "schema",
                                              schema, "looks_up", json_text_is(agent, "type", "expert")));
    const json_t *report = helper ? step_report(helper) : NULL;
    if (report && !json_object_get(report, "data"))
        run_fail(run, NULL, json_text_or_empty(report, "failed"));
    return json_object_get(report, "data");
}

/* The word may have been masked, as the value of some field. */
gboolean is_uncertain(const Run *run, const json_t *answer)
{
    g_autoptr(json_t) word =
        vault_restore(run->instance->vault, json_object_get(answer, "uncertainty") ?: json_null(), NULL);
    return g_strcmp0(json_string_value(word), "high") == 0;
}

static ToolStatus take_answer(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    call->report = report_new(REPORT_DONE, "");
    json_object_set_new(call->report, "data", json_deep_copy(call->arguments));
    return TOOL_DONE;
}

static gboolean add_knowledge(Job *job, GString *text, GError **error)
{
    const json_t *spec = job->step->spec;
    g_autofree char *whole = g_strjoin("\n", json_text(spec, "brief"), json_text(spec, "known"), NULL);
    g_autofree char *query = text_clip(whole, 200);
    if (!job_lay_out(job, error))
        return FALSE;
    if (!search_has_folders(job->mounts))
        return TRUE;
    g_autoptr(json_t) found =
        briefing_search(&job->port, query, job->traits.small ? MOST_PASSAGES_IF_SMALL : MOST_PASSAGES, error);
    json_t *hits = json_object_get(found, "hits");
    g_autofree char *passages = json_array_size(hits) ? hits_text(hits, query, job->traits.window / 8) : NULL;
    if (passages)
        phrase_append(text, job->desk.language, "flow.knowledge", "passages", passages, NULL);
    g_string_append(text, passages ? "\n\n" : "");
    return found != NULL;
}

/* A server's grammar holds a model to the schema, but does not tell it what the fields mean. */
static char *fields_text(const json_t *schema)
{
    GString *text = g_string_new(NULL);
    const char *name;
    json_t *field;
    json_object_foreach (json_object_get(schema, "properties"), name, field) {
        json_t *choices = json_object_get(field, "enum");
        g_autofree char *shape = json_text(field, "type") && !choices &&
                                         !json_object_get(field, "properties") &&
                                         !json_object_get(field, "items")
                                     ? g_strdup(json_text(field, "type"))
                                     : json_to_text(choices ?: field);
        if (!g_str_equal(name, "uncertainty"))
            g_string_append_printf(text, "- %s (%s)%s%s\n", name, shape,
                                   json_text(field, "description") ? ": " : "",
                                   json_text_or_empty(field, "description"));
    }
    return g_string_free(text, FALSE);
}

static gboolean ask_model(Job *job, json_t **report, GError **error)
{
    const json_t *spec = job->step->spec;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!job_meet_model(job, error) || (json_flag(spec, "looks_up") && !add_knowledge(job, text, error)))
        return FALSE;
    json_t *schema = json_loads(json_text(spec, "schema"), 0, NULL);
    g_autofree char *fields = fields_text(schema);
    phrase_append(text, job->desk.language, "flow.think", "facts", json_text(spec, "known"), "question",
                  json_text(spec, "brief"), "fields", fields, NULL);
    g_autoptr(Sheet) sheet =
        sheet_new("answer", schema, role_messages(job->role, job->desk.language, text->str), take_answer);
    sheet->tool.effect = EFFECT_READS;
    sheet->max_tokens = MIN(job->traits.window / (job->traits.small ? 16 : 4), MOST_ANSWER_TOKENS);
    return job_fill_form(job, sheet, report, error);
}

/* It always ends as done, since its failure is its step's to judge. Under `cadre serve` nobody would see it
 * pause, so a model that cannot be reached is such a failure too. */
gboolean step_think(Job *job, GError **error)
{
    g_autoptr(json_t) report = NULL;
    g_autoptr(GError) failure = NULL;
    if (!ask_model(job, &report, &failure)) {
        if (!g_atomic_int_get(&job->ledger->board->is_served) ||
            g_cancellable_is_cancelled(job->desk.cancel)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return FALSE;
        }
        report = report_new(REPORT_FAILED, failure->message);
    }
    json_set_text(report, "status", REPORT_DONE);
    return !report || job_end(job, report, error);
}
