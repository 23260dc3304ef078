#include "agent/dictation.h"

#include "base/text.h"

#define FENCE "```"

enum {
    LONGEST_PERIOD = 400, /* bytes */
    LEAST_REPEATS = 4,
    LEAST_LOOP = 400, /* bytes; a rule of dashes or a table's empty cells are shorter */
};

static gpointer compile_gap(gpointer unused G_GNUC_UNUSED)
{
    return g_regex_new("[^\\s:：][ \\t]*\\n\\s*\\n(?=[^\\s\\d*•|-])", 0, 0, NULL);
}

/* Having answered, a small model goes on to copy its prompt or to make up further questions. */
static const char *end_of_answer(const json_t *dictation, const char *reply)
{
    if (!json_flag(dictation, "is_brief"))
        return NULL;
    static GOnce once = G_ONCE_INIT;
    const GRegex *gap = g_once(&once, compile_gap, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end;
    return g_regex_match(gap, reply, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &end) ? reply + end
                                                                                                : NULL;
}

gboolean dictation_is_over(const json_t *dictation, const char *reply)
{
    return end_of_answer(dictation, reply) != NULL;
}

static char *dictated_text(const char *opening, const char *reply)
{
    const char *fence = strstr(opening, FENCE) ? strstr(reply, FENCE) : NULL;
    if (!fence)
        return g_strstrip(g_strdup(reply + (g_str_has_prefix(reply, opening) ? strlen(opening) : 0)));
    const char *start = fence + strcspn(fence, "\n");
    start += strspn(start, "\n");
    const char *end = strstr(start, FENCE);
    g_autofree char *inside = g_strndup(start, end ? (gsize)(end - start) : strlen(start));
    return g_strconcat(g_strchomp(inside), "\n", NULL);
}

char *dictation_arguments(const json_t *dictation, const char *reply)
{
    const char *end = end_of_answer(dictation, reply);
    g_autofree char *wanted = end ? g_strndup(reply, end - reply) : g_strdup(reply);
    g_autofree char *text = dictated_text(json_text(dictation, "opening"), wanted);
    g_autoptr(json_t) arguments = json_object();
    json_object_update(arguments, json_object_get(dictation, "arguments"));
    json_set_text(arguments, json_text(dictation, "into"), text);
    return text_is_blank(text) ? NULL : json_to_text(arguments);
}

gboolean reply_is_looping(const char *text)
{
    gsize length = strlen(text);
    for (gsize period = 1; period <= LONGEST_PERIOD; period++) {
        gsize loop = MAX(period * LEAST_REPEATS, LEAST_LOOP);
        if (loop > length)
            return FALSE;
        if (memcmp(text + length - loop, text + length - loop + period, loop - period) == 0)
            return TRUE;
    }
    return FALSE;
}
