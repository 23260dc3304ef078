/* Taking notes and merging them are one form: numbered items go in, and fewer come out, each citing its own.
 */
#include "tools/reading/notes.h"

#include "base/phrases.h"
#include "memory/passages.h"
#include "tools/forms/filling.h"
#include "tools/reading/cite.h"
#include "tools/reading/themes.h"
#include "tools/report.h"

enum {
    MOST_NOTES = 8,
    SMALL_NOTES = 2,
    MOST_CARRIED = 60, /* by a merge that code makes below the root */
};

const char *note_text(const json_t *note)
{
    const char *point = json_text(note, "point");
    return point ? point : json_text_or_empty(json_array_get(json_object_get(note, "quotes"), 0), "text");
}

static json_t *passage_items(const FormJob *job)
{
    const char *file = json_text(job->material, "file");
    json_t *items = json_array();
    json_each (passage, json_object_get(job->material, "passages")) {
        g_autofree char *shown = passage_line(passage);
        json_t *quote =
            json_pack("{ss sO sO* sO}", "file", file, "line", json_object_get(passage, "line"), "speaker",
                      json_object_get(passage, "speaker"), "text", json_object_get(passage, "text"));
        json_array_append_new(items,
                              json_pack("{ss sb s[s] s[o]}", "shown", shown, "disputed",
                                        json_flag(passage, "disputed"), "files", file, "quotes", quote));
    }
    return items;
}

static json_t *note_item(const json_t *note)
{
    json_t *item = json_copy((json_t *)note);
    g_autofree char *files = json_join(json_object_get(note, "files"), ", ");
    g_autofree char *some_files = text_clip(files, 25);
    json_object_set_new(item, "shown",
                        json_sprintf("[%s%s] %s", some_files, json_flag(note, "disputed") ? "; disputed" : "",
                                     note_text(note)));
    return item;
}

/* An open loop's result is one note, with no quotation. */
static json_t *note_items(const FormJob *job)
{
    json_t *items = json_array();
    json_each (report, job->earlier) {
        const json_t *notes = json_object_get(report, "data");
        g_autoptr(json_t) plain = json_pack("[{ss? sO? s[]}]", "point", json_text(report, "result"), "files",
                                            json_object_get(report, "sources"), "quotes");
        json_each (note, notes || json_text(report, "failed") ? notes : plain)
            json_array_append_new(items, note_item(note));
    }
    return items;
}

static gboolean is_merge(const FormJob *job)
{
    return !json_text(job->material, "file");
}

static json_t *items_of(const FormJob *job)
{
    return is_merge(job) ? note_items(job) : passage_items(job);
}

/* Those that are disputed, or those that are not, as notes of their own. */
static json_t *items_as_notes(const json_t *items, gboolean are_disputed)
{
    json_t *notes = json_array();
    json_each (item, items) {
        if (json_flag(item, "disputed") != are_disputed)
            continue;
        json_array_append_new(notes, json_copy(item));
        json_object_del(json_array_get(notes, json_array_size(notes) - 1), "shown");
    }
    return notes;
}

static char *notes_as_text(const json_t *notes)
{
    GString *text = g_string_new(NULL);
    json_each (note, notes) {
        g_string_append_printf(text, "%s- %s", note_index ? "\n" : "", note_text(note));
        const json_t *quotes = json_object_get(note, "quotes");
        json_each (quote, quotes)
            g_string_append_printf(text, " (%s:%d)", json_text(quote, "file"), (int)json_int(quote, "line"));
        json_each (file, json_array_size(quotes) ? NULL : json_object_get(note, "files"))
            g_string_append_printf(text, " (%s)", json_string_value(file));
    }
    return g_string_free(text, FALSE);
}

static ToolStatus hand_on(ToolCall *call, json_t *notes)
{
    g_autofree char *text = notes_as_text(notes);
    call->report = json_pack("{ss ss sO}", "status", REPORT_DONE, "result", text, "data", notes);
    return TOOL_DONE;
}

static ToolStatus take_cited_notes(ToolCall *call, GError **error)
{
    g_autoptr(json_t) items = items_of(filling_job(call));
    g_autoptr(json_t) notes = json_array();
    json_each (given, json_object_get(call->arguments, "notes"))
        if (json_array_append_new(notes, cite_by_number(given, items, error)))
            return TOOL_FAILED;
    return hand_on(call, notes);
}

/* An interviewer's question helps a reader, but is nobody's point. */
static json_t *statements_in(const json_t *items)
{
    json_t *statements = json_array();
    json_each (item, items)
        if (!passage_is_question(json_text(item, "shown")))
            json_array_append(statements, item);
    return statements;
}

/* A small model cannot tell an objection, so those that code found pass by it. Where all that it said is
 * unfounded, the passages that bear most on the request stand for themselves. */
