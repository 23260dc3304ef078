/* A request may open with a Markdown rule, so "---" starts front matter only where a key follows. In doubt
 * it is front matter: a mistyped `private: true` must be an error, never ordinary text. */
#include "config/request.h"

#include "base/error.h"
#include "base/json5.h"
#include "config/schemas.h"
#include "config/settings.h"
#include "config/yaml.h"

enum {
    LARGEST_MIB = 1
};

#define KNOWN_KEY "[ \\t\"'{]*(?i:after|private|confirm|reading)[\"']?[ \\t]*[:：=]"
#define COMMENTS "(?:[ \\t]*(?:#.*)?\\n)*+"

static const char schema_text[] =
    "{type: 'object', additionalProperties: false, properties: {"
    " after: {type: 'array', uniqueItems: true, items: {type: 'string', minLength: 1}},"
    " private: {type: 'boolean'}, confirm: {type: 'boolean'},"
    " model: {type: 'string', minLength: 1},"
    " budget: {type: 'object', additionalProperties: false, properties: {"
    "  tokens: {type: 'integer', minimum: 1}, money: {type: 'number', exclusiveMinimum: 0}}},"
    " team: {type: 'string', minLength: 1}, folder: {type: 'string', minLength: 1},"
    " from: {type: 'string', minLength: 1}, to: {type: 'string', minLength: 1},"
    " reading: " READING_SCHEMA "},"
    " dependentRequired: {folder: ['team'], from: ['team'], to: ['team'], project: ['team']}}";

typedef struct {
    const char *start, *end; /* both NULL when nothing matched */
} Span;

static Span search(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!g_regex_match(regex, text, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, &end))
        return (Span){0};
    return (Span){text + start, text + end};
}

static json_t *load_block(const char *block, const char *path, int line, GError **error)
{
    Span slip = search("^[ \\t]*[A-Za-z_]+[ \\t]*(?:[：=]|:\\S)", block);
    if (slip.start) {
        fail_at(error, path, line - 1 + line_at(block, slip.start),
                _("Write each setting with a plain colon and a space, as in: confirm: true"));
        return NULL;
    }
    g_autoptr(json_t) schema = json5_parse(schema_text, NULL, NULL);
    g_autoptr(json_t) settings = schemas_merged();
    json_object_set(json_object_get(schema, "properties"), "project",
                    json_object_get(json_object_get(settings, "properties"), "project"));
    return yaml_load(block, schema, path, line, error);
}

/* Moves *body past the front matter, if there is any. */
static json_t *front_matter(const char **body, const char *path, GError **error)
{
    const char *inside = search("\\A\\s*---[ \\t]*\\n", *body).end;
    if (!inside)
        return json_object();
    int line = line_at(*body, inside);
    Span closer = search("^(?:---|\\.\\.\\.)[ \\t]*$", inside);
    if (!closer.start && search("\\A" COMMENTS KNOWN_KEY, inside).start) {
        fail_at(error, path, line - 1, _("The settings that start here need a line \"---\" after them."));
        return NULL;
    }
    g_autofree char *block = g_strndup(inside, closer.start ? closer.start - inside : 0);
    if (!search("^" KNOWN_KEY "|\\A" COMMENTS "[a-z_]+:\\s|^\\w+:\\s*(?i:true|false)\\s*$", block).start)
        return json_object();
    *body = closer.end;
    return typed_fits(block, path, error) ? load_block(block, path, line, error) : NULL;
}

json_t *request_parse(const char *markdown, const char *path, GError **error)
{
    if (strlen(markdown) > LARGEST_MIB << 20) {
        fail(error, CADRE_ERROR_INPUT,
             _("%s is over the limit of %d MiB. Give the material in files of its own."), path, LARGEST_MIB);
        return NULL;
    }
    g_autofree char *text = typed_text(markdown, strlen(markdown), path, error);
    const char *body = text;
    g_autoptr(json_t) request = text ? front_matter(&body, path, error) : NULL;
    if (!request)
        return NULL;
    if (!search("[^\\s-]", body).start) {
        fail(error, CADRE_ERROR_INPUT, _("%s holds no request. Write in it what the team should do."), path);
        return NULL;
    }
    g_autofree char *stripped = g_strstrip(g_strdup(body));
    json_set_text(request, "text", stripped);
    return g_steal_pointer(&request);
}

char *request_compose(const char *typed, gboolean is_private, gboolean confirms, GError **error)
{
    g_autoptr(json_t) request = request_parse(typed, "request.md", error);
    if (!request || (!is_private && !confirms))
        return request ? g_strdup(typed) : NULL;
    /* A second block of settings would be read as ordinary text. */
    if (json_object_size(request) == 1)
        return g_strconcat("---\n", is_private ? "private: true\n" : "", confirms ? "confirm: true\n" : "",
                           "---\n", typed, NULL);
    fail(error, CADRE_ERROR_INPUT,
         _("This request starts with its own settings. Put `private` and `confirm` among them."));
    return NULL;
}
