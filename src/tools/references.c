#include "tools/references.h"

#include "base/error.h"
#include "documents/query.h"
#include "tools/library.h"
#include "tools/quotation.h"

enum {
    MOST_ROWS = 1000
};

static char *query_result(const ToolCall *call, Library *library, const char *sql, GError **error)
{
    Query query = call_query(call, sql);
    g_autoptr(json_t) result = library_query_sound(library, &query, MOST_ROWS, error);
    if (!result)
        return NULL;
    const json_t *first = json_array_get(json_object_get(result, "rows"), 0);
    gboolean is_one_value = json_int(result, "total") == 1 && json_array_size(first) == 1;
    if (!first || json_int(result, "total") > MOST_ROWS ||
        (is_one_value && json_is_null(json_array_get(first, 0)))) {
        fail(error, CADRE_ERROR_INPUT, "The query must give a value, or from 1 to %d rows.", MOST_ROWS);
        return NULL;
    }
    g_autofree char *value = result_cell_text(json_array_get(first, 0));
    return is_one_value ? markdown_inline(value) : g_strchomp(rows_to_markdown(result));
}

/* `at` is where a reference may start. Sets *end past it, or leaves it NULL where there is none. */
static char *expand_one(const ToolCall *call, Library *library, const char *at, const char **end,
                        GError **error)
{
    const char *word = at + strlen("{{") + strspn(at + strlen("{{"), " ");
    gboolean is_query = g_str_has_prefix(word, "sql ");
    const char *close = is_query || g_str_has_prefix(word, "quote ") ? strstr(word, "}}") : NULL;
    if (!close)
        return NULL;
    *end = close + strlen("}}");
    const char *start = strchr(word, ' ');
    g_autofree char *argument = g_strstrip(g_strndup(start, (gsize)(close - start)));
    char *text =
        is_query ? query_result(call, library, argument, error) : quotation_at(call->desk, argument, error);
    if (!text)
        g_prefix_error(error, "%.*s: ", (int)(*end - at), at);
    return text;
}

char *references_expand(const ToolCall *call, const char *text, GError **error)
{
    if (!strstr(text, "{{"))
        return g_strdup(text);
    g_auto(Library) library = library_open(call->desk);
    g_autoptr(GString) expanded = g_string_new(NULL);
    for (const char *at; (at = strstr(text, "{{"));) {
        const char *end = NULL;
        g_autofree char *replacement = expand_one(call, &library, at, &end, error);
        if (end && !replacement)
            return NULL;
        g_string_append(g_string_append_len(expanded, text, at - text), end ? replacement : "{");
        text = end ? end : at + 1;
    }
    return g_strconcat(expanded->str, text, NULL);
}
