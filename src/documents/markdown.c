#include "documents/markdown.h"

#include "documents/query.h"

static void append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        /* Within a word, an underscore means nothing; nor does an ampersand before a space. */
        gboolean inside = at > text && (g_ascii_isalnum(at[-1]) || at[-1] & 0x80) &&
                          (g_ascii_isalnum(at[1]) || at[1] & 0x80);
        if (strchr("\\|`*[]<~", *at) || (*at == '_' && !inside) || (*at == '&' && at[1] != ' '))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at == '\n' || *at == '\r' ? ' ' : *at);
    }
}

static void append_rule(GString *out, gsize columns)
{
    for (gsize i = 0; i < columns; i++)
        g_string_append(out, "| --- ");
    g_string_append(out, "|\n");
}

void markdown_append_sheet(GString *out, const Worksheet *sheet)
{
    gsize start = out->len;
    for (guint i = 0; i < sheet->rows->len; i++) {
        Row row = sheet_row(sheet, i);
        gboolean first = out->len == start;
        for (guint column = 0; column < row.count; column++) {
            Cell cell = row_cell(&row, column);
            gsize at = out->len;
            g_string_append_printf(out, "| %.*s %s", (int)cell.size, cell.text,
                                   column + 1 < row.count ? "" : "|");
            g_strdelimit(out->str + at, "\r\n", ' ');
        }
        g_string_append(out, row.count ? "\n" : "");
        if (first && row.count)
            append_rule(out, row.count);
    }
}

char *markdown_inline(const char *text)
{
    GString *out = g_string_new(NULL);
    append_escaped(out, text);
    return g_string_free(out, FALSE);
}

void markdown_append_row(GString *out, const json_t *cells, gboolean header)
{
    json_each (cell, cells) {
        g_autofree char *text = result_cell_text(cell);
        g_string_append(out, "| ");
        append_escaped(out, text);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
    if (header)
        append_rule(out, json_array_size(cells));
}

char *rows_to_markdown(const json_t *result)
{
    GString *out = g_string_new(NULL);
    markdown_append_row(out, json_object_get(result, "columns"), TRUE);
    json_each (row, json_object_get(result, "rows"))
        markdown_append_row(out, row, FALSE);
    return g_string_free(out, FALSE);
}

void markdown_append_picture(GString *out, const char *description)
{
    g_autofree char *line = g_strdelimit(g_strdup(description), "[]\t\r\n", ' ');
    g_string_append_printf(out, "![%s]", g_strstrip(line));
}
