/* grep: the lines that match, in the text and with the numbers that the read tool shows. A pattern matches
 * as a regular expression or as it is written, ignoring case. Long lines are searched a window at a time,
 * so that no pattern can outlast the deadline. */
#include "tools/builtin.h"

enum {
    STRIDE = 2048,
    OVERLAP = 512,
    SHOWN_BEFORE = 40, /* characters */
    SHOWN_TOKENS = 120,
};

typedef struct {
    ToolCall *call;
    GRegex *regex;
    const char *name;
    gint64 line;
    gboolean found, full;
} Search;

static GRegex *compile(const char *pattern, GError **error)
{
    g_autofree char *literal = g_regex_escape_string(pattern, -1);
    g_autofree char *either = g_strdup_printf("(*LIMIT_MATCH=100000)%s|%s", literal, pattern);
    GRegex *regex = g_regex_new(either, G_REGEX_CASELESS, 0, NULL);
    return regex ? regex : g_regex_new(literal, G_REGEX_CASELESS, 0, error);
}

static void add_hit(Search *search, const char *line, const char *hit)
{
    const char *start = hit;
    for (int i = 0; i < SHOWN_BEFORE && start > line; i++)
        start = g_utf8_prev_char(start);
    if (line + text_prefix_within(line, SHOWN_TOKENS) >= hit + strnlen(hit, OVERLAP))
        start = line;
    g_autofree char *excerpt = text_clip(start, SHOWN_TOKENS);
    g_autoptr(GString) shown = g_string_new(search->name);
    g_string_append_printf(shown, ":%" G_GINT64_FORMAT, search->line);
    if (start > line)
        g_string_append_printf(shown, ":%ld", g_utf8_pointer_to_offset(line, start) + 1);
    g_string_append_printf(shown, ": %s%s", start > line ? "…" : "", excerpt);
    search->found = TRUE;
    search->full = !page_add_line(search->call, shown->str);
}

/* At most `bytes` further on, and between characters. */
static const char *ahead(const char *at, gsize bytes)
{
    at += strnlen(at, bytes);
    while ((*at & 0xc0) == 0x80)
        at--;
    return at;
}

static gboolean in_time(const ToolCall *call, GError **error)
{
    if (call->deadline && g_get_monotonic_time() > call->deadline)
        return fail(error, CADRE_ERROR_TIMEOUT,
                    "The search ran out of time. Name one file or simplify the pattern.");
    return not_cancelled(call->desk->cancel, error);
}

static gboolean search_line(Search *search, const char *line, GError **error)
{
    for (const char *window = line; *window && !search->full; window = ahead(window, STRIDE)) {
        const char *end = ahead(window, STRIDE + OVERLAP);
        GRegexMatchFlags flags =
            (window > line ? G_REGEX_MATCH_NOTBOL : 0) | (*end ? G_REGEX_MATCH_NOTEOL : 0);
        g_autoptr(GMatchInfo) match = NULL;
        g_autoptr(GError) problem = NULL;
        int start;
        if (!in_time(search->call, error))
            return FALSE;
        if (g_regex_match_full(search->regex, window, end - window, 0, flags, &match, &problem) &&
            g_match_info_fetch_pos(match, 0, &start, NULL) && window + start < ahead(window, STRIDE))
            add_hit(search, line, window + start);
        if (problem)
            return fail(error, CADRE_ERROR_FAILED, "The pattern is too costly to match. Simplify it.");
    }
    return TRUE;
}

static gboolean search_text(Search *search, char *text, GError **error)
{
    for (search->line = 1; text && !search->full; search->line++)
        if (!search_line(search, strsep(&text, "\n"), error))
            return FALSE;
    return TRUE;
}

static char *text_of(const Desk *desk, const char *name, GError **error)
{
    g_autofree char *path = mounts_resolve(desk->mounts, name, ACCESS_READ, error);
    return path ? document_text(&desk->reading, path, name, error) : NULL;
}

/* One unreadable file among several does not end the search, but it is named. */
static gboolean search_files(Search *search, const GPtrArray *names, GError **error)
{
    ToolCall *call = search->call;
    g_autoptr(json_t) unread = json_array();
    for (guint i = 0; i < names->len && !search->full; i++) {
        search->name = names->pdata[i];
        g_autofree char *text = text_of(call->desk, search->name, names->len == 1 ? error : NULL);
        if (text ? !search_text(search, text, error) : names->len == 1)
            return FALSE;
        json_append_text(unread, text ? NULL : search->name);
    }
    g_autofree char *listed = json_join(unread, ", ");
    g_autofree char *clipped = text_clip(listed, 40);
    call->empty = !search->found;
    if (call->empty || search->full)
        phrase_append(call->text, call->desk->language, call->empty ? "tools.grep.none" : "tools.grep.more",
                      NULL);
    if (*listed && !search->full)
        phrase_append(call->text, call->desk->language, "tools.grep.unread", "files", clipped, NULL);
    return TRUE;
}

static GPtrArray *files_to_search(const Desk *desk, const char *path, GError **error)
{
    if (!path[strspn(path, "./*")] && !strstr(path, ".."))
        return mounts_list(desk->mounts);
    g_auto(DeskFile) file = desk_file(desk, path, ACCESS_READ, error);
    return file.path ? desk_files_in(&file) : NULL;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_autoptr(GPtrArray) names =
        files_to_search(call->desk, json_text_or_empty(call->arguments, "path"), error);
    g_autoptr(GRegex) regex = names ? compile(json_text(call->arguments, "pattern"), error) : NULL;
    return regex && search_files(&(Search){.call = call, .regex = regex}, names, error) ? TOOL_DONE
                                                                                        : TOOL_FAILED;
}

const Tool grep_tool = {
    .name = "grep",
    .schema = ARGUMENTS(TEXT_ARGUMENT("pattern") "," TEXT_ARGUMENT("path"), "\"pattern\""),
    .effect = EFFECT_READS,
    .run = run,
};
