/* find: the visible files whose paths match a pattern, ignoring case. */
#include "tools/builtin.h"

/* A star crosses folders. A pattern with wildcards may start at any folder; one without is found anywhere. */
static GPatternSpec *compile(const char *asked)
{
    while (g_str_has_prefix(asked, "./") || g_str_has_prefix(asked, "/"))
        asked++;
    g_autofree char *folded = g_utf8_casefold(g_str_equal(asked, ".") ? "" : asked, -1);
    g_autoptr(GString) pattern = g_string_new(NULL);
    g_string_printf(pattern, strpbrk(folded, "*?") ? "*/%s" : "*%s*", folded);
    g_string_replace(pattern, "**/", "*", 0);
    return g_pattern_spec_new(pattern->str);
}

static gboolean matches(GPatternSpec *pattern, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_autofree char *rooted = g_strconcat("/", folded, NULL);
    return g_pattern_spec_match_string(pattern, rooted);
}

static ToolStatus run(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPatternSpec) pattern = compile(json_text_or_empty(call->arguments, "pattern"));
    g_autoptr(GPtrArray) names = mounts_list(call->desk->mounts);
    gint64 left_out = 0;
    for (guint i = 0; i < names->len; i++)
        if (matches(pattern, names->pdata[i]))
            left_out += left_out || !page_add_line(call, names->pdata[i]);
    call->empty = !call->text->len;
    if (left_out || call->empty)
        phrase_append(call->text, call->desk->language, left_out ? "tools.find.more" : "tools.find.none",
                      "count", NUMBER_TEXT(left_out), NULL);
    return TOOL_DONE;
}

const Tool find_tool = {
    .name = "find",
    .schema = ARGUMENTS(TEXT_ARGUMENT("pattern"), ""),
    .effect = EFFECT_READS,
    .run = run,
};
