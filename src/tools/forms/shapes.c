#include "tools/forms/shapes.h"

#include "base/phrases.h"

typedef struct {
    const char *pattern;
    Cue cue;
    const char *sense;
} Shape;

static const Shape SHAPES[] = {
    {"shapes.pause", CUE_COMMA, ""},         {"shapes.idle", CUE_PLAIN, ""},
    {"shapes.clean", CUE_CLEAN, ""},         {"shapes.summary", CUE_SUMMARY, ""},
    {"shapes.advice", CUE_CHART, "advised"}, {"shapes.count", CUE_FUNCTION, "count"},
    {"shapes.omit", CUE_DROP, "omit"},       {"shapes.cross", CUE_REPORT, "cross"},
    {"shapes.sum", CUE_FUNCTION, "sum"},     {"shapes.want", CUE_WANT, ""},
    {"shapes.each", CUE_GROUP, "each"},
};

/* A pause before a word leaves that word to what follows. */
static void recast(Mentions *mentions, Mention *first, const char *end, const Shape *shape)
{
    Mention *last = first - 1;
    while (last[1].cue != CUE_BORDER && last[1].end <= end)
        if ((++last)->exact || last->values)
            return;
    if (last < first)
        return;
    gboolean takes_no_room = shape->cue == CUE_COMMA && !IS(first, CUE_AND, CUE_SYMBOL, CUE_TO);
    *first = (Mention){first->start, first->end, "", shape->cue, shape->sense, .joined = TRUE};
    mentions_merge(mentions, first, last);
    first->end = takes_no_room ? first->start : first->end;
}

void shapes_read(Mentions *mentions)
{
    const char *text = mentions->first[-1].start;
    g_autofree char *simplified = words_simplify(text);
    for (const Shape *shape = SHAPES; shape < SHAPES + G_N_ELEMENTS(SHAPES); shape++) {
        g_autoptr(GRegex) pattern = phrase_pattern(shape->pattern);
        g_autoptr(GMatchInfo) match = NULL;
        Mention *m = mentions->first;
        g_regex_match(pattern, simplified, 0, &match);
        for (int start, end; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, &start, &end);
             g_match_info_next(match, NULL)) {
            while (m->cue != CUE_BORDER && m->start < text + start)
                m++;
            recast(mentions, m, text + end, shape);
        }
    }
}
