#include "base/json5.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <math.h>

enum {
    MOST_DEPTH = 100
};

typedef struct {
    const char *at;
    const char *problem; /* set at the first failure, with `at` left on it */
    int depth;
} Parser;

static json_t *parse_value(Parser *parser);

static void *refuse(Parser *parser, const char *problem)
{
    parser->problem = *parser->at ? problem : "the text ends too early";
    return NULL;
}

static gboolean take(Parser *parser, const char *word)
{
    gsize length = strlen(word);
    if (strncmp(parser->at, word, length) != 0)
        return FALSE;
    parser->at += length;
    return TRUE;
}

static void skip_space(Parser *parser)
{
    for (;;) {
        gunichar c = g_utf8_get_char(parser->at);
        const char *comment_end = strncmp(parser->at, "/*", 2) ? NULL : strstr(parser->at + 2, "*/");
        if (g_unichar_isspace(c) || c == '\v' || c == 0xfeff)
            parser->at = g_utf8_next_char(parser->at);
        else if (take(parser, "//"))
            parser->at += strcspn(parser->at, "\r\n");
        else if (comment_end)
            parser->at = comment_end + 2;
        else
            return;
    }
}

/* -1 when there are not that many digits. */
static int take_hex(Parser *parser, int digits)
{
    int code = 0;
    for (; digits; digits--, parser->at++) {
        if (!g_ascii_isxdigit(*parser->at))
            return -1;
        code = code * 16 + g_ascii_xdigit_value(*parser->at);
    }
    return code;
}

static gboolean append_code(Parser *parser, GString *out, int digits)
{
    int code = take_hex(parser, digits);
    if (code >= 0xd800 && code < 0xdc00 && take(parser, "\\u")) {
        int low = take_hex(parser, 4) - 0xdc00;
        code = low >= 0 && low < 0x400 ? 0x10000 + ((code - 0xd800) << 10) + low : -1;
    }
    /* A zero would silently end the string for whoever reads it. */
    if (code <= 0 || !g_unichar_validate((gunichar)code))
        return FALSE;
    g_string_append_unichar(out, (gunichar)code);
    return TRUE;
}

/* An unknown escape keeps its backslash, where JSON5 drops it: a model that writes "\d" means a pattern. */
static gboolean append_escape(Parser *parser, GString *out)
{
    static const char letters[] = "bfnrtv\"'\\/";
    static const char meanings[] = "\b\f\n\r\t\v\"'\\/";
    if (take(parser, "u"))
        return append_code(parser, out, 4);
    if (take(parser, "x"))
        return append_code(parser, out, 2);
    if (take(parser, "\r\n") || take(parser, "\n") || take(parser, "\r"))
        return TRUE;
    const char *known = *parser->at ? strchr(letters, *parser->at) : NULL;
    g_string_append_c(out, known ? meanings[known - letters] : '\\');
    parser->at += known != NULL;
    return TRUE;
}

static char *parse_quoted(Parser *parser)
{
    g_autoptr(GString) out = g_string_new(NULL);
    char quote = *parser->at++;
    while (*parser->at != quote) {
        if (!*parser->at)
            return refuse(parser, NULL);
        if (!take(parser, "\\"))
            g_string_append_c(out, *parser->at++);
        else if (!append_escape(parser, out))
            return refuse(parser, "this escape names no character");
    }
    parser->at++;
    return g_string_free(g_steal_pointer(&out), FALSE);
}

static char *parse_key(Parser *parser)
{
    if (*parser->at == '"' || *parser->at == '\'')
        return parse_quoted(parser);
    const char *start = parser->at;
    while (g_unichar_isalnum(g_utf8_get_char(parser->at)) || *parser->at == '_' || *parser->at == '$')
        parser->at = g_utf8_next_char(parser->at);
    return parser->at > start ? g_strndup(start, parser->at - start) : refuse(parser, "expected a name");
}

static json_t *parse_number(Parser *parser)
{
    const char *digits = parser->at + (*parser->at == '-' || *parser->at == '+');
    if (!g_ascii_isdigit(digits[*digits == '.']))
        return refuse(parser, "expected a value");
    if (digits[0] == '0' && g_ascii_isdigit(digits[1]))
        return refuse(parser, "a number cannot start with 0; put it in quotes");
    char *real_end, *whole_end;
    double real = g_ascii_strtod(parser->at, &real_end);
    errno = 0;
    gint64 whole = g_ascii_strtoll(parser->at, &whole_end, g_ascii_strncasecmp(digits, "0x", 2) ? 10 : 16);
    if (!isfinite(real))
        return refuse(parser, "the number is too large");
    parser->at = real_end;
    return whole_end == real_end && !errno ? json_integer(whole) : json_real(real);
}

static gboolean parse_item(Parser *parser, json_t *array)
{
    return json_array_append_new(array, parse_value(parser)) == 0;
}

static gboolean parse_member(Parser *parser, json_t *object)
{
    g_autofree char *key = parse_key(parser);
    if (!key)
        return FALSE;
    skip_space(parser);
    json_t *value = take(parser, ":") ? parse_value(parser) : refuse(parser, "expected ':'");
    return json_object_set_new(object, key, value) == 0;
}

static json_t *parse_container(Parser *parser, gboolean is_object)
{
    const char *closer = is_object ? "}" : "]";
    g_autoptr(json_t) container = is_object ? json_object() : json_array();
    if (++parser->depth > MOST_DEPTH)
        return refuse(parser, "it is nested too deeply");
    for (gboolean more = TRUE; skip_space(parser), !take(parser, closer); more = take(parser, ",")) {
        if (!more)
            return refuse(parser, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
        if (!(is_object ? parse_member : parse_item)(parser, container))
            return NULL;
        skip_space(parser);
    }
    parser->depth--;
    return g_steal_pointer(&container);
}

static json_t *parse_value(Parser *parser)
{
    skip_space(parser);
    if (take(parser, "{") || take(parser, "["))
        return parse_container(parser, parser->at[-1] == '{');
    if (*parser->at == '"' || *parser->at == '\'') {
        g_autofree char *text = parse_quoted(parser);
        return json_string_nocheck(text);
    }
    if (take(parser, "true") || take(parser, "True"))
        return json_true();
    if (take(parser, "false") || take(parser, "False"))
        return json_false();
    if (take(parser, "null") || take(parser, "None"))
        return json_null();
    return parse_number(parser);
}

json_t *json5_parse(const char *text, const char **end, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        fail(error, CADRE_ERROR_INPUT, "Not valid JSON: the text is not UTF-8.");
        return NULL;
    }
    Parser parser = {.at = text};
    g_autoptr(json_t) value = parse_value(&parser);
    if (value && end)
        *end = parser.at;
    else if (value)
        skip_space(&parser);
    if (value && (end || !*parser.at))
        return g_steal_pointer(&value);
    g_autofree char *near = text_clip(parser.at, 10);
    fail(error, CADRE_ERROR_INPUT, "Not valid JSON: %s%s%s",
         value ? "text follows the value" : parser.problem, *near ? ", at: " : ".", near);
    return NULL;
}
