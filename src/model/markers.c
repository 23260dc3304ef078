#include "model/markers.h"

#define BREAK "\u200b"

static gpointer compile_candidates(G_GNUC_UNUSED gpointer unused)
{
    /* The first group is what is a control token in the common model families. */
    return g_regex_new(
        "(<[|｜][^\\s<>]{1,60}>|<[^\\s<>]{1,60}[|｜]>|</?s>|<[be]os>|<(?:start|end)_of_\\w{1,20}>"
        "|</?(?:think|(?:\\w+:)?tool_(?:call|response))>|</?｜DSML|\\]~!?b[][]|\\[e~\\[|\\[gMASK\\]"
        "|\\[/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS)\\])"
        "|<[^\\s<>]{1,60}>|\\[/?[A-Z_]{4,24}\\]",
        G_REGEX_OPTIMIZE, 0, NULL);
}

static gboolean break_marker(const GMatchInfo *match, GString *out, gpointer known)
{
    g_autofree char *candidate = g_match_info_fetch(match, 0);
    gboolean is_marker = g_match_info_get_match_count(match) > 1 || strstr(known, candidate);
    g_string_append_printf(out, "%c%s%s", *candidate, is_marker ? BREAK : "", candidate + 1);
    return FALSE;
}

void markers_break(json_t *value, const char *known)
{
    static GOnce candidates = G_ONCE_INIT;
    if (json_is_string(value)) {
        g_autofree char *text =
            g_regex_replace_eval(g_once(&candidates, compile_candidates, NULL), json_string_value(value), -1,
                                 0, 0, break_marker, (gpointer)known, NULL);
        json_string_set(value, text);
    }
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        markers_break(member, known);
    json_each (item, value)
        markers_break(item, known);
}

void markers_mend(GString *text)
{
    g_string_replace(text, "<" BREAK, "<", 0);
    g_string_replace(text, "[" BREAK, "[", 0);
    g_string_replace(text, "]" BREAK, "]", 0);
}
