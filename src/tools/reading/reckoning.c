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

static gboolean has_year(const char *text)
{
    return g_regex_match_simple("\\d{4}", text, 0, 0);
}

/* The line's one date as a count of days, in the year 2000 if it names none; else NAN. */
static double day_in(const Line *line)
{
    g_auto(GStrv) found = phrase_search("lookup.date", line->text);
    if (!found || phrase_matches("lookup.date", strstr(line->text, found[0]) + strlen(found[0])))
        return NAN;
    g_autofree char *text = has_year(found[0])         ? g_strdup(found[0])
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

static gboolean has_digit(const Line *line)
{
    return strpbrk(line->text, "0123456789") != NULL;
}

static gboolean has_digit_besides_dates(const Line *line)
{
    g_autoptr(GRegex) dates = phrase_pattern("lookup.date");
    g_autofree char *rest = g_regex_replace_literal(dates, line->text, -1, 0, "", 0, NULL);
    return strpbrk(rest, "0123456789") != NULL;
}

/* What stands on either side of the number, a currency's sign or a unit, and what it is a rate for. The
 * caller owns it. */
static char *unit_of(const Line *line)
{
    g_autoptr(GRegex) figure =
        g_regex_new("(\\p{Sc}?) ?(?<![A-Za-z\\d])\\d[\\d,.]*(?<![,.]) ?([A-Za-z%]+|\\p{Han}|)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *unit = g_regex_match(figure, line->text, 0, &match)
                                ? g_match_info_expand_references(match, "\\1\\2", NULL)
                                : g_strdup("");
    g_auto(GStrv) rate = phrase_search("lookup.rate", line->text);
    return g_strconcat(unit, rate ? rate[0] : NULL, NULL);
}

static gboolean are_alike(const GPtrArray *lines, gboolean are_days)
{
    for (guint i = 1; i < lines->len; i++) {
        const Line *before = lines->pdata[i - 1], *line = lines->pdata[i];
        g_autofree char *unit = unit_of(before);
        g_autofree char *own = unit_of(line);
        if (line->path == before->path ||
            !(are_days ? has_year(line->text) == has_year(before->text) : g_str_equal(own, unit)))
            return FALSE;
    }
    return lines->len > 1;
}

/* Chinese has no capitals to show that "小李：5" is about someone else. */
static gboolean has_other_label(const Line *line, const char *question)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(\\p{Han}{2,3})[：:]", line->text, 0, 0);
    for (const char *at = parts[1] ?: ""; *at; at = g_utf8_next_char(at))
        if (!g_utf8_strchr(question, -1, g_utf8_get_char(at)))
            return TRUE;
    return FALSE;
}

/* Whether `lines` have like numbers of the kind that is asked about, and no line that is as near the question
 * has a number that could not be told from its others. */
static gboolean are_meant(const Evidence *evidence, const GPtrArray *lines, const char *question)
{
    g_autoptr(GPtrArray) rivals = evidence_best(evidence, has_digit_besides_dates, SHARE_OF_A_RIVAL);
    for (guint i = 0; i < rivals->len; i++)
        if (!g_ptr_array_find((GPtrArray *)lines, rivals->pdata[i], NULL))
            return FALSE;
    if (!are_alike(lines, FALSE))
        return FALSE;
    const Line *first = lines->pdata[0];
    if (!phrase_matches("lookup.asks_money", question))
        return first->is_on_topic && !has_other_label(first, question);
    gboolean ranks =
        phrase_matches("lookup.asks_lowest", question) || phrase_matches("lookup.asks_highest", question);
    return phrase_matches("lookup.money", first->text) && (first->is_on_topic || ranks);
}

/* A file that has such a figure, but in other words, would be left out unseen. */
static gboolean are_all(const Evidence *evidence, const GPtrArray *lines)
{
    lines_each(other, evidence)
    {
        gboolean is_represented = !has_digit(other);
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
    gboolean lacks_year = best && value == day_in && !has_year(best->text);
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
        gboolean is_day = kinds[i].is_day;
        g_autoptr(GPtrArray) lines = evidence_best(evidence, is_day ? has_day : has_number, SHARE_OF_A_RIVAL);
        gboolean is_sure = is_day ? are_alike(lines, TRUE) : are_meant(evidence, lines, question);
        const Line *best = is_sure && are_all(evidence, lines)
                               ? foremost(lines, is_day ? day_in : number_in, kinds[i].sign)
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
    gboolean is_sure = are_meant(evidence, lines, question);
    if (phrase_matches("lookup.asks_difference", question))
        return is_sure && lines->len == 2 ? difference(lines, language) : NULL;
    if (phrase_matches("lookup.asks_total", question))
        return is_sure ? total(lines, language) : NULL;
    return extreme(evidence, question, language);
}
