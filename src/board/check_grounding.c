/* Finds the quotations and figures that a model typed into a deliverable and that nothing it was given, or
 * that a tool computed, bears out. */
#include "board/checks.h"

#include "base/json5.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "documents/tables.h"
#include "journal/store.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/grounding.h"
#include "tools/references.h"

enum {
    SMALL_TABLE_BYTES = 8192 /* in a larger one, some cell rounds to nearly any figure */
};

/* The strings in a call's arguments, without JSON's escapes. */
static void append_typed(GString *typed, const json_t *call)
{
    g_autoptr(json_t) arguments = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    const char *name;
    json_t *value;
    json_object_foreach (arguments, name, value)
        g_string_append_printf(typed, "%s\n", json_text_or_empty(arguments, name));
    if (!json_is_object(arguments))
        g_string_append_printf(typed, "%s\n",
                               json_is_string(arguments) ? json_string_value(arguments)
                                                         : json_text_or_empty(call, "arguments"));
}

static char *all_typed(const json_t *events)
{
    GString *typed = g_string_new(NULL);
    json_each (event, events) {
        g_string_append_printf(typed, "%s\n", json_text_or_empty(event, "content"));
        json_each (call, json_object_get(event, "calls"))
            append_typed(typed, call);
    }
    return g_string_free(typed, FALSE);
}

static gboolean is_typing(const json_t *result)
{
    return json_text_is(result, "tool", "write") || json_text_is(result, "tool", "edit");
}

static void bear_out_by_result(Claims *claims, const Job *job, const json_t *result, const json_t *call)
{
    /* Reading proves nothing beyond the files themselves, and may show the model its own words. */
    static const char *const mere_reading[] = {"read", "grep", "finish", "edit", NULL};
    if (g_strv_contains(mere_reading, json_text_or_empty(result, "tool")) &&
        !briefing_is_consulted(job, call))
        return;
    g_autoptr(GString) typed = g_string_new(NULL);
    append_typed(typed, call);
    claims_bear_out(claims, json_text_or_empty(result, "text"), MATCH_ROUNDED, typed->str);
    json_each (change, json_object_get(result, "files")) {
        g_autofree char *stored = store_path(job->ledger->store, json_text_or_empty(change, "new"));
        g_autofree char *text = NULL;
        gsize size;
        if (!claims_are_settled(claims) && !is_typing(result) &&
            g_file_get_contents(stored, &text, &size, NULL) && g_utf8_validate_len(text, size, NULL))
            claims_bear_out(claims, text, size > SMALL_TABLE_BYTES ? MATCH_EXACT : MATCH_ROUNDED, typed->str);
    }
}

typedef struct {
    const json_t *calls;
    gsize answered;
} Exchange;

/* Given a step's events in order, returns the call that each result answers, and NULL for the others. */
static const json_t *call_behind(Exchange *exchange, const json_t *event)
{
    if (json_text_is(event, "type", "reply"))
        *exchange = (Exchange){json_object_get(event, "calls"), 0};
    return json_text_is(event, "type", "result") ? json_array_get(exchange->calls, exchange->answered++)
                                                 : NULL;
}

static void bear_out_by_events(Claims *claims, const Job *job)
{
    Exchange exchange = {0};
    json_each (event, job->step->history) {
        const json_t *call = call_behind(&exchange, event);
        if (json_text_is(event, "type", "result"))
            bear_out_by_result(claims, job, event, call);
    }
}

/* The opening prompt holds the request, the profiles and the earlier steps' reports. */
static void bear_out_by_brief(Claims *claims, const Job *job)
{
    json_each (event, job->step->history) {
        if (!json_text_is(event, "type", "prompt") || json_text(event, "form"))
            continue;
        json_each (message, json_object_get(event, "messages"))
            claims_bear_out(claims, json_text_or_empty(message, "content"), MATCH_ROUNDED, NULL);
        return; /* a later one quotes the very claims that were sent back */
    }
}

static void bear_out_by_files(Claims *claims, const Job *job)
{
    g_autoptr(GPtrArray) paths = mounts_list(job->mounts);
    for (guint i = 0; i < paths->len && !claims_are_settled(claims); i++) {
        const char *path = paths->pdata[i];
        gboolean is_own = g_str_has_prefix(path, OUTBOX) &&
                          json_object_get(job->step->written, path + strlen(OUTBOX)) &&
                          (job->step->parts->len || step_wrote_itself(job->step, path + strlen(OUTBOX)));
        g_autofree char *text = is_own ? NULL : desk_text(&job->desk, path, NULL);
        if (text)
            claims_bear_out(claims, text,
                            tables_can_read(path) && strlen(text) > SMALL_TABLE_BYTES ? MATCH_EXACT
                                                                                      : MATCH_ROUNDED,
                            NULL);
    }
}

