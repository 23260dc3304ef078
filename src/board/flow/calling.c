/* A step's calls through the gate: the call itself, the wait for asynchronous work, and the confirmation. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "board/flow/callback.h"

enum {
    RETRY_MS = 1000,
    DEFAULT_POLL_SECONDS = 5,
    DEFAULT_WAIT_SECONDS = 3600,
};

json_t *results_of(const json_t *events, gsize from, const char *key)
{
    json_t *results = json_array();
    gboolean is_open = FALSE;
    for (gsize i = from; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        if (is_open && json_text_is(event, "type", "result"))
            json_array_append(results, event);
        if (json_text_is(event, "type", "call") || json_text_is(event, "type", "result"))
            is_open = json_text_is(event, "key", key);
    }
    return results;
}

/* Borrowed from the step's events; NULL before the first. */
static const json_t *last_result(const Run *run, const char *key, gsize *count)
{
    LEDGER_LOCKED(run->job->ledger);
    g_autoptr(json_t) results = results_of(run->job->step->events, 0, key);
    *count = json_array_size(results);
    return json_array_get(results, *count - 1);
}

static gboolean is_done(const json_t *result)
{
    return json_text_is(result, "status", RESULT_DONE);
}

static const json_t *declaration_of(const Run *run, const Tool *tool)
{
    return flow_entry(run->flow->definition, "tools", tool->name);
}

static const json_t *call_once(Run *run, const char *key, const Tool *tool, const json_t *arguments)
{
    gint64 pause = declaration_of(run, tool) ? breaker_pause_ms((const Declared *)tool) : 0;
    g_autofree char *sleep =
        g_strdup_printf("breaker %" G_GINT64_FORMAT, json_int(run_event(run, "slept"), "seq"));
    if (pause && !run_pause(run, sleep, pause))
        return NULL;
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_ptr_array_add(tools, (gpointer)tool);
    g_autofree char *text = json_to_text(arguments);
    gboolean waits;
    gboolean has_ended = gate_call(&(Gate){&run->job->port, &run->job->desk, tools}, key, tool->name, text,
                                   &waits, run->error) &&
                         !waits;
    return has_ended ? run_event(run, "result") : NULL;
}

static gboolean is_repeatable(const Tool *tool)
{
    return tool->effect == EFFECT_OUTSIDE && (tool->level == LEVEL_READ || tool->is_idempotent);
}

static void fail_by_result(Run *run, const Tool *tool, const json_t *result)
{
    gboolean is_unsent = json_text_is(json_object_get(result, "data"), "failure", FAILURE_UNSENT);
    g_autofree char *text = g_strconcat(tool->name, ": ", json_text(result, "text"), NULL);
    run_fail(run, json_flag(result, "refused") ? "is_final" : is_unsent ? "is_unsent" : NULL, text);
}

const json_t *call_with_retry(Run *run, const char *key, const Tool *tool, const json_t *arguments)
{
    for (;;) {
        gsize count;
        const json_t *result = last_result(run, key, &count);
        gboolean tries = !result || (!is_done(result) && count == 1 && is_repeatable(tool) &&
                                     !json_flag(result, "refused"));
        if (tries &&
            ((result && !run_pause(run, key, RETRY_MS)) || !(result = call_once(run, key, tool, arguments))))
            return NULL;
        if (is_done(result))
            return result;
        if (!tries || json_flag(result, "refused") || json_text_is(result, "status", RESULT_MALFORMED)) {
            fail_by_result(run, tool, result);
            return NULL;
        }
    }
}

Declared run_declared(const Run *run, const char *name)
{
    const json_t *definition = run->flow->definition;
    Declared declared = declared_new(name, flow_entry(definition, "tools", name),
                                     json_object_get(definition, "mapping"), run->flow->folder);
    declared.masked = json_object_get(definition, "mask");
    return declared;
}

static gboolean found_holds(Run *run, const json_t *result, const char *expression, gboolean *holds)
{
    json_object_set(run->scope.names, "found", json_object_get(result, "data"));
    return run_holds(run, expression, holds);
}

static gint64 patience_ms(const json_t *declaration)
{
    return (json_int(declaration, "wait") ?: DEFAULT_WAIT_SECONDS) * 1000;
}

static gint64 ms_between(const json_t *first, const json_t *second)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(json_text(first, "time"), NULL);
    g_autoptr(GDateTime) end = g_date_time_new_from_iso8601(json_text(second, "time"), NULL);
    return g_date_time_difference(end, start) / 1000;
}

/* A gap in which the clock was put back counts as none. */
static gint64 ms_polled(const Run *run, const json_t *start)
{
    LEDGER_LOCKED(run->job->ledger);
    g_autoptr(json_t) results = results_of(run->job->step->events, 0, "poll");
    gint64 total = 0;
    json_each (result, results) {
        total += MAX(ms_between(start, result), 0);
        start = result;
    }
    return total;
}

