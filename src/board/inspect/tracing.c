#include "board/inspect/tracing.h"

#include "board/inspect/excerpt.h"
#include "board/inspect/preview.h"
#include "documents/tables.h"

enum {
    MOST_SOURCES = 5
};

/* It borrows all but its sources. */
typedef struct {
    const Config *config;
    const Task *task;
    const json_t *events;
    const char *claim, *context;
    json_t *sources; /* those that share the most with the context come first */
} Trace;

static json_t *excerpt_of(const Trace *trace, Match match, const char *text, gint64 first_line)
{
    return excerpt_find(&(Sought){trace->claim, trace->context, match}, text ?: "", first_line);
}

static void add_source(Trace *trace, json_t *excerpt, const char *kind, const char *path)
{
    g_autoptr(json_t) source = excerpt;
    if (!source)
        return;
    json_set_text(source, "kind", kind);
    json_set_text(source, "path", path);
    gsize place = 0;
    json_each (earlier, trace->sources) {
        if (json_equal(earlier, source))
            return;
        place += json_int(earlier, "shared") >= json_int(source, "shared");
    }
    json_array_insert(trace->sources, place, source);
    json_array_remove(trace->sources, MOST_SOURCES);
}

/* These only pass on what a file holds, and the file is the better answer. */
static gboolean is_reading(const json_t *result)
{
    return g_strv_contains((const char *[]){"read", "grep", "find", "more", "search", "lookup", NULL},
                           json_text_or_empty(result, "tool"));
}

static char *output_of(const Config *config, const Task *task, const json_t *result)
{
    GString *output = g_string_new(json_text_or_empty(result, "text"));
    g_string_append_printf(output, "\n%s", json_text_or_empty(json_object_get(result, "report"), "result"));
    json_each (change, json_object_get(result, "files")) {
        gboolean is_prose = json_text(change, "new") && !tables_can_read(json_text_or_empty(change, "path"));
        g_autofree char *text = is_prose ? task_version_text(config, task, change) : NULL;
        g_string_append_printf(output, "\n\n\n%s", text ?: "");
    }
    return g_strstrip(g_string_free(output, FALSE));
}

static const char *arguments_of(const json_t *reply, const json_t *call)
{
    const char *index = strrchr(json_text_or_empty(call, "key"), '.');
    const json_t *asked =
        json_array_get(json_object_get(reply, "calls"), index ? g_ascii_strtoull(index + 1, NULL, 10) : 0);
    return json_text(asked, "arguments");
}

static json_t *computed_by(const Trace *trace, Match match, const json_t *result, const char *arguments)
{
    g_autofree char *output = output_of(trace->config, trace->task, result);
    json_t *excerpt = excerpt_of(trace, match, output, 1);
    const Step *step = task_step(trace->task, json_text(result, "step"));
    if (excerpt)
        json_object_update_new(
            excerpt, json_pack("{ss ss ss* sO* ss*}", "step", json_text_or_empty(result, "step"), "tool",
                               json_text_or_empty(result, "tool"), "arguments", arguments, "inputs",
                               step ? json_object_get(step->spec, "inputs") : NULL, "evidence",
                               json_text(json_object_get(result, "report"), "evidence")));
    return excerpt;
}

/* A model that rounds a figure has typed another, so only the exact one counts here. */
static gboolean has_typed(const Trace *trace, const json_t *reply)
{
    g_autoptr(GString) typed = g_string_new(json_text_or_empty(reply, "content"));
    json_each (call, json_object_get(reply, "calls"))
        g_string_append_printf(typed, "\n%s", json_text_or_empty(call, "arguments"));
    g_string_replace(typed, "\\n", "\n", 0);
    return text_bears_out(&(Sought){trace->claim, "", MATCH_EXACT}, typed->str);
}

/* Once a model has typed the figure, a tool that shows it may only be repeating the model. */
static void trace_to_tools(Trace *trace, Match match)
{
    g_autoptr(json_t) replies = json_object();
    g_autoptr(json_t) arguments = json_object();
    json_each (event, trace->events) {
        const char *step = json_text_or_empty(event, "step");
        if (json_text_is(event, "type", "reply") && has_typed(trace, event))
            return;
        if (json_text_is(event, "type", "reply"))
            json_object_set(replies, step, event);
        if (json_text_is(event, "type", "call"))
            json_object_set_new(arguments, step,
                                json_pack("s?", arguments_of(json_object_get(replies, step), event)));
        if (json_text_is(event, "type", "result") && !is_reading(event))
            add_source(trace, computed_by(trace, match, event, json_text(arguments, step)), "computed", NULL);
    }
}

/* A cell that equals a computed figure does so by chance, and some cell rounds to nearly any figure. */
static void trace_to_material(Trace *trace)
{
    gboolean is_computed = json_array_size(trace->sources) > 0;
    const char *path;
    json_t *hash;
    json_object_foreach (json_object_get(trace->task->opened, "material"), path, hash) {
        gboolean is_table = tables_can_read(path);
        g_autofree char *text =
            is_table && is_computed ? NULL : task_document_text(trace->config, trace->task, path, NULL);
        add_source(trace, excerpt_of(trace, is_table ? MATCH_EXACT : MATCH_ROUNDED, text, 1), "material",
                   path);
    }
}

static json_t *hit_at_place(const json_t *hit, const char *place)
{
    g_autofree char *prefix = g_strconcat(json_text_or_empty(hit, "path"), ":", NULL);
    g_auto(GStrv) lines = g_strsplit(json_text_or_empty(hit, "text"), "\n", -1);
    json_int_t line = g_str_has_prefix(place, prefix) ? g_ascii_strtoll(place + strlen(prefix), NULL, 10) : 0;
    json_int_t first = json_int(hit, "first_line");
    if (line < MAX(first, 1) || line >= first + g_strv_length(lines))
        return NULL;
    return json_pack("{sI sI sI ss}", "line", line, "last_line", line, "first_line", first, "text",
                     json_text(hit, "text"));
}

static void trace_to_hits(Trace *trace)
{
    json_each (event, trace->events) {
        const json_t *holder = json_text_is(event, "tool", "search") ? json_object_get(event, "data") : event;
        json_each (hit, json_object_get(holder, "hits"))
            add_source(
                trace,
                hit_at_place(hit, trace->claim)
                    ?: excerpt_of(trace, MATCH_ROUNDED, json_text(hit, "text"), json_int(hit, "first_line")),
                "found", json_text(hit, "path"));
    }
}

/* The calls of such a step are in another task's journal. */
static void trace_to_reuse(Trace *trace)
{
    json_each (event, trace->events)
        if (json_text_is(event, "type", "reused"))
            add_source(trace, computed_by(trace, MATCH_EXACT, event, NULL), "reused", NULL);
}

static gboolean is_quotation(const char *claim)
{
    return g_regex_match_simple("^[“「『‘\">]", claim, 0, 0);
}

json_t *trace_claim(const Config *config, const Task *task, const json_t *events, const char *claim,
                    const char *context)
{
    Trace trace = {config, task, events, claim, context, json_array()};
    if (!is_quotation(claim))
        trace_to_tools(&trace, MATCH_EXACT);
    trace_to_material(&trace);
    trace_to_hits(&trace);
    /* A result that the model rounded, or words from a page or a mail that a tool fetched. */
    if (!json_array_size(trace.sources))
        trace_to_tools(&trace, MATCH_ROUNDED);
    if (!json_array_size(trace.sources))
        trace_to_reuse(&trace);
    return trace.sources;
}
