#include "tools/declared/expression.h"

#include "base/error.h"

#define EQUALITY "([=!]?=|<>)"

enum {
    MOST_MICROSECONDS = 10 * G_USEC_PER_SEC
};

/* An expression with its paths taken out. Owns all its members. */
typedef struct {
    GString *sql;
    json_t *paths;
    gboolean is_path; /* and nothing else */
} Parsed;

static void parsed_clear(Parsed *parsed)
{
    g_string_free(parsed->sql, TRUE);
    json_decref(parsed->paths);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parsed, parsed_clear)

const char *sql_skip_quoted(const char *at)
{
    static const char *const marks[][2] = {{"'", "'"}, {"\"", "\""}, {"--", "\n"}, {"/*", "*/"}};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (strncmp(at, marks[i][0], strlen(marks[i][0])) != 0)
            continue;
        const char *end = strstr(at + strlen(marks[i][0]), marks[i][1]);
        return end ? end + strlen(marks[i][1]) : at + strlen(at);
    }
    return at;
}

gsize sql_name_length(const char *at)
{
    const char *end = at;
    while (*end == '_' || g_unichar_isalnum(g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    return (gsize)(end - at);
}

/* Adds the .name, ."name" or [number] at `at` to the path. Returns its end, or NULL if there is none. */
static const char *read_part(json_t *path, const char *at)
{
    gsize digits = *at == '[' ? strspn(at + 1, "0123456789") : 0;
    if (digits && at[1 + digits] == ']') {
        json_array_append_new(path, json_integer(g_ascii_strtoll(at + 1, NULL, 10)));
        return at + digits + 2;
    }
    const char *quote = *at == '.' && at[1] == '"' ? strchr(at + 2, '"') : NULL;
    gsize length = quote ? (gsize)(quote - at - 2) : *at == '.' ? sql_name_length(at + 1) : 0;
    if (!length)
        return NULL;
    json_array_append_new(path, json_stringn(at + (quote ? 2 : 1), length));
    return quote ? quote + 1 : at + 1 + length;
}

/* Sets *missing to the name of a field that an object on the way lacks. */
static json_t *follow(const Scope *scope, const json_t *path, const char **missing)
{
    json_t *value = scope->names;
    json_each (part, path) {
        const char *name = json_string_value(part);
        json_t *inner =
            name ? json_object_get(value, name) : json_array_get(value, (gsize)json_integer_value(part));
        if (!inner && name && json_is_object(value))
            *missing = name;
        value = inner;
    }
    return value ? value : json_null();
}

/* SQLite puts any text after any number, so "30" < 200 would be false, unless one side is cast. That is done
 * to every number, and to one in text that is ordered, or compared with a figure. */
static gboolean is_numeric(const Scope *scope, const json_t *path, const char *before, const char *after)
{
    const char *missing = NULL;
    json_t *masked = follow(scope, path, &missing);
    g_autoptr(json_t) real = scope->vault && json_is_string(masked)
                                 ? vault_restore(scope->vault, masked, NULL)
                                 : json_incref(masked);
    const char *text = json_string_value(real);
    if (!text || text[strspn(text, "+-.0123456789")])
        return json_is_number(real);
    return g_regex_match_simple("^[-+]?[0-9]{1,18}(\\.[0-9]+)?$", text, 0, 0) &&
           (g_regex_match_simple("((?<![<>-])[<>]=?|(?<![\\w?])[0-9]+\\s*" EQUALITY ")\\s*$", before, 0, 0) ||
            g_regex_match_simple("^\\s*([<>](?![<>])|(NOT\\s+)?BETWEEN\\b|(" EQUALITY
                                 "|(NOT\\s+)?IN\\s*\\()\\s*-?[0-9])",
                                 after, G_REGEX_CASELESS, 0));
}

/* A bare name may as well be a keyword or a column, so it counts only as `item`, when it is all there is, or
 * as the first argument of a JSON function. */
static const char *read_word(Parsed *parsed, const Scope *scope, const char *text, const char *at)
{
    const char *end = at + sql_name_length(at);
    g_autoptr(json_t) path = json_pack("[s%]", at, (size_t)(end - at));
    for (const char *further; (further = read_part(path, end));)
        end = further;
    const char *name = json_string_value(json_array_get(path, 0));
    gboolean is_all = at == text && !*end;
    if (json_object_get(scope->names, name) &&
        (json_array_size(path) > 1 || is_all || g_str_equal(name, "item") ||
         g_regex_match_simple("\\bjson_\\w+\\(\\s*$", parsed->sql->str, G_REGEX_CASELESS, 0))) {
        json_array_append(parsed->paths, path);
        gboolean is_cast = !is_all && is_numeric(scope, path, parsed->sql->str, end);
        g_string_append_printf(parsed->sql, is_cast ? "CAST(?%zu AS NUMERIC)" : "?%zu",
                               json_array_size(parsed->paths));
        parsed->is_path = is_all;
    } else {
        g_string_append_len(parsed->sql, at, end - at);
    }
    return end;
}

static Parsed parse(const Scope *scope, const char *expression)
{
    g_autofree char *text = g_strstrip(g_strdup(expression));
    Parsed parsed = {g_string_new(NULL), json_array(), FALSE};
    for (const char *at = text, *end; *at; at = end) {
        if (sql_name_length(at)) {
            end = read_word(&parsed, scope, text, at);
            continue;
        }
        end = MAX(sql_skip_quoted(at), g_utf8_next_char(at));
        g_string_append_len(parsed.sql, at, end - at);
    }
    return parsed;
}

static json_t *first_cell(const Scope *scope, const char *format, const Parsed *parsed, const json_t *values,
                          GError **error)
{
    g_autofree char *sql = g_strdup_printf(format, parsed->sql->str);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scope->reference->lock);
    Query query = {sql, values, .deadline = g_get_monotonic_time() + MOST_MICROSECONDS};
    g_autoptr(json_t) result = tables_query(scope->reference->tables, &query, 1, error);
    json_t *cell = json_array_get(json_array_get(json_object_get(result, "rows"), 0), 0);
    return result ? json_incref(cell ? cell : json_null()) : NULL;
}

static json_t *evaluate(const Scope *scope, const char *format, const Parsed *parsed, const char **missing,
                        GError **error)
{
    g_autoptr(json_t) values = json_array();
    json_each (path, parsed->paths) {
        json_t *masked = follow(scope, path, missing);
        g_autoptr(json_t) real =
            scope->vault ? vault_restore(scope->vault, masked, NULL) : json_incref(masked);
        g_autofree char *text = json_is_object(real) || json_is_array(real) ? json_to_text(real) : NULL;
        json_array_append_new(values, text ? json_string(text) : json_incref(real));
    }
    return first_cell(scope, format, parsed, values, error);
}

json_t *expression_value(const Scope *scope, const char *expression, GError **error)
{
    g_auto(Parsed) parsed = parse(scope, expression);
    const char *missing = NULL;
    if (parsed.is_path)
        return json_deep_copy(follow(scope, json_array_get(parsed.paths, 0), &missing));
    g_autoptr(json_t) quoted = evaluate(scope, "SELECT json_quote((%s\n))", &parsed, &missing, error);
    if (!quoted) {
        g_prefix_error(error, "%s: ", expression);
        return NULL;
    }
    g_autoptr(json_t) value = json_loads(json_string_value(quoted), JSON_DECODE_ANY, NULL);
    return !value ? json_null() : scope->vault ? vault_mask(scope->vault, value, error) : json_incref(value);
}

gboolean expression_holds(const Scope *scope, const char *expression, gboolean *holds, GError **error)
{
    g_auto(Parsed) parsed = parse(scope, expression);
    const char *missing = NULL;
    g_autoptr(json_t) truth = evaluate(scope, "SELECT NOT NOT (%s\n)", &parsed, &missing, error);
    *holds = json_integer_value(truth) == 1;
    if (truth && !(json_is_null(truth) && missing))
        return TRUE;
    if (truth)
        fail(error, CADRE_ERROR_FAILED, _("There is no field “%s”."), missing);
    g_prefix_error(error, "%s: ", expression);
    return FALSE;
}

json_t *expression_paths(const Scope *scope, const char *expression, GError **error)
{
    g_auto(Parsed) parsed = parse(scope, expression);
    g_autoptr(json_t) nothing = first_cell(scope, "SELECT (%s\n) LIMIT 0", &parsed, NULL, error);
    return nothing ? json_incref(parsed.paths) : NULL;
}

/* Plain text and expressions in turn, starting and ending with plain text. */
static json_t *split(const char *text, GError **error)
{
    g_autoptr(json_t) pieces = json_array();
    g_autoptr(GString) plain = g_string_new(NULL);
    for (const char *at; (at = strstr(text, "${"));) {
        gboolean is_escaped = at > text && at[-1] == '$';
        g_string_append_len(plain, text, at - text);
        text = at + 2;
        if (is_escaped) {
            g_string_append_c(plain, '{');
            continue;
        }
        while (*text && *text != '}')
            text = MAX(sql_skip_quoted(text), text + 1);
        if (!*text) {
            fail(error, CADRE_ERROR_INPUT,
                 _("A “${” has no closing “}”. For the plain characters, write “$${”."));
            return NULL;
        }
        json_append_text(pieces, plain->str);
        json_array_append_new(pieces, json_stringn(at + 2, (gsize)(text++ - at - 2)));
        g_string_truncate(plain, 0);
    }
    json_append_text(pieces, g_string_append(plain, text)->str);
    return g_steal_pointer(&pieces);
}

json_t *expressions_in(const char *text, GError **error)
{
    g_autoptr(json_t) pieces = split(text, error);
    json_t *expressions = pieces ? json_array() : NULL;
    json_each (piece, pieces)
        if (piece_index % 2)
            json_array_append(expressions, piece);
    return expressions;
}

static json_t *fill_text(const Scope *scope, const char *text, GError **error)
{
    g_autoptr(json_t) pieces = split(text, error);
    const json_t *first = json_array_get(pieces, 1);
    if (first && json_string_length(first) + strlen("${}") == strlen(text))
        return expression_value(scope, json_string_value(first), error);
    g_autoptr(GString) filled = g_string_new(NULL);
    json_each (piece, pieces) {
        g_autoptr(json_t) value =
            piece_index % 2 ? expression_value(scope, json_string_value(piece), error) : json_incref(piece);
        if (json_is_null(value))
            fail(error, CADRE_ERROR_FAILED, _("${%s} has no value."), json_string_value(piece));
        if (!value || json_is_null(value))
            return NULL;
        g_autofree char *shown = value_text(value);
        g_string_append(filled, shown);
    }
    return pieces ? json_string(filled->str) : NULL;
}

json_t *expression_fill(const Scope *scope, const json_t *value, GError **error)
{
    if (json_is_string(value))
        return fill_text(scope, json_string_value(value), error);
    g_autoptr(json_t) filled = json_copy((json_t *)value);
    json_each (item, value)
        if (json_array_set_new(filled, item_index, expression_fill(scope, item, error)))
            return NULL;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if (json_object_set_new(filled, key, expression_fill(scope, member, error)))
            return NULL;
    return g_steal_pointer(&filled);
}
