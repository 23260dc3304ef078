#include "tools/forms/claims.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/series.h"

#include <math.h>

typedef struct {
    double value;
    double step; /* the worth of its last digit */
} Figure;

static double scale_of(const char *word)
{
    static const struct {
        const char *word;
        double scale;
    } scales[] = {{"k", 1e3},       {"thousand", 1e3}, {"万", 1e4},     {"m", 1e6},
                  {"million", 1e6}, {"亿", 1e8},       {"billion", 1e9}};
    for (guint i = 0; word && i < G_N_ELEMENTS(scales); i++)
        if (!g_ascii_strcasecmp(word, scales[i].word))
            return scales[i].scale;
    return 1;
}

static void append_figures(GArray *figures, const char *text)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("([0-9]+(?:,[0-9]{3})*(?:\\.[0-9]+)?) ?(万|亿|(?:k|m|thousand|[mb]illion)(?![a-z]))?",
                    G_REGEX_CASELESS, 0, NULL);
    g_autofree char *narrow = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, narrow, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *word = g_match_info_fetch(match, 2);
        g_autoptr(GString) digits = g_string_new(written);
        g_string_replace(digits, ",", "", 0);
        const char *point = strchr(digits->str, '.');
        Figure figure = {g_ascii_strtod(digits->str, NULL) * scale_of(word),
                         scale_of(word) * (point ? pow(10, 1 - (double)strlen(point)) : 1)};
        g_array_append_val(figures, figure);
    }
}

static gboolean check_figures(const char *text, const json_t *facts, const char *instruction, GError **error)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Figure));
    g_autoptr(GArray) claimed = g_array_new(FALSE, FALSE, sizeof(Figure));
    append_figures(known, instruction);
    json_each (fact, facts)
        append_figures(known, json_text(fact, "text"));
    append_figures(claimed, text);
    for (guint i = 0; i < claimed->len; i++) {
        Figure figure = g_array_index(claimed, Figure, i);
        gboolean found = FALSE;
        for (guint j = 0; j < known->len; j++)
            found |= fabs(g_array_index(known, Figure, j).value - figure.value) <= figure.step * 0.500001;
        if (!found)
            return fail(error, CADRE_ERROR_FAILED,
                        "The figure %.15g is not among the facts. Use only theirs.", figure.value);
    }
    return TRUE;
}

static gboolean matches(const char *name, const char *sentence)
{
    return g_regex_match_simple(phrase_lookup(LANGUAGE_EN, name), sentence, G_REGEX_CASELESS, 0) ||
           g_regex_match_simple(phrase_lookup(LANGUAGE_ZH, name), sentence, G_REGEX_CASELESS, 0);
}

static gboolean shows(const json_t *facts, Trend trend)
{
    json_each (fact, facts)
        if (json_int(fact, "direction") == trend)
            return TRUE;
    return FALSE;
}

gboolean claims_check(const char *text, const json_t *facts, const char *instruction, GError **error)
{
    g_auto(GStrv) clauses = g_regex_split_simple("[.,;!?](?:\\s|$)|[。，；！？\\n]", text, 0, 0);
    for (char **clause = clauses; *clause; clause++) {
        gboolean unfounded = (matches("describe.says_rising", *clause) && !shows(facts, TREND_RISING)) ||
                             (matches("describe.says_falling", *clause) && !shows(facts, TREND_FALLING));
        if (unfounded && !matches("describe.denies", *clause))
            return fail(error, CADRE_ERROR_FAILED, "The facts show no such trend: \"%s\"", *clause);
    }
    return check_figures(text, facts, instruction, error);
}
