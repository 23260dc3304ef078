#include "tools/forms/figures.h"

#include <math.h>

enum {
    FIRST_YEAR = 1900,
    LAST_YEAR = 2100
};

static int next_integer(const char **text)
{
    char *end;
    int number = (int)g_ascii_strtoull(*text, &end, 10);
    *text = *end ? end + 1 : end;
    return number;
}

gboolean figures_read(Mention *mention)
{
    const char *key = mention->key;
    if (!g_ascii_isdigit(key[*key == '-']))
        return FALSE;
    if (strpbrk(key + 1, "-/") || strchr(key, '.') != strrchr(key, '.')) {
        mention->cue = CUE_DATE;
        mention->span.year = next_integer(&key);
        mention->span.first_month = mention->span.last_month = next_integer(&key);
        mention->span.day = next_integer(&key);
        return TRUE;
    }
    g_autoptr(GString) digits = g_string_new(key);
    g_string_replace(digits, ",", "", 0);
    mention->cue = CUE_NUMBER;
    mention->number = g_ascii_strtod(digits->str, NULL);
    if (strlen(key) == 4 && mention->number >= FIRST_YEAR && mention->number <= LAST_YEAR)
        mention->span.year = (int)mention->number;
    return TRUE;
}

/* "两百五十", "two hundred" and "1.5万". */
static void join_numerals(Mentions *mentions, Mention *m)
{
    if (*m->sense)
        m->number = g_ascii_strtod(m->sense, NULL);
    double last = m->number;
    while (m[1].cue == CUE_NUMBER && m[1].joined && *m[1].sense) {
        double next = g_ascii_strtod(m[1].sense, NULL);
        if (next < 10) {
            /* 一百五 is 150, and 一百零五 is 105. */
            gboolean is_short =
                mention_is_han(m + 1) && last >= 100 && !(m[2].cue == CUE_NUMBER && m[2].joined);
            m->number += last = is_short ? next * pow(10, floor(log10(last)) - 1) : next;
        } else if (next > m->number || next >= 10000) {
            last = m->number *= next;
        } else {
            m->number += last * (next - 1);
            last *= next;
        }
        m->span.year = 0;
        mentions_merge(mentions, m, m + 1);
    }
}

static gboolean is_small(const Mention *m, int most)
{
    return m->cue == CUE_NUMBER && m->number >= 1 && m->number <= most;
}

static gboolean is_han_unit(const Mention *m, const char *period)
{
    return m->joined && mention_is_han(m) && IS(m, CUE_PERIOD, CUE_PERIODIC) && g_str_equal(m->sense, period);
}

static void read_date_part(Mentions *mentions, Mention *m)
{
    if (m->cue == CUE_MONTH) {
        const char *months = m->sense;
        m->span.first_month = next_integer(&months);
        m->span.last_month = *months ? next_integer(&months) : m->span.first_month;
        m->cue = CUE_DATE;
    } else if (is_small(m, 12) && (IS(m + 1, CUE_TO, CUE_AND) || mention_means(m + 1, CUE_COMMA, "list")) &&
               is_small(m + 2, 12) && is_han_unit(m + 3, "month")) {
        m->span.first_month = m->span.last_month = (int)m->number;
        m->cue = CUE_DATE;
    } else if (is_small(m, 12) && is_han_unit(m + 1, "month")) {
        m->span.first_month = m->span.last_month = (int)m->number;
        m->cue = CUE_DATE;
        mentions_merge(mentions, m, m + 1);
    } else if (m->cue == CUE_NUMBER && m->span.year && is_han_unit(m + 1, "year")) {
        m->cue = CUE_DATE;
        mentions_merge(mentions, m, m + 1);
    }
}

static gboolean is_bare_month(const Mention *m)
{
    return m->cue == CUE_DATE && m->span.first_month && !m->span.day;
}

static gboolean is_bare_year(const Mention *m)
{
    return m->span.year && !m->span.first_month;
}

/* Takes the next mention into a date, if it is its missing part. */
static gboolean extend_date(Mentions *mentions, Mention *m)
{
    const Mention *last = m + 1;
    Span span = m->span;
    if (is_bare_year(m) && last->cue == CUE_DATE && !last->span.year) {
        span = last->span;
        span.year = m->span.year;
    } else if (m->cue == CUE_DATE && !span.year && is_bare_year(last)) {
        span.year = last->span.year;
    } else if (is_bare_month(m) && is_small(last, 31) && last->joined) {
        span.day = (int)last->number;
        last += is_han_unit(last + 1, "day") || concept_is(last[1].concept, "id");
    } else if (is_small(m, 31) && m[-1].cue != CUE_RANK && is_bare_month(last) && last->joined) {
        span = last->span;
        span.day = (int)m->number;
    } else {
        return FALSE;
    }
    m->cue = CUE_DATE;
    m->span = span;
    mentions_merge(mentions, m, last);
    return TRUE;
}

static gboolean is_upper_bound(const Mention *m)
{
    return (IS(m, CUE_COMPARE, CUE_BOUND) &&
            (g_str_equal(m->sense, "below") || g_str_equal(m->sense, "at_most"))) ||
           mention_means(m, CUE_FUNCTION, "max") || mention_means(m, CUE_RANK, "largest");
}

/* Returns where the limit now stands. A lower limit is left as a comparison that nothing explains. */
static Mention *join_limit(Mentions *mentions, Mention *number)
{
    Mention *first = number - (is_upper_bound(number - 1) ? 1 : 0);
    /* Nobody asks for "over 200 characters" but after a "nothing" or a "not". */
    for (int back = 1; back <= BORDERS && mention_means(number - 1, CUE_COMPARE, "above"); back++)
        first = back == 1 || IS(number - back, CUE_NOT, CUE_DROP) ? number - back : first;
    if ((number[-1].cue == CUE_TO || mention_means(number - 1, CUE_AND, "or")) &&
        number[-2].cue == CUE_NUMBER)
        first = number - 2;
    first->number = number->number;
    first->sense = number[1].sense;
    first->cue = CUE_LIMIT;
    first->concept = NULL;
    mentions_merge(mentions, first, number + (is_upper_bound(number + 2) ? 2 : 1));
    return first;
}

/* "character limit: 200" and "字数不超过一百五", where the unit comes first. */
static void join_stated_limit(Mentions *mentions, Mention *unit)
{
    Mention *number = unit + 1;
    while (number < unit + 3 && (is_upper_bound(number) || IS(number, CUE_UNKNOWN, CUE_EQUALS) ||
                                 mention_means(number, CUE_COMMA, "colon")))
        number++;
    if (number->cue != CUE_NUMBER || number[1].cue == CUE_LENGTH || number->number < 10)
        return;
    unit->cue = CUE_LIMIT;
    unit->number = number->number;
    mentions_merge(mentions, unit, number + is_upper_bound(number + 1));
}

void figures_join(Mentions *mentions)
{
    mentions_each (m, mentions)
        if (m->cue == CUE_NUMBER)
            join_numerals(mentions, m);
    mentions_each (m, mentions) {
        if (m->cue == CUE_NUMBER && m[1].cue == CUE_LENGTH) {
            m = join_limit(mentions, m);
        } else if (m->cue == CUE_LENGTH) {
            join_stated_limit(mentions, m);
        } else if (m->cue == CUE_NUMBER && m[1].cue == CUE_DECIMALS) {
            m->cue = CUE_DECIMALS;
            m->sense = "stated";
            mentions_merge(mentions, m, m + 1);
        }
        read_date_part(mentions, m);
    }
    mentions_each (m, mentions)
        while (extend_date(mentions, m))
            continue;
}
