#include "documents/json_file.h"

#include "documents/lines.h"

#define SPACES " \t\n"

enum {
    MOST_INTEGER_DIGITS = 18,
    MOST_CONTAINERS = 10000000, /* lists and objects, which take up to 250 bytes each when empty */
};

static const char *string_end(const char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == '"');
}

/* Keeps the comment's line ends, so that messages name the right line. */
static const char *skip_comment(const char *at, GString *out)
{
    const char *end = at[1] == '*' ? strstr(at + 2, "*/") : at + strcspn(at, "\n");
    /* One that is never closed is left for jansson to refuse. */
    if (!end) {
        g_string_append(out, "/*");
        return strchr(at, '\0');
    }
    end += at[1] == '*' ? 2 : 0;
    for (; at < end; at++)
        if (*at == '\n')
            g_string_append_c(out, '\n');
    return end;
}

static const char *copy_word(const char *at, GString *out)
{
    int size = 1 + (int)strcspn(at + 1, SPACES ",:[]{}\"/");
    int sign = *at == '-';
    gboolean long_integer =
        size - sign > MOST_INTEGER_DIGITS && (int)strspn(at + sign, "0123456789") == size - sign;
    if (size == 3 && g_str_has_prefix(at, "NaN"))
        g_string_append(out, "null");
    else if (long_integer || strncmp(at + sign, "Infinity", 8) == 0)
        g_string_append_printf(out, "\"%.*s\"", size, at);
    else
        g_string_append_len(out, at, size);
    return at + size;
}

static void drop_trailing_comma(GString *out)
{
    gsize end = out->len;
    while (end && g_ascii_isspace(out->str[end - 1]))
        end--;
    if (end && out->str[end - 1] == ',')
        out->str[end - 1] = ' ';
}

typedef struct {
    int depth;
    gsize containers, commas;
} Extent;

static gboolean extent_fits(const Extent *extent)
{
    return extent->depth <= MOST_NESTING && extent->containers <= MOST_CONTAINERS &&
           extent->commas <= MOST_HELD_CELLS;
}

static gboolean refuse_extent(const Source *source, const Extent *extent, GError **error)
{
    if (extent->depth > MOST_NESTING)
        return fail(error, CADRE_ERROR_INPUT, _("%s is nested deeper than the limit of %d levels."),
                    source->name, MOST_NESTING);
    return fail(
        error, CADRE_ERROR_INPUT,
        _("%s is over the limit of %d values, or of %d lists and objects. Split it, or save it as CSV."),
        source->name, MOST_HELD_CELLS, MOST_CONTAINERS);
}

/* Rewrites what jansson would refuse, and measures the values before any memory is spent on them. */
static gboolean make_strict(const Source *source, const char *at, GString *out, GError **error)
{
    Extent extent = {0};
    while (*at && extent_fits(&extent)) {
        if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(at, out);
        } else if (g_ascii_isalnum(*at) || *at == '-') {
            at = copy_word(at, out);
        } else {
            extent.depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
            extent.containers += *at == '[' || *at == '{';
            extent.commas += *at == ',';
            if (*at == ']' || *at == '}')
                drop_trailing_comma(out);
            const char *end = *at == '"' ? string_end(at) : at + 1;
            g_string_append_len(out, at, end - at);
            at = end;
        }
    }
    return extent_fits(&extent) || refuse_extent(source, &extent, error);
}

static json_t *fail_at(const Source *source, const GString *text, gsize position, gint64 line,
                       const char *cause, GError **error)
{
    for (gsize i = 0; i < position && i + 1 < text->len; i++)
        line += text->str[i] == '\n';
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    fail(error, CADRE_ERROR_INPUT, _("%s, line %ld: this is not valid JSON (%s)."), source->name, (long)line,
         valid);
    return NULL;
}

static json_t *parse(const Source *source, const char *text, gint64 line, size_t flags, GError **error)
{
    g_autoptr(GString) strict = g_string_new(NULL);
    if (!make_strict(source, text, strict, error))
        return NULL;
    g_autoptr(json_t) values = json_array();
    gsize at = 0;
    do {
        json_error_t problem;
        json_t *value = json_loadb(strict->str + at, strict->len - at,
                                   flags | JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
        at += problem.position;
        if (json_array_append_new(values, value))
            return fail_at(source, strict, at, line, problem.text, error);
        at += strspn(strict->str + at, SPACES);
    } while (at < strict->len);
    return json_incref(json_array_size(values) == 1 ? json_array_get(values, 0) : values);
}

json_t *json_file_parse(const Source *source, GError **error)
{
    g_autofree char *text = lines_read_all(source, error);
    return text ? parse(source, text, 1, JSON_DISABLE_EOF_CHECK, error) : NULL;
}

json_t *json_line_parse(const Source *source, const char *text, gsize size, gint64 line, GError **error)
{
    g_autofree char *copy = g_strndup(text, size);
    return parse(source, copy, line, 0, error);
}
