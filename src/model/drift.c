#include "model/drift.h"

#include "base/json5.h"

enum {
    MOST_TRIES = 32, /* each may read to the end of the text */
    LONGEST_OPENING = 400,
};

#define JSON_CALL "\\{\\s*[\"']?(?:name|tool|function|type|id|arguments|parameters)[\"']?\\s*:"
#define PREFIX "(?:｜DSML｜|\\w+:)?"
#define TAG_CALL                                                                                             \
    "<" PREFIX "(?:function|invoke)(?:=|\\s+name=)[\"']?([\\w.-]+)[\"']?>|<tool_call>\\s*([\\w.-]+)\\s*(?=<" \
    ")"
#define TAG_PARAMETER                                                                                        \
    "\\s*(?|<" PREFIX "parameter(?:=|\\s+name=)[\"']?([\\w.-]+)[\"']?[^>]*>\\n?(.*?)\\n?</" PREFIX           \
    "parameter>"                                                                                             \
    "|<arg_key>([\\w.-]+)</arg_key>\\s*<arg_value>(.*?)</arg_value>)"
#define TAG_END "\\s*</" PREFIX "(?:function|invoke|tool_call)>"

/* A marked name, and then the arguments alone: Mistral's, Kimi's, DeepSeek's, gpt-oss's and Llama's way. */
#define NAMED_CALL                                                                                                  \
    "(?:\\[TOOL_CALLS\\]|(?:to=|<\\|tool_call_begin\\|>\\s*)functions\\.|<function=|<tool_call>\\s*|"               \
    "<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?)([\\w-]+)(?::\\d+|>|\\[ARGS\\]|<[|｜][^<>]*>|```|" \
    "json|[\\s(])*(?=\\{)"

#define MARKUP                                                                                               \
    "<" PREFIX "(?:tool_call|function_calls)>|<" PREFIX "(?:function=|invoke\\s+name=)|\\[TOOL_CALLS\\]|"    \
    "<[|｜](?:tool[_▁]call|python_tag|channel)"

char *drift_take_thinking(GString *content, GString *reasoning)
{
    const char *start = content->str + strspn(content->str, " \r\n");
    /* Where the template itself opened the block, only its end shows, on a line of its own. */
    gboolean opens = g_str_has_prefix(start, "<think>");
    const char *end = strstr(start, opens ? "</think>" : "\n</think>\n");
    if (!opens && (!end || g_strstr_len(start, end - start, "<think>")))
        return NULL;
    start += opens ? strlen("<think>") : 0;
    g_autofree char *thought = end ? g_strndup(start, (gsize)(end - start)) : g_strdup(start);
    g_string_append(reasoning, g_strstrip(thought));
    const char *rest = end ? strchr(end, '>') + 1 : content->str + content->len;
    gssize length = rest + strspn(rest, " \r\n") - content->str;
    char *block = opens && end ? g_strndup(content->str, (gsize)length) : NULL;
    g_string_erase(content, 0, length);
    return block;
}

static const json_t *find_tool(const json_t *tools, const char *name)
{
    json_each (tool, tools)
        if (name && json_text_is(tool, "name", name))
            return tool;
    return NULL;
}

static json_t *new_call(const char *name, const json_t *arguments)
{
    g_autofree char *text = json_to_text(arguments);
    return json_pack("{ss ss}", "name", name, "arguments",
                     json_is_string(arguments) ? json_string_value(arguments) : text);
}

static json_t *read_json_call(const char *text, const json_t *tools)
{
    const char *end = NULL;
    g_autoptr(json_t) value = json5_parse(text, &end, NULL);
    const json_t *function = json_object_get(value, "function");
    const json_t *call = json_is_object(function) ? function : value;
    const char *name = json_text(call, json_text(call, "name") ? "name" : "tool");
    const json_t *arguments = json_object_get(call, "arguments");
    /* With a description it is the tool's definition, quoted. */
    if (!arguments && !json_object_get(call, "description"))
        arguments = json_object_get(call, "parameters");
    return arguments && find_tool(tools, name) ? new_call(name, arguments) : NULL;
}