/* A poll that fails is only a poll that learnt nothing. */
static const json_t *poll_until_done(Run *run, const json_t *declaration, const json_t *start)
{
    const json_t *poll = json_object_get(declaration, "poll");
    g_auto(Declared) declared = run_declared(run, json_text(poll, "tool"));
    g_autoptr(json_t) arguments = run_fill(run, json_object_get(poll, "args"));
    double seconds = json_number_value(json_object_get(poll, "every"));
    for (gsize count; arguments;) {
        const json_t *result = last_result(run, "poll", &count);
        gboolean has_ended = FALSE;
        if ((is_done(result) && !found_holds(run, result, json_text(poll, "until"), &has_ended)) || has_ended)
            return has_ended ? json_object_get(result, "data") : NULL;
        if (result && ms_polled(run, start) >= patience_ms(declaration)) {
            run_fail_with(run, NULL, "flow.waited_out", NUMBER_TEXT(patience_ms(declaration) / 1000));
            return NULL;
        }
        g_autofree char *key = g_strdup_printf("poll %zu", count);
        if (!run_pause(run, key, (gint64)((seconds > 0 ? seconds : DEFAULT_POLL_SECONDS) * 1000)) ||
            !(result = call_once(run, "poll", &declared.tool, arguments)))
            return NULL;
        if (json_flag(result, "refused") || json_text_is(result, "status", RESULT_MALFORMED)) {
            fail_by_result(run, &declared.tool, result);
            return NULL;
        }
    }
    return NULL;
}

static const json_t *await_callback(Run *run, const json_t *declaration)
{
    LEDGER_LOCKED(run->job->ledger);
    g_autofree char *signal = callback_signal(run->job->step);
    Wait outcome;
    if (!job_wait(run->job, "callback", signal, patience_ms(declaration), &outcome, run->error))
        return NULL;
    if (outcome == WAIT_TIMED_OUT)
        run_fail_with(run, NULL, "flow.waited_out", NUMBER_TEXT(patience_ms(declaration) / 1000));
    return json_object_get(json_object_get(run->job->ledger->task->signals, signal), "data");
}

static gboolean read_back(Run *run, const json_t *look)
{
    g_auto(Declared) declared = run_declared(run, json_text(look, "tool"));
    g_autoptr(json_t) arguments = run_fill(run, json_object_get(look, "args"));
    const json_t *result = arguments ? call_with_retry(run, "read_back", &declared.tool, arguments) : NULL;
    gboolean holds = FALSE;
    json_object_del(run->trouble, "is_unsent");
    return result && found_holds(run, result, json_text(look, "expect"), &holds) &&
           (holds || run_fail_with(run, NULL, "flow.not_read_back", json_text(look, "expect")));
}

static gboolean confirm(Run *run, const json_t *declaration, const json_t *reply)
{
    const char *test = json_text(declaration, "confirm");
    gboolean holds = TRUE;
    if (test && !run_holds(run, test, &holds))
        return FALSE;
    g_autofree char *said = holds ? NULL : json_to_text(reply);
    g_autofree char *detail = holds ? NULL : g_strconcat(test, "\n", said, NULL);
    if (!holds)
        return run_fail_with(run, "is_denied", "flow.not_confirmed", detail);
    return !json_object_get(declaration, "read_back") ||
           read_back(run, json_object_get(declaration, "read_back"));
}

static gboolean see_through(Run *run, const json_t *declaration, const json_t *result, json_t *reply)
{
    json_object_set(run->scope.names, "result", reply);
    if (json_object_get(declaration, "poll") || json_flag(declaration, "callback")) {
        const json_t *last_word = json_flag(declaration, "callback")
                                      ? await_callback(run, declaration)
                                      : poll_until_done(run, declaration, result);
        if (!last_word)
            return FALSE;
        json_object_update(reply, (json_t *)last_word);
    }
    return confirm(run, declaration, reply);
}

json_t *call_and_confirm(Run *run, const Tool *tool, const json_t *arguments)
{
    const json_t *result = call_with_retry(run, MAIN_CALL, tool, arguments);
    json_t *sent = (json_t *)arguments;
    json_each (event, run->job->step->events)
        if (json_text_is(event, "type", "call") && json_text_is(event, "key", MAIN_CALL))
            sent = json_object_get(event, "arguments") ?: sent;
    json_object_set(run->scope.names, "args", sent);
    json_t *data = json_object_get(result, "data");
    g_autoptr(json_t) reply = json_is_object(data) ? json_copy(data)
                              : result ? json_pack("{ss}", "text", json_text_or_empty(result, "text"))
                                       : NULL;
    if (reply && see_through(run, declaration_of(run, tool), result, reply)) {
        json_object_set(reply, "args", sent);
        return g_steal_pointer(&reply);
    }
    json_object_update_new(run->trouble, json_pack("{sO sO* sb}", "arguments", sent, "reply", reply,
                                                   "is_repeatable", is_repeatable(tool)));
    return NULL;
}