static ToolStatus take_small_notes(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(json_t) all = passage_items(job);
    g_autoptr(json_t) items = statements_in(all);
    g_autoptr(json_t) notes = json_array();
    json_each (given, json_object_get(call->arguments, "notes"))
        if (!passage_is_question(json_text(given, "point")))
            cite_add_distinct(notes, cite_by_overlap(json_text(given, "point"), items));
    g_autoptr(json_t) passages = items_as_notes(items, FALSE);
    g_autoptr(json_t) stand_in =
        themes_of(passages, job->instruction, json_array_size(notes) ? 0 : SMALL_NOTES);
    g_autoptr(json_t) objections = items_as_notes(items, TRUE);
    json_array_extend(notes, stand_in);
    json_array_extend(notes, objections);
    return hand_on(call, notes);
}

static ToolStatus take_notes_unaided(ToolCall *call, GError **error)
{
    ToolStatus status = take_small_notes(call, error);
    json_object_set_new(call->report, "by_code", json_true());
    return status;
}

/* Themes are best found among all the notes, so they are carried up to the root for as long as they are few.
 * Results of open loops are all needed, and are never thinned. */
static ToolStatus merge_by_code(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const FormJob *job = filling_job(call);
    g_autoptr(json_t) items = items_of(job);
    g_autoptr(json_t) merged = json_array();
    gboolean is_root = json_flag(job->material, "root");
    for (gboolean are_disputed = FALSE; are_disputed <= TRUE; are_disputed++) {
        g_autoptr(json_t) notes = items_as_notes(items, are_disputed);
        gboolean are_quoted = json_array_size(json_object_get(json_array_get(notes, 0), "quotes")) > 0;
        gboolean is_thinned = job->small && are_quoted && (is_root || json_array_size(notes) > MOST_CARRIED);
        g_autoptr(json_t) themes =
            is_thinned ? themes_of(notes, job->instruction, is_root ? MOST_NOTES : MOST_CARRIED) : NULL;
        json_array_extend(merged, is_thinned ? themes : notes);
    }
    return hand_on(call, merged);
}

static json_t *notes_schema(const FormJob *job, gsize items)
{
    json_t *members = json_pack("{s{ss si si}}", "point", "type", "string", "minLength", 1, "maxLength",
                                job->small ? 160 : 400);
    if (!job->small)
        json_object_update_new(members,
                               json_pack("{s{ss s{ss si si} si si} s{ss}}", "from", "type", "array", "items",
                                         "type", "integer", "minimum", 1, "maximum", (int)items, "minItems",
                                         1, "maxItems", 30, "disputed", "type", "boolean"));
    return filling_object(json_pack("{s{ss so si si}}", "notes", "type", "array", "items",
                                    filling_object(members), "minItems", job->small, "maxItems",
                                    job->small ? SMALL_NOTES : MOST_NOTES));
}

/* The instruction is the same for every part, so it goes in the prefix that stays cached. */
static Sheet *ask_for_notes(const FormJob *job, const json_t *items, const char *prompt)
{
    gsize each =
        is_merge(job) ? MAX(job->desk->page_tokens * 3 / 2 / json_array_size(items), 12) : G_MAXINT32;
    g_autoptr(GString) numbered = g_string_new(NULL);
    json_each (item, items) {
        g_autofree char *shown = text_clip(json_text(item, "shown"), each);
        g_string_append_printf(numbered, "%zu. %s\n", item_index + 1, shown);
    }
    g_autofree char *guide = phrase(job->desk->language, prompt, "request", job->instruction, NULL);
    Sheet *sheet =
        filling_ask(job, is_merge(job) ? "merge" : "notes", notes_schema(job, json_array_size(items)), guide,
                    g_strchomp(numbered->str), job->small ? take_small_notes : take_cited_notes);
    sheet->max_tokens = job->small ? 1000 : MIN(2000, job->desk->page_tokens);
    return sheet;
}

static Sheet *prepare_notes(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    g_autoptr(json_t) items = passage_items(job);
    if (json_array_size(items) == 0)
        return filling_by_code(job, "notes", merge_by_code);
    /* It would only copy so few statements out. */
    g_autoptr(json_t) statements = statements_in(items);
    if (job->small && json_array_size(statements) <= SMALL_NOTES + 1 && json_flag(job->material, "whole"))
        return filling_by_code(job, "notes", take_notes_unaided);
    return ask_for_notes(job, items, job->small ? "reading.notes_small" : "reading.notes");
}

/* Plain results that fit are better passed on whole than retold. */
static gboolean needs_model(const FormJob *job, const json_t *items)
{
    gsize tokens = 0;
    gboolean are_quoted = FALSE;
    json_each (item, items) {
        tokens += text_tokens(json_text(item, "shown"));
        are_quoted |= json_array_size(json_object_get(item, "quotes")) > 0;
    }
    return !job->small && json_array_size(items) > 1 && (are_quoted || tokens > job->desk->page_tokens);
}

static Sheet *prepare_merge(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    g_autoptr(json_t) items = note_items(job);
    return needs_model(job, items) ? ask_for_notes(job, items, "reading.merge")
                                   : filling_by_code(job, "merge", merge_by_code);
}

const Form form_notes = {"notes", prepare_notes};
const Form form_merge = {"merge", prepare_merge};
