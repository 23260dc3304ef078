/* A query's result as a file, which appears whole or not at all. */
#include "base/files.h"
#include "documents/markdown.h"
#include "documents/query.h"
#include "documents/sheet.h"

#include <fcntl.h>

enum {
    FLUSH_SIZE = 1 << 16
};

typedef struct Saver Saver;

typedef struct {
    const char *extensions;
    const char *opening, *closing;
    void (*append_row)(Saver *saver, const json_t *cells);
    char delimiter;
} TextFormat;

struct Saver {
    const TextFormat *format;
    const char *name;
    int fd;
    GString *out;
    json_t *keys; /* the column names, made distinct */
    gint64 rows;  /* so far, with the header */
    gint64 written;
};

static void append_delimited_cell(Saver *saver, const json_t *cell, gboolean alone)
{
    g_autofree char *plain = result_cell_text(cell);
    g_autoptr(GString) text = g_string_new(plain);
    if (json_is_string(cell) && starts_like_formula(plain))
        g_string_prepend_c(text, '\'');
    /* With no commas around it to tell, 1.234 could be read back as a thousand and more. */
    Number number;
    if (json_is_real(cell) && saver->format->delimiter != ',' && number_parse(plain, CLUE_NONE, &number) &&
        number.clue == CLUE_AMBIGUOUS && !strchr(plain, 'e'))
        g_string_append_c(text, '0');
    gboolean quoted = strpbrk(plain, ",;|\t\"\r\n") || *plain == ' ' || (alone && !*plain);
    if (quoted)
        g_string_replace(text, "\"", "\"\"", 0);
    g_string_append_printf(saver->out, quoted ? "\"%s\"" : "%s", text->str);
}

static void append_delimited(Saver *saver, const json_t *cells)
{
    json_each (cell, cells) {
        if (cell_index)
            g_string_append_c(saver->out, saver->format->delimiter);
        append_delimited_cell(saver, cell, json_array_size(cells) == 1);
    }
    g_string_append_c(saver->out, '\n');
}

static void append_object(Saver *saver, const json_t *cells, const char *before, const char *after)
{
    g_autoptr(json_t) object = json_object();
    json_each (cell, cells)
        json_object_set(object, json_string_value(json_array_get(saver->keys, cell_index)), cell);
    g_autofree char *text = json_to_text(object);
    if (saver->rows)
        g_string_append_printf(saver->out, "%s%s%s", before, text, after);
}

static void append_json(Saver *saver, const json_t *cells)
{
    append_object(saver, cells, saver->rows > 1 ? ",\n  " : "\n  ", "");
}

static void append_json_line(Saver *saver, const json_t *cells)
{
    append_object(saver, cells, "", "\n");
}

static void append_markdown(Saver *saver, const json_t *cells)
{
    markdown_append_row(saver->out, cells, !saver->rows);
}

/* Excel takes a file for UTF-8 only if it starts with the byte-order mark. */
static const TextFormat FORMATS[] = {
    {"csv", "\uFEFF", "", append_delimited, ','},    {"tsv tab", "\uFEFF", "", append_delimited, '\t'},
    {"json", "[", "\n]\n", append_json, 0},          {"jsonl ndjson", "", "", append_json_line, 0},
    {"md markdown txt", "", "", append_markdown, 0},
};

static gboolean flush(Saver *saver, GError **error)
{
    saver->written += (gint64)saver->out->len;
    if (saver->written > (gint64)MOST_STREAMED_MIB * MEBIBYTE)
        return fail(error, CADRE_ERROR_FAILED, "The result is over the limit of %d MiB.", MOST_STREAMED_MIB);
    gboolean written = files_write_all(saver->fd, saver->out->str, saver->out->len);
    g_string_truncate(saver->out, 0);
    return written || fail_errno(error, saver->name);
}

static gboolean take_row(json_t *cells, gpointer data, GError **error)
{
    Saver *saver = data;
    if (!saver->rows) {
        g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        json_each (cell, cells) {
            g_autofree char *key = database_unique_name(taken, json_string_value(cell));
            json_append_text(saver->keys, key);
        }
    }
    saver->format->append_row(saver, cells);
    saver->rows++;
    return saver->out->len < FLUSH_SIZE || flush(saver, error);
}

static json_t *save_text(const Saving *saving, int fd, GError **error)
{
    for (const TextFormat *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++) {
        if (!has_extension(saving->name, format->extensions))
            continue;
        g_autoptr(GString) out = g_string_new(format->opening);
        g_autoptr(json_t) keys = json_array();
        Saver saver = {format, saving->name, fd, out, .keys = keys};
        g_autoptr(json_t) result =
            query_run(saving->tables, saving->queries, saving->most, take_row, &saver, error);
        g_string_append(out, format->closing);
        return result && flush(&saver, error) ? g_steal_pointer(&result) : NULL;
    }
    fail(error, CADRE_ERROR_FAILED, "%s must end with .csv, .tsv, .json, .jsonl, .md or .xlsx.",
         saving->name);
    return NULL;
}

static json_t *save(Saving saving, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *draft = g_build_filename(folder, ".cadre-XXXXXX", NULL);
    g_auto(Fd) fd =
        g_mkdir_with_parents(folder, 0777) ? -1 : g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    if (fd < 0) {
        fail_errno(error, name);
        return NULL;
    }
    saving.name = name;
    g_autoptr(json_t) result = saving.titles || has_extension(name, "xlsx") ? save_xlsx(&saving, draft, error)
                                                                            : save_text(&saving, fd, error);
    if (result && (rename(draft, path) == 0 || fail_errno(error, name)))
        return g_steal_pointer(&result);
    unlink(draft);
    return NULL;
}

json_t *tables_query(Tables *tables, const Query *query, gsize most, GError **error)
{
    return query->output ? save((Saving){tables, query, .count = 1, .most = most}, query->output, error)
                         : query_run(tables, query, most, NULL, NULL, error);
}

gint64 tables_save(Tables *tables, const Query *query, const char *path, GError **error)
{
    g_autoptr(json_t) result = save((Saving){tables, query, .count = 1}, path, error);
    return result ? json_int(result, "total") : -1;
}

gboolean tables_save_sheets(Tables *tables, const Query *queries, const char *const *titles, gsize count,
                            const char *path, GError **error)
{
    if (!count)
        return fail(error, CADRE_ERROR_FAILED, "A workbook needs at least one table.");
    g_autoptr(json_t) result = save((Saving){tables, queries, titles, .count = count}, path, error);
    return result != NULL;
}
