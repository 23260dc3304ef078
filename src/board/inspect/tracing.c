#include "board/inspect/tracing.h"

#include "board/inspect/preview.h"
#include "documents/tables.h"
#include "tools/grounding.h"

enum {
    MOST_SOURCES = 5,
    LINES_AROUND = 2,
    EXCERPT_TOKENS = 800,
};

typedef struct {
    const char *claim;
    Match match;
    json_t *sources;
} Trace;

static gboolean bears_out(const Trace *trace, const char *source)
{
    g_autoptr(Claims) claims = claims_find(trace->claim);
    gboolean is_claim = !claims_are_settled(claims);
    claims_bear_out(claims, source, trace->match, NULL);
    return is_claim && claims_are_settled(claims);
}

/* Lines `from` to `to`, counted from 0, without the last. */
static char *joined_lines(char **lines, guint from, guint to)
{
    GString *text = g_string_new(NULL);
    for (guint i = from; i < to && lines[i]; i++)
        g_string_append(g_string_append(text, i > from ? "\n" : ""), lines[i]);
    return g_string_free(text, FALSE);
}

/* Halves the distance between a bound at which the lines bear the claim out and one at which they do not.
 * `fixed` is the other end of the lines. */
static guint tighten(const Trace *trace, char **lines, guint fixed, guint bearing, guint failing)
{
    while (bearing + 1 != failing && failing + 1 != bearing) {
        guint middle = (bearing + failing) / 2;
        g_autofree char *text = joined_lines(lines, MIN(fixed, middle), MAX(fixed, middle));
        *(bears_out(trace, text) ? &bearing : &failing) = middle;
    }
    return bearing;
}

/* The first and fewest lines of `text` that bear the claim out, with a few around them; else NULL. */
static json_t *excerpt_of(const Trace *trace, const char *text, gint64 first_line)
{
    if (!*text || !bears_out(trace, text))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint to = tighten(trace, lines, 0, g_strv_length(lines), 0);
    guint from = tighten(trace, lines, to, 0, to);
    guint shown = from - MIN(from, LINES_AROUND);
    for (guint i = shown; i < to + LINES_AROUND && lines[i]; i++) {
        g_autofree char *whole = lines[i];
        lines[i] = text_clip(whole, EXCERPT_TOKENS);
    }
    g_autofree char *around = joined_lines(lines, shown, to + LINES_AROUND);
    return json_pack("{sI sI sI ss}", "line", (json_int_t)first_line + from, "last_line",
                     (json_int_t)first_line + to - 1, "first_line", (json_int_t)first_line + shown, "text",
                     around);
}

static void add_source(Trace *trace, json_t *excerpt, const char *kind, const char *path)
{
    g_autoptr(json_t) source = excerpt;
    if (!source || json_array_size(trace->sources) >= MOST_SOURCES)
        return;
    json_set_text(source, "kind", kind);
    json_set_text(source, "path", path);
    json_each (earlier, trace->sources)
        if (json_equal(earlier, source))
            return;
    json_array_append(trace->sources, source);
}

/* These only pass on what a file holds, and the file is the better answer. */
static gboolean is_reading(const json_t *result)
{
    return g_strv_contains((const char *[]){"read", "grep", "find", "more", "search", NULL},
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

static void add_computed(Trace *trace, json_t *excerpt, const Task *task, const json_t *result,
                         const char *arguments)
{
    const Step *step = task_step(task, json_text(result, "step"));
    json_object_update_new(excerpt,
                           json_pack("{ss ss ss* sO* ss*}", "step", json_text_or_empty(result, "step"),
                                     "tool", json_text_or_empty(result, "tool"), "arguments", arguments,
                                     "inputs", step ? json_object_get(step->spec, "inputs") : NULL,
                                     "evidence", json_text(json_object_get(result, "report"), "evidence")));
    add_source(trace, excerpt, "computed", NULL);
}

/* A model that rounds a figure has typed another, so only the exact one counts here. */
static gboolean has_typed(const Trace *trace, const json_t *reply)
{
    g_autoptr(GString) typed = g_string_new(json_text_or_empty(reply, "content"));
    json_each (call, json_object_get(reply, "calls"))
        g_string_append_printf(typed, "\n%s", json_text_or_empty(call, "arguments"));
    g_string_replace(typed, "\\n", "\n", 0);
    return bears_out(&(Trace){trace->claim, .match = MATCH_EXACT}, typed->str);
}

/* Once a model has typed the figure, a tool that shows it may only be repeating the model. */
static void trace_to_tools(Trace *trace, const Config *config, const Task *task, const json_t *events)
{
    g_autoptr(json_t) replies = json_object();
    g_autoptr(json_t) arguments = json_object();
    json_each (event, events) {
        const char *step = json_text_or_empty(event, "step");
        if (json_text_is(event, "type", "reply") && has_typed(trace, event))
            return;
        if (json_text_is(event, "type", "reply"))
            json_object_set(replies, step, event);
        if (json_text_is(event, "type", "call"))
            json_object_set_new(arguments, step,
                                json_pack("s?", arguments_of(json_object_get(replies, step), event)));
        if (!json_text_is(event, "type", "result") || is_reading(event))
            continue;
        g_autofree char *output = output_of(config, task, event);
        json_t *excerpt = excerpt_of(trace, output, 1);
        if (excerpt) {
            add_computed(trace, excerpt, task, event, json_text(arguments, step));
            return;
        }
    }
}

/* A cell that equals a computed figure does so by chance. */
static void trace_to_material(Trace *trace, const Config *config, const Task *task)
{
    gboolean is_computed = json_array_size(trace->sources) > 0;
    const char *path;
    json_t *hash;
    json_object_foreach (json_object_get(task->opened, "material"), path, hash) {
        gboolean is_table = tables_can_read(path);
        if ((is_table && is_computed) || json_array_size(trace->sources) >= MOST_SOURCES)
            continue;
        g_autofree char *text = task_document_text(config, task, path, NULL);
        Trace within = {trace->claim, is_table ? MATCH_EXACT : MATCH_ROUNDED, trace->sources};
        add_source(trace, text ? excerpt_of(&within, text, 1) : NULL, "material", path);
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

static void trace_to_hits(Trace *trace, const json_t *events)
{
    json_each (event, events) {
        const json_t *holder = json_text_is(event, "tool", "search") ? json_object_get(event, "data") : event;
        json_each (hit, json_object_get(holder, "hits"))
            add_source(trace,
                       hit_at_place(hit, trace->claim)
                           ?: excerpt_of(trace, json_text_or_empty(hit, "text"), json_int(hit, "first_line")),
                       "found", json_text(hit, "path"));
    }
}

static gboolean is_quotation(const char *claim)
{
    return g_regex_match_simple("^[“「『‘\">]", claim, 0, 0);
}

json_t *trace_claim(const Config *config, const Task *task, const json_t *events, const char *claim)
{
    Trace trace = {claim, MATCH_EXACT, json_array()};
    if (!is_quotation(claim))
        trace_to_tools(&trace, config, task, events);
    trace.match = MATCH_ROUNDED;
    if (!is_quotation(claim) && !json_array_size(trace.sources))
        trace_to_tools(&trace, config, task, events);
    trace_to_material(&trace, config, task);
    trace_to_hits(&trace, events);
    /* It may be from a page or a mail that a tool fetched. */
    if (is_quotation(claim) && !json_array_size(trace.sources))
        trace_to_tools(&trace, config, task, events);
    return trace.sources;
}