static Claims *unfounded_in(const Job *job, const char *text)
{
    Claims *claims = claims_find(text);
    g_autofree char *typed = all_typed(job->step->history);
    claims_keep_typed(claims, typed);
    bear_out_by_brief(claims, job);
    bear_out_by_events(claims, job);
    bear_out_by_files(claims, job);
    return claims;
}

static gboolean was_typed(const Job *job, const char *name)
{
    json_each (event, job->step->history)
        json_each (change, is_typing(event) ? json_object_get(event, "files") : NULL)
            if (json_text_is(change, "path", name))
                return TRUE;
    return FALSE;
}

static void add_unfounded(json_t *found, const Job *job, const char *place, const char *text)
{
    g_autoptr(Claims) claims = unfounded_in(job, text);
    if (!claims_are_settled(claims))
        json_object_set_new(found, place, claims_left(claims));
}

json_t *check_grounding(const Job *job, const json_t *report)
{
    json_t *found = json_object();
    /* With no material, the work is the model's own: a poem or a sum has no source to be true to. */
    if (json_array_size(job->inputs) == 0 && !briefing_asks(job, ASKS_KNOWLEDGE))
        return found;
    const char *name;
    json_t *before;
    json_object_foreach (job->step->written, name, before) {
        g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
        gboolean is_checked = desk_is_prose(path) || (tables_can_read(path) && was_typed(job, name));
        g_autofree char *text =
            is_checked && step_wrote_itself(job->step, name) ? desk_text(&job->desk, path, NULL) : NULL;
        /* In a data file, quotation marks and commas are syntax. */
        if (text)
            add_unfounded(found, job, path, desk_is_prose(path) ? text : g_strdelimit(text, "\",", ' '));
    }
    add_unfounded(found, job, THE_RESULT, json_text_or_empty(report, "result"));
    return found;
}

static char *marked(const Job *job, const char *text)
{
    g_autoptr(Claims) claims = unfounded_in(job, text);
    return claims_marked(claims, phrase_lookup(job->desk.language, "board.unverified_mark"));
}

/* The arguments of the `write` that made the file as it now is, marks aside; or NULL. */
static json_t *last_written(const Job *job, const char *name)
{
    Exchange exchange = {0};
    const json_t *last = NULL;
    json_each (event, job->step->history) {
        const json_t *call = call_behind(&exchange, event);
        json_each (change, json_object_get(event, "files"))
            if (json_text_is(change, "path", name) && !json_text_is(event, "type", "marked"))
                last = json_text_is(event, "tool", "write") ? call : NULL;
    }
    return last ? json5_parse(json_text_or_empty(last, "arguments"), NULL, NULL) : NULL;
}

/* The Markdown or HTML behind a document, which has the pictures and layout that its text lacks; or NULL. */
static char *source_of(const Job *job, const char *path)
{
    g_autoptr(json_t) written = last_written(job, path + strlen(OUTBOX));
    if (json_text(written, "content"))
        return references_expand(&(ToolCall){.desk = &job->desk}, json_text(written, "content"), NULL);
    g_autofree char *real = mounts_resolve(job->mounts, path, ACCESS_READ, NULL);
    g_autofree char *text = NULL;
    gboolean is_text =
        real && g_file_get_contents(real, &text, NULL, NULL) && g_utf8_validate(text, -1, NULL);
    return is_text && deliverable_is_page(path, text) ? g_steal_pointer(&text) : NULL;
}

/* Where markup hides a claim from the source, a mark matters more than the layout. */
static char *text_to_mark(const Job *job, const char *path, const json_t *unfounded)
{
    g_autofree char *source = source_of(job, path);
    g_autoptr(Claims) claims = source ? unfounded_in(job, source) : NULL;
    g_autoptr(json_t) left = claims ? claims_left(claims) : NULL;
    return json_array_size(left) >= json_array_size(unfounded) ? g_strdup(source)
                                                               : desk_text(&job->desk, path, NULL);
}

gboolean mark_unfounded(const Job *job, json_t *report, const json_t *found, GError **error)
{
    g_autofree char *result = marked(job, json_text_or_empty(report, "result"));
    json_set_text(report, "result", result);
    const char *path;
    json_t *claims;
    json_object_foreach ((json_t *)found, path, claims) {
        g_autofree char *text = g_str_equal(path, THE_RESULT) ? NULL : text_to_mark(job, path, claims);
        g_autofree char *with_marks = text ? marked(job, text) : NULL;
        if (with_marks && !deliverable_write(&job->desk, path, with_marks, error))
            return FALSE;
    }
    return TRUE;
}

char *marked_markdown_of(const Job *job, const char *path)
{
    g_autofree char *source = source_of(job, path);
    return source && !deliverable_is_page(path, source) ? marked(job, source) : NULL;
}
