/* sql: one SELECT over the visible files. A file is loaded only once SQLite asks for its table, so a bad or
 * huge one costs an unrelated query nothing. */
#include "documents/tables.h"
#include "tools/builtin.h"

#define NO_SUCH_TABLE "no such table: "

enum {
    SHOWN_ROWS = 50,
    SHOWN_SAVED_ROWS = 5,
};

typedef struct {
    const Desk *desk;
    Tables *tables;
    GPtrArray *unloaded; /* mounted paths */
} Library;

static char *stem_of(const char *name)
{
    const char *base = strrchr(name, '/') + 1;
    return g_utf8_make_valid(base, strrchr(base, '.') - base);
}

static GPtrArray *table_files(const Desk *desk)
{
    g_autoptr(GPtrArray) all = mounts_list(desk->mounts);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->len; i++)
        if (tables_can_read(all->pdata[i]))
            g_ptr_array_add(names, g_strdup(all->pdata[i]));
    return names;
}

/* The first file with the longest stem that `table` is, or starts with as in "book_Sheet2"; else -1. */
static int file_for(const Library *library, const char *table)
{
    int best = -1;
    gsize longest = 0;
    table += g_ascii_strncasecmp(table, "_sqlite", strlen("_sqlite")) == 0;
    for (guint i = 0; i < library->unloaded->len; i++) {
        g_autofree char *stem = stem_of(library->unloaded->pdata[i]);
        gsize length = strlen(stem);
        if (length > longest && g_ascii_strncasecmp(table, stem, length) == 0 &&
            (!table[length] || table[length] == '_')) {
            best = (int)i;
            longest = length;
        }
    }
    return best;
}

static gboolean load(Library *library, int index, GError **error)
{
    g_autofree char *name = g_ptr_array_steal_index(library->unloaded, (guint)index);
    g_autofree char *path = mounts_resolve(library->desk->mounts, name, ACCESS_READ, error);
    return path && tables_add(library->tables, path, name, error);
}

static json_t *unloaded_stems(const Library *library)
{
    json_t *stems = json_array();
    for (guint i = 0; i < library->unloaded->len; i++) {
        g_autofree char *stem = stem_of(library->unloaded->pdata[i]);
        json_append_text(stems, stem);
    }
    return stems;
}

/* So that the model sees the columns of the table that it most likely meant. */
static void load_nearest(Library *library, const char *table)
{
    g_autoptr(json_t) stems = unloaded_stems(library);
    g_auto(GStrv) names = json_to_strv(stems);
    g_autofree char *asked = text_clip(table, 100);
    int index = *names ? file_for(library, text_nearest(asked, (const char *const *)names)) : -1;
    if (index >= 0)
        load(library, index, NULL);
}

static void append_identifier(GString *out, const char *before, const char *name)
{
    g_autofree char *quoted = sql_identifier(name);
    g_string_append_printf(out, "%s%s", before, quoted);
}

static void explain(const Library *library, const GError *problem, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    const GPtrArray *loaded = tables_list(library->tables);
    for (guint i = 0; i < loaded->len; i++) {
        const Table *table = loaded->pdata[i];
        append_identifier(out, "\n", table->name);
        for (guint j = 0; j < table->columns->len; j++)
            append_identifier(out, j ? ", " : "(", ((const Column *)table->columns->pdata[j])->name);
        g_string_append_c(out, ')');
    }
    g_autoptr(json_t) stems = unloaded_stems(library);
    json_each (stem, stems)
        append_identifier(out, "\n", json_string_value(stem));
    g_autofree char *message = g_strdup_printf("%s\n%s%s", problem->message,
                                               out->len ? "Tables:" : "No file holds a table.", out->str);
    g_autofree char *clipped = text_clip(message, page_room(library->desk));
    fail(error, problem->code, "%s", clipped);
}

static json_t *query_loading(Library *library, const Query *query, gsize most, GError **error)
{
    for (;;) {
        g_autoptr(GError) problem = NULL;
        json_t *result = tables_query(library->tables, query, most, &problem);
        if (result)
            return result;
        const char *missing = strstr(problem->message, NO_SUCH_TABLE);
        int index = missing ? file_for(library, missing + strlen(NO_SUCH_TABLE)) : -1;
        if (index < 0) {
            if (missing)
                load_nearest(library, missing + strlen(NO_SUCH_TABLE));
            explain(library, problem, error);
        }
        if (index < 0 || !load(library, index, error))
            return NULL;
    }
}

/* A model that saved outbox/sales.csv must not take inbox/sales.json's rows for its own. */
static void note_namesakes(ToolCall *call, const Library *library)
{
    const GPtrArray *loaded = tables_list(library->tables);
    for (guint i = 0; i < loaded->len; i++) {
        const Table *table = loaded->pdata[i];
        int index = file_for(library, table->name);
        g_autofree char *stem = index < 0 ? NULL : stem_of(library->unloaded->pdata[index]);
        if (!stem || g_ascii_strcasecmp(stem, table->name) != 0)
            continue;
        g_autofree char *note = phrase(call->desk->language, "tools.sql.namesake", "table", table->name,
                                       "file", table->file, "other", library->unloaded->pdata[index], NULL);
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

static gboolean save(ToolCall *call, Tables *tables, const Query *query, const DeskFile *file, GError **error)
{
    if (tables_save(tables, query, file->path, error) < 0)
        return FALSE;
    g_autofree char *note = phrase(call->desk->language, "tools.sql.saved", "path", file->name, NULL);
    page_add_line(call, note);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Desk *desk = call->desk;
    const char *output = json_text_or_empty(call->arguments, "output");
    g_auto(DeskFile) file = *output ? desk_file(desk, output, ACCESS_WRITE, error) : (DeskFile){0};
    if (*output && !file.path)
        return TOOL_FAILED;
    g_autoptr(Tables) tables = tables_new(&desk->reading);
    g_autoptr(GPtrArray) unloaded = table_files(desk);
    Library library = {desk, tables, unloaded};
    Query query = {
        .sql = json_text(call->arguments, "query"), .deadline = call->deadline, .cancel = desk->cancel};
    g_autoptr(json_t) result =
        query_loading(&library, &query, *output ? SHOWN_SAVED_ROWS : SHOWN_ROWS, error);
    if (!result || (*output && !save(call, tables, &query, &file, error)))
        return TOOL_FAILED;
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
