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

void markdown_append_row(GString *out, const json_t *cells, gboolean header)
{
    json_each (cell, cells) {
        g_autofree char *text = result_cell_text(cell);
        g_string_append(out, "| ");
        append_escaped(out, text);
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
    for (gsize i = 0; header && i < json_array_size(cells); i++)
        g_string_append(out, "| --- ");
    if (header)
        g_string_append(out, "|\n");
}

char *rows_to_markdown(const json_t *result)
{
    GString *out = g_string_new(NULL);
    markdown_append_row(out, json_object_get(result, "columns"), TRUE);
    json_each (row, json_object_get(result, "rows"))
        markdown_append_row(out, row, FALSE);
    return g_string_free(out, FALSE);
}
