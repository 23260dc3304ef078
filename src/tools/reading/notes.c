/* Taking notes and merging them are one form: numbered items go in, and fewer come out, each citing its own.
 */
#include "tools/reading/notes.h"

#include "base/phrases.h"
#include "memory/passages.h"
#include "tools/reading/cite.h"
#include "tools/report.h"

enum {
    MOST_NOTES = 8,
    SMALL_MERGED_NOTES = 4,
    MOST_OBJECTIONS = 6,
};

typedef struct {
    json_t *items;      /* notes, each with the text that the model is shown as "shown" */
    json_t *objections; /* for a small model, which cannot tell them, these pass by it unchanged */
    gboolean small;
    gboolean is_merge;
} Notebook;

static void notebook_free(gpointer data)
{
    Notebook *notebook = data;
    json_decref(notebook->items);
    json_decref(notebook->objections);
    g_free(notebook);
}

const char *note_text(const json_t *note)
{
    const char *point = json_text(note, "point");
    return point ? point : json_text_or_empty(json_array_get(json_object_get(note, "quotes"), 0), "text");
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

static json_t *written_notes(const Notebook *notebook, const json_t *answer, GError **error)
{
    json_t *notes = json_array();
    json_each (given, json_object_get(answer, "notes")) {
        json_t *note = notebook->small
                           ? cite_by_overlap(json_text(given, "point"), notebook->items, notebook->is_merge)
                           : cite_by_number(given, notebook->items, error);
        if (!note && !notebook->small) {
            json_decref(notes);
            return NULL;
        }
        cite_add_distinct(notes, note);
    }
    return notes;
}

/* What a small model said may all be unfounded. Then the best items stand for themselves. */
static void keep_items(json_t *notes, const json_t *items, gsize most)
{
    json_each (item, items) {
        if (json_array_size(notes) >= most)
            return;
        json_t *note = json_copy(item);
        json_object_del(note, "shown");
        json_array_append_new(notes, note);
    }
}

static ToolStatus keep_notes(ToolCall *call, GError **error)
{
    const Notebook *notebook = call->tool->data;
    json_t *notes = written_notes(notebook, call->arguments, error);
    if (!notes)
        return TOOL_FAILED;
    if (!json_object_get(call->arguments, "notes"))
        keep_items(notes, notebook->items, G_MAXSIZE);
    else if (notebook->small && json_array_size(notes) == 0)
        keep_items(notes, notebook->items, notebook->is_merge ? SMALL_MERGED_NOTES : 1);
    keep_items(notes, notebook->objections, json_array_size(notes) + MOST_OBJECTIONS);
    g_autofree char *text = notes_as_text(notes);
    call->report = json_pack("{ss ss so}", "status", REPORT_DONE, "result", text, "data", notes);
    return TOOL_DONE;
}

static json_t *notes_schema(const Notebook *notebook)
{
    json_t *members = json_pack("{s{ss si si}}", "point", "type", "string", "minLength", 1, "maxLength",
                                notebook->small ? 200 : 400);
    json_t *required = json_pack("[s]", "point");
    if (!notebook->small) {
        json_object_update_new(members, json_pack("{s{ss s{ss si si} si si} s{ss}}", "from", "type", "array",
                                                  "items", "type", "integer", "minimum", 1, "maximum",
                                                  (int)MAX(json_array_size(notebook->items), 1), "minItems",
                                                  1, "maxItems", 30, "disputed", "type", "boolean"));
        json_append_text(required, "from");
    }
    int most = !notebook->small ? MOST_NOTES : notebook->is_merge ? SMALL_MERGED_NOTES : 1;
    return json_pack("{ss s{s{ss s{ss so so} si}}}", "type", "object", "properties", "notes", "type", "array",
                     "items", "type", "object", "properties", members, "required", required, "maxItems",
                     most);
}

/* The instruction is the same for every part, so it goes in the prefix that stays cached. */
static json_t *notes_messages(const FormJob *job, const Notebook *notebook)
{
    gsize each = MAX(job->desk->page_tokens * 2 / MAX(json_array_size(notebook->items), 1), 20);
    g_autoptr(GString) numbered = g_string_new(NULL);
    json_each (item, notebook->items) {
        g_autofree char *shown = text_clip(json_text(item, "shown"), notebook->is_merge ? each : G_MAXINT32);
        g_string_append_printf(numbered, "%zu. %s\n", item_index + 1, shown);
    }
    g_autofree char *name =
        g_strconcat(notebook->is_merge ? "reading.merge" : "reading.notes", job->small ? "_small" : "", NULL);
    g_autofree char *system = phrase(job->desk->language, name, "request", job->instruction, NULL);
    return json_pack("[{ss ss} {ss ss}]", "role", "system", "content", system, "role", "user", "content",
                     g_strchomp(numbered->str));
}

static Sheet *notes_sheet(const FormJob *job, json_t *all, gboolean is_merge)
{
    g_autoptr(json_t) owned = all;
    Notebook *notebook =
        g_memdup2(&(Notebook){json_array(), json_array(), job->small, is_merge}, sizeof(Notebook));
    gsize tokens = 0;
    json_each (item, owned) {
        gboolean passes_by = job->small && json_flag(item, "disputed");
        json_array_append(passes_by ? notebook->objections : notebook->items, item);
        tokens += passes_by ? 0 : text_tokens(json_text(item, "shown"));
    }
    /* Where there is nothing to shorten, the items go on as they are. */
    gboolean is_short = is_merge && json_array_size(notebook->items) <= SMALL_MERGED_NOTES &&
                        tokens <= job->desk->page_tokens / 4;
    gboolean needs_model = !is_short && json_array_size(notebook->items);
    json_t *schema = notes_schema(notebook);
    if (needs_model)
        json_object_set_new(schema, "required", json_pack("[s]", "notes"));
    if (needs_model && job->small)
        json_object_set_new(json_object_get(json_object_get(schema, "properties"), "notes"), "minItems",
                            json_integer(1));
    Sheet *sheet = sheet_new(is_merge ? "merge" : "notes", schema, notes_messages(job, notebook), keep_notes);
    sheet->tool.data = notebook;
    sheet->free_data = notebook_free;
    sheet->answer = needs_model ? NULL : json_object();
    sheet->max_tokens = job->small && !is_merge ? 450 : 2000;
    return sheet;
}

static Sheet *prepare_notes(const FormJob *job, G_GNUC_UNUSED GError **error)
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
    return notes_sheet(job, items, FALSE);
}

static json_t *merge_item(const json_t *note, gboolean small)
{
    json_t *item = json_copy((json_t *)note);
    g_autofree char *files = json_join(json_object_get(note, "files"), ", ");
    g_autofree char *some_files = text_clip(files, 25);
    json_object_set_new(item, "shown",
                        small
                            ? json_string(note_text(note))
                            : json_sprintf("[%s%s] %s", some_files,
                                           json_flag(note, "disputed") ? "; disputed" : "", note_text(note)));
    return item;
}

static Sheet *prepare_merge(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    json_t *items = json_array();
    json_each (report, job->earlier) {
        const json_t *notes = json_object_get(report, "data");
        g_autoptr(json_t) plain = json_pack("[{ss? sO? s[]}]", "point", json_text(report, "result"), "files",
                                            json_object_get(report, "sources"), "quotes");
        json_each (note, notes || text_is_blank(json_text(report, "result")) ? notes : plain)
            json_array_append_new(items, merge_item(note, job->small));
    }
    return notes_sheet(job, items, TRUE);
}

const Form form_notes = {"notes", prepare_notes};
const Form form_merge = {"merge", prepare_merge};
