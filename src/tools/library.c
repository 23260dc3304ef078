#include "tools/library.h"

#include "tools/builtin.h"

#define NO_SUCH_TABLE "no such table: "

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

json_t *library_query(Library *library, const Query *query, gsize most, GError **error)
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

json_t *library_query_sound(Library *library, const Query *query, gsize most, GError **error)
{
    g_autoptr(json_t) result = library_query(library, query, most, error);
    const char *column = json_object_iter_key(json_object_iter(json_object_get(result, "unreadable")));
    if (!column || g_regex_match_simple("\\btypeof\\s*\\(", query->sql, G_REGEX_CASELESS, 0))
        return g_steal_pointer(&result);
    fail(error, CADRE_ERROR_INPUT,
         "The column %s holds cells that could not be read, which would count as zero. Say what becomes of "
         "them, as with WHERE typeof(x) != 'text'.",
         column);
    return NULL;
}

const char *library_namesake(const Library *library, const Table *table)
{
    int index = file_for(library, table->name);
    g_autofree char *stem = index < 0 ? NULL : stem_of(library->unloaded->pdata[index]);
    return stem && g_ascii_strcasecmp(stem, table->name) == 0 ? library->unloaded->pdata[index] : NULL;
}

Library library_open(const Desk *desk)
{
    return (Library){desk, tables_new(&desk->reading), table_files(desk)};
}

void library_clear(Library *library)
{
    tables_free(library->tables);
    g_ptr_array_unref(library->unloaded);
}

Query call_query(const ToolCall *call, const char *sql)
{
    return (Query){.sql = sql, .deadline = call->deadline, .cancel = call->desk->cancel};
}
