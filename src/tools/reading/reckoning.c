#include "tools/reading/reckoning.h"

#include "base/phrases.h"
#include "documents/cell.h"
#include "tools/numerals.h"

#include <math.h>

enum {
    HALF_A_YEAR = 183, /* dates with no year that lie further apart may have New Year between them */
    MOST_QUOTED = 4,
};

/* The line's one number; NAN if it has none or several. */
static double number_in(const Line *line)
{
    double found = NAN;
    guint count = 0;
    Numeral numeral;
    for (const char *at = line->text; numeral_next(line->text, &at, TRUE, &numeral);)
        if (!numeral.is_in_name && count++ == 0)
            found = numeral.start > line->text && numeral.start[-1] == '-' ? NAN : numeral.value;
    return count == 1 ? found : NAN;
}

/* The line's date as a count of days, in the year 2000 if it names none; else NAN. */
static double day_in(const Line *line)
{
    g_auto(GStrv) found = phrase_search("lookup.date", line->text);
    if (!found)
        return NAN;
    gboolean has_year = g_regex_match_simple("\\d{4}", found[0], 0, 0);
    g_autofree char *text = has_year                   ? g_strdup(found[0])
                            : g_str_is_ascii(found[0]) ? g_strconcat(found[0], " 2000", NULL)
                                                       : g_strconcat("2000年", found[0], NULL);
    Date date;
    if (!date_parse(text, CLUE_NONE, &date) || !date.real)
        return NAN;
    g_autoptr(GDate) day = g_date_new_dmy(date.day, date.month, date.year);
    return g_date_get_julian(day);
}

static gboolean has_number(const Line *line)
{
    return !isnan(number_in(line)) && isnan(day_in(line));
}

static gboolean has_day(const Line *line)
{
    return !isnan(day_in(line));
}

/* What stands on either side of the number: a currency's sign, or a unit. The caller owns it. */
static char *unit_of(const Line *line)
{
    g_autoptr(GRegex) figure =
        g_regex_new("(\\p{Sc}?) ?(?<![A-Za-z\\d])\\d[\\d,.]*(?<![,.]) ?([A-Za-z%]+|\\p{Han}|)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(figure, line->text, 0, &match)
               ? g_match_info_expand_references(match, "\\1\\2", NULL)
               : g_strdup("");
}

static gboolean are_alike(const GPtrArray *lines, gboolean are_days)
{
    g_autofree char *unit = lines->len > 1 ? unit_of(lines->pdata[0]) : NULL;
    for (guint i = 1; i < lines->len; i++) {
        const Line *line = lines->pdata[i];
        g_autofree char *own = unit_of(line);
        if (line->path == ((const Line *)lines->pdata[i - 1])->path || !(are_days || g_str_equal(own, unit)))
            return FALSE;
    }
    return lines->len > 1;
}

/* A file that has such a figure, but in other words, would be left out unseen. */
static gboolean are_all(const Evidence *evidence, const GPtrArray *lines,
                        gboolean (*counts)(const Line *line))
{
    lines_each(other, evidence)
    {
        gboolean is_represented = !counts(other);
        for (guint i = 0; i < lines->len; i++)
            is_represented |= ((const Line *)lines->pdata[i])->path == other->path;
        if (!is_represented)
            return FALSE;
    }
    return TRUE;
}

static char *with_sum(const GPtrArray *lines, double result, const char *sign, Language language)
{
    char text[NUMBER_TEXT_SIZE];
    g_autoptr(GString) sum = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++)
        g_string_append_printf(sum, "%s%s", i ? sign : "", number_format(number_in(lines->pdata[i]), text));
    g_autofree char *quoted = evidence_quoted(lines, language);
    return g_strdup_printf("%s = %s\n\n%s", sum->str, number_format(round(result * 1e9) / 1e9, text), quoted);
}

static char *total(const GPtrArray *lines, Language language)
{
    double sum = 0;
    for (guint i = 0; i < lines->len; i++)
        sum += number_in(lines->pdata[i]);
    return with_sum(lines, sum, " + ", language);
}

static char *difference(GPtrArray *lines, Language language)
{
    if (number_in(lines->pdata[0]) < number_in(lines->pdata[1]))
        g_ptr_array_add(lines, g_ptr_array_steal_index(lines, 0));
    return with_sum(lines, number_in(lines->pdata[0]) - number_in(lines->pdata[1]), " − ", language);
}

/* NULL where two share the place. */
static const Line *foremost(const GPtrArray *lines, double (*value)(const Line *line), int sign)
{
    const Line *best = NULL;
    double most = -INFINITY;
    double least = INFINITY;
    for (guint i = 0; i < lines->len; i++) {
        double own = sign * value(lines->pdata[i]);
        best = own > most ? lines->pdata[i] : own == most ? NULL : best;
        most = MAX(most, own);
        least = MIN(least, own);
    }
    gboolean lacks_year = best && value == day_in && !g_regex_match_simple("\\d{4}", best->text, 0, 0);
    return lacks_year && most - least > HALF_A_YEAR ? NULL : best;
}

/* What else is asked of the winner is in its file, so a short one is given whole. */
static char *winner(const Evidence *evidence, const Line *best, guint among, const char *name,
                    Language language)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    lines_each(line, evidence) if (line->path == best->path) g_ptr_array_add(shown, (gpointer)line);
    if (shown->len > MOST_QUOTED) {
        g_ptr_array_set_size(shown, 0);
        g_ptr_array_add(shown, (gpointer)best);
    }
    g_autofree char *quoted = evidence_quoted(shown, language);
    return phrase(language, name, "count", NUMBER_TEXT(among), "lines", quoted, NULL);
}

static char *extreme(const Evidence *evidence, const char *question, Language language)
{
    static const struct {
        const char *pattern, *answer;
        gboolean is_day;
        int sign;
    } kinds[] = {{"lookup.asks_earliest", "lookup.earliest", TRUE, -1},
                 {"lookup.asks_latest", "lookup.latest", TRUE, 1},
                 {"lookup.asks_lowest", "lookup.lowest", FALSE, -1},
                 {"lookup.asks_highest", "lookup.highest", FALSE, 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!phrase_matches(kinds[i].pattern, question))
            continue;
        gboolean (*counts)(const Line *) = kinds[i].is_day ? has_day : has_number;
        g_autoptr(GPtrArray) lines = evidence_best(evidence, counts, SHARE_OF_A_RIVAL);
        const Line *best = are_alike(lines, kinds[i].is_day) && are_all(evidence, lines, counts)
                               ? foremost(lines, kinds[i].is_day ? day_in : number_in, kinds[i].sign)
                               : NULL;
        return best ? winner(evidence, best, lines->len, kinds[i].answer, language) : NULL;
    }
    return NULL;
}

char *reckoning_answer(const Evidence *evidence, const char *question, Language language)
{
    if (phrase_matches("lookup.has_condition", question))
        return NULL;
    g_autoptr(GPtrArray) lines = evidence_best(evidence, has_number, SHARE_OF_A_RIVAL);
    gboolean are_meant = are_alike(lines, FALSE) && ((const Line *)lines->pdata[0])->is_on_topic;
    if (phrase_matches("lookup.asks_difference", question))
        return are_meant && lines->len == 2 ? difference(lines, language) : NULL;
    if (phrase_matches("lookup.asks_total", question))
        return are_meant ? total(lines, language) : NULL;
    return extreme(evidence, question, language);
}
