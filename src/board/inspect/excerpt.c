#include "board/inspect/excerpt.h"

#include "base/text.h"
#include "memory/grams.h"

enum {
    LINES_AROUND = 2,
    LINE_TOKENS = 800,
    MOST_PLACES = 20,
    MOST_BYTES_COMPARED = 100000, /* in a longer text, each further place would take too long to find */
};

/* Lines counted from 0, without the last. */
typedef struct {
    guint from, to;
} Span;

gboolean text_bears_out(const Sought *sought, const char *text)
{
    g_autoptr(Claims) claims = claims_find(sought->claim);
    gboolean is_claim = !claims_are_settled(claims);
    claims_bear_out(claims, text, sought->match, NULL);
    return is_claim && claims_are_settled(claims);
}

static char *joined_lines(char **lines, Span span)
{
    GString *text = g_string_new(NULL);
    for (guint i = span.from; i < span.to && lines[i]; i++)
        g_string_append(g_string_append(text, i > span.from ? "\n" : ""), lines[i]);
    return g_string_free(text, FALSE);
}

static gboolean span_bears_out(const Sought *sought, char **lines, guint one_end, guint other_end)
{
    g_autofree char *text = joined_lines(lines, (Span){MIN(one_end, other_end), MAX(one_end, other_end)});
    return text_bears_out(sought, text);
}

/* The bound nearest to `fixed` at which the lines between the two still bear the claim out, as they do at
 * `bearing`. */
static guint tighten(const Sought *sought, char **lines, guint fixed, guint bearing)
{
    for (guint failing = fixed; bearing + 1 != failing && failing + 1 != bearing;) {
        guint middle = (bearing + failing) / 2;
        *(span_bears_out(sought, lines, fixed, middle) ? &bearing : &failing) = middle;
    }
    return bearing;
}

static int count_shared(const Sought *sought, char **lines, Span span)
{
    g_autofree char *text = joined_lines(lines, span);
    g_autofree char *own = grams_of(text);
    g_autofree char *around = grams_of(sought->context);
    g_auto(GStrv) present = g_strsplit(own, " ", -1);
    g_auto(GStrv) wanted = g_strsplit(around, " ", -1);
    int shared = 0;
    for (char **word = wanted; *word && **word; word++)
        shared += g_strv_contains((const char *const *)present, *word);
    return shared;
}

static json_t *excerpt_at(char **lines, Span span, json_int_t first_line, int shared)
{
    Span shown = {span.from - MIN(span.from, LINES_AROUND), span.to + LINES_AROUND};
    for (guint i = shown.from; i < shown.to && lines[i]; i++) {
        g_autofree char *whole = lines[i];
        lines[i] = text_clip(whole, LINE_TOKENS);
    }
    g_autofree char *text = joined_lines(lines, shown);
    return json_pack("{sI sI sI ss si}", "line", first_line + span.from, "last_line",
                     first_line + span.to - 1, "first_line", first_line + shown.from, "text", text, "shared",
                     shared);
}

json_t *excerpt_find(const Sought *sought, const char *text, gint64 first_line)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint count = g_strv_length(lines);
    Span span = {0};
    Span best = {0};
    int most = -1;
    int places = strlen(text) < MOST_BYTES_COMPARED && *sought->context ? MOST_PLACES : 1;
    while (places-- && span.to < count && span_bears_out(sought, lines, span.to, count)) {
        guint to = tighten(sought, lines, span.to, count);
        span = (Span){tighten(sought, lines, to, span.to), to};
        int shared = count_shared(sought, lines, span);
        best = shared > most ? span : best;
        most = MAX(most, shared);
    }
    return most < 0 ? NULL : excerpt_at(lines, best, first_line, most);
}