/* Tags carry no types, so the tool's schema decides whether "12" is a number. */
static void set_argument(json_t *arguments, const json_t *tool, const char *name, const char *text)
{
    const json_t *properties = json_object_get(json_object_get(tool, "parameters"), "properties");
    gboolean is_text = json_text_is(json_object_get(properties, name), "type", "string");
    json_t *value = is_text ? NULL : json5_parse(text, NULL, NULL);
    json_object_set_new(arguments, name, value ? value : json_string(text));
}

static json_t *read_tag_call(const char *text, const json_t *tool)
{
    g_autoptr(GRegex) parameter = g_regex_new(TAG_PARAMETER, G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(json_t) arguments = json_object();
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    for (g_regex_match(parameter, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);
        set_argument(arguments, tool, name, value);
        g_match_info_fetch_pos(match, 0, NULL, &end);
    }
    gboolean is_whole = g_regex_match_simple(TAG_END, text + end, G_REGEX_ANCHORED, 0);
    return is_whole ? new_call(json_text(tool, "name"), arguments) : NULL;
}

static json_t *read_call(const GMatchInfo *match, const json_t *tools, int *start)
{
    const char *text = g_match_info_get_string(match);
    int end = 0;
    g_match_info_fetch_pos(match, 0, start, &end);
    if (text[*start] == '{')
        return read_json_call(text + *start, tools);
    g_autofree char *name = g_match_info_fetch(match, 1);
    const json_t *tool = find_tool(tools, name);
    if (!tool || text[end] != '{')
        return tool ? read_tag_call(text + end, tool) : NULL;
    const char *rest = NULL;
    g_autoptr(json_t) arguments = json5_parse(text + end, &rest, NULL);
    return arguments ? new_call(name, arguments) : NULL;
}

/* Drops the marks, fences and space that led up to a call. */
static void drop_opening(GString *content)
{
    g_autoptr(GRegex) opening =
        g_regex_new("(?:\\s|\\[TOOL_CALLS\\]|\\[|```\\w*|<" PREFIX "(?:tool_calls?|function_calls)>|"
                    "<[|｜][^<>\\s]*>(?:assistant|commentary)?)++\\z",
                    0, 0, NULL);
    const char *tail =
        content->len > LONGEST_OPENING
            ? g_utf8_find_prev_char(content->str, content->str + content->len - LONGEST_OPENING + 1)
            : content->str;
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (g_regex_match(opening, tail, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL))
        g_string_truncate(content, (gsize)(tail - content->str + start));
}

json_t *drift_take_call(GString *content, const json_t *tools)
{
    g_autoptr(GRegex) opening = g_regex_new("(?|" NAMED_CALL "|" TAG_CALL ")|" JSON_CALL, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    json_t *call = NULL;
    int start = 0;
    g_regex_match(opening, content->str, 0, &match);
    for (int tries = 0; !call && tries < MOST_TRIES && g_match_info_matches(match); tries++) {
        call = read_call(match, tools, &start);
        g_match_info_next(match, NULL);
    }
    if (!call)
        return NULL;
    g_string_truncate(content, (gsize)start);
    drop_opening(content);
    return call;
}

gboolean drift_has_markup(const char *text)
{
    return g_regex_match_simple("(?:```(?s:.*?)```|`[^`\\n]*`)(*SKIP)(*FAIL)|" MARKUP, text, 0, 0);
}

static gpointer compile_markup(G_GNUC_UNUSED gpointer unused)
{
    return g_regex_new("</?think>|" MARKUP "|"
                       "(?:```\\w*\\s*)?(?:<tool_call>|\\[?\\s*" JSON_CALL ")",
                       G_REGEX_ANCHORED, 0, NULL);
}

gsize drift_plain_length(const char *text)
{
    static GOnce markup = G_ONCE_INIT;
    for (const char *at = text; (at = strpbrk(at, "<{[`")); at++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(g_once(&markup, compile_markup, NULL), at, G_REGEX_MATCH_PARTIAL, &match) ||
            g_match_info_is_partial_match(match))
            return (gsize)(at - text);
    }
    return strlen(text);
}

void drift_keep_json(GString *content)
{
    g_autoptr(json_t) whole = json5_parse(content->str, NULL, NULL);
    const char *start = strpbrk(content->str, "{[");
    const char *end = NULL;
    g_autoptr(json_t) part = !whole && start ? json5_parse(start, &end, NULL) : NULL;
    g_autofree char *text = json_to_text(part);
    if (text)
        g_string_assign(content, text);
}
