/* Messages as a file: a page to read, or a table in any format that a query can be saved in. */
#include "board/org/overview.h"

#include "base/error.h"
#include "base/files.h"
#include "documents/export.h"
#include "documents/tables.h"

#include <sqlite3.h>

/* Each is a block of code, so nothing in a name or a message is taken for markup. */
static gboolean export_page(const json_t *messages, const char *path, GError **error)
{
    g_autoptr(GString) markdown = g_string_new(NULL);
    json_each (message, messages) {
        g_autofree char *files = json_join(json_object_get(message, "files"), "\n");
        g_autoptr(GString) block = g_string_new(NULL);
        g_string_printf(block, "%s → %s  %s  (%s)\n\n%s\n%s", json_text(message, "from"),
                        json_text(message, "to"), json_text(message, "kind"), json_text(message, "by"),
                        json_text(message, "content"), files);
        g_string_replace(block, "\r", "", 0);
        g_string_replace(block, "\n", "\n    ", 0);
        g_string_append_printf(markdown, "### %ld · %s\n\n    %s\n\n", (long)json_int(message, "id"),
                               json_text(message, "time"), block->str);
    }
    g_autofree char *page = export_html(&(Export){.markdown = markdown->str}, error);
    return page && files_write(path, page, -1, error);
}

static gboolean export_table(const json_t *messages, const char *path, GError **error)
{
    static const char *const columns[] = {"id",   "time",    "from",  "to",  "by",
                                          "kind", "content", "files", "read"};
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
        g_string_append_printf(sql, "%sjson_extract(value, '$.%s') AS \"%s\"", i ? ", " : "", columns[i],
                               columns[i]);
    g_autofree char *text = json_to_text(messages);
    char *rows = sqlite3_mprintf(" FROM json_each(%Q)", text);
    g_string_append(sql, rows);
    sqlite3_free(rows);
    g_autoptr(Tables) tables = tables_new(&(Reading){0});
    return tables_save(tables, &(Query){.sql = sql->str}, path, error) >= 0;
}

gboolean messages_export(const json_t *messages, const char *path, GError **error)
{
    if (g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return export_page(messages, path, error);
    if (g_regex_match_simple("\\.(csv|tsv|jsonl?|md|xlsx)$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return export_table(messages, path, error);
    return fail(error, CADRE_ERROR_INPUT,
                _("%s must end with .csv, .tsv, .xlsx, .json, .jsonl, .md or .html."), path);
}
