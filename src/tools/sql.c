/* sql: one SELECT over the visible files. */
#include "tools/builtin.h"
#include "tools/library.h"

enum {
    SHOWN_ROWS = 50,
    SHOWN_SAVED_ROWS = 5,
    MOST_NOTES = 4,
    EXAMPLE_TOKENS = 20,
};

/* A model that saved outbox/sales.csv must not take inbox/sales.json's rows for its own. */
static void note_namesakes(ToolCall *call, const Library *library)
{
    const GPtrArray *loaded = tables_list(library->tables);
    for (guint i = 0; i < loaded->len; i++) {
        const Table *table = loaded->pdata[i];
        const char *other = library_namesake(library, table);
        if (!other)
            continue;
        g_autofree char *note = phrase(call->desk->language, "tools.sql.namesake", "table", table->name,
                                       "file", table->file, "other", other, NULL);
        page_add_line(call, note);
    }
}

static void show(ToolCall *call, const json_t *result)
{
    g_autofree char *markdown = rows_to_markdown(result);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(markdown), "\n", -1);
    gint64 added = 0;
    while (lines[added] && page_add_line(call, lines[added]))
        added++;
    gint64 shown = MAX(added - 2, 0); /* the header takes two lines */
    gint64 total = json_int(result, "total");
    phrase_append(call->text, call->desk->language, shown < total ? "tools.sql.some" : "tools.sql.all",
                  "shown", NUMBER_TEXT(shown), "total", NUMBER_TEXT(total), NULL);
    call->empty = total == 0;
}

/* SQLite's arithmetic takes such a cell for zero, and says nothing. */
static void note_unreadable(ToolCall *call, const json_t *result)
{
    const char *name;
    json_t *cells;
    int noted = 0;
    json_object_foreach (json_object_get(result, "unreadable"), name, cells) {
        if (noted++ == MOST_NOTES)
            return;
        g_autofree char *column = sql_identifier(name);
        g_autofree char *quoted = json_to_text(json_object_get(cells, "example"));
        g_autofree char *example = text_clip(quoted, EXAMPLE_TOKENS);
        g_autofree char *note =
            phrase(call->desk->language, "tools.sql.unreadable", "column", column, "count",
                   NUMBER_TEXT(json_int(cells, "count")), "example", example, NULL);
        page_add_line(call, note);
    }
}

static void note_saved(ToolCall *call, const DeskFile *file)
{
    g_autofree char *note = phrase(call->desk->language, "tools.sql.saved", "path", file->name, NULL);
    page_add_line(call, note);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Desk *desk = call->desk;
    const char *output = json_text_or_empty(call->arguments, "output");
    g_auto(DeskFile) file = *output ? desk_file(desk, output, ACCESS_WRITE, error) : (DeskFile){0};
    if (*output && !file.path)
        return TOOL_FAILED;
    g_auto(Library) library = library_open(desk);
    Query query = call_query(call, json_text(call->arguments, "query"));
    query.output = file.path;
    g_autoptr(json_t) result =
        library_query(&library, &query, *output ? SHOWN_SAVED_ROWS : SHOWN_ROWS, error);
    if (!result)
        return TOOL_FAILED;
    if (*output)
        note_saved(call, &file);
    note_unreadable(call, result);
    note_namesakes(call, &library);
    show(call, result);
    return TOOL_DONE;
}

const Tool sql_tool = {
    .name = "sql",
    .schema = ARGUMENTS(TEXT_ARGUMENT("query") "," TEXT_ARGUMENT("output"), "\"query\""),
    .effect = EFFECT_WRITES,
    .run = run,
};
