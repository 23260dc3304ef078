#include "tools/forms/clauses.h"

#include "tools/forms/figures.h"
#include "tools/forms/idioms.h"
#include "tools/forms/remarks.h"
#include "tools/forms/shapes.h"

static gboolean is_bullet(const Mention *m)
{
    return (strchr("-*", *m->key) && *m->key) || g_str_equal(m->key, "•") ||
           (m->cue == CUE_NUMBER && m->number < 20 && strchr(".)", *m[1].key));
}

/* The list under "Remove:" is one sentence. */
static void join_lists(Mentions *mentions)
{
    gboolean listing = FALSE;
    mentions_each (m, mentions) {
        if (*m->key != '\n')
            continue;
        listing = is_bullet(m + 1) &&
                  (listing || (mention_means(m - 1, CUE_COMMA, "colon") && m[-2].cue == CUE_DROP));
        if (listing) {
            m->cue = CUE_COMMA;
            for (Mention *bullet = m + 1; bullet <= m + 1 + (m[1].cue == CUE_NUMBER); bullet++)
                bullet->cue = CUE_STOP;
        }
    }
}

/* "记录在 inbox 里" has no verb that tells. */
static gboolean places_the_file(const Mention *first)
{
    clause_each (m, first)
        if (g_str_equal(m->key, "inbox") && g_str_equal(m[-1].key, "在") && m[-2].cue == CUE_DATA)
            return TRUE;
    return FALSE;
}

/* After "we" or "is", an English word such as "supply" or "show" commands nothing. */
static gboolean has_imperative(const Mention *first)
{
    gboolean has_subject = FALSE;
    clause_each (m, first) {
        has_subject = m->cue != CUE_AND &&
                      (has_subject || (mention_means(m, CUE_TELLS, "") && !mention_is_han(m) &&
                                       !mention_is_article(m) && !g_str_equal(m->key, "attached")));
        gboolean is_question_word = mention_means(m, CUE_WANT, "what");
        if ((m->cue == CUE_WANT && !is_question_word) ||
            (((m->cue == CUE_MAKE && m->end[-1] != 's') || is_question_word) &&
             (!has_subject || m[-1].cue == CUE_TO)))
            return TRUE;
    }
    return FALSE;
}

static void number_clauses(Mentions *mentions)
{
    guint sentence = 0;
    guint clause = 0;
    mentions_each (m, mentions) {
        m->sentence = sentence;
        m->clause = clause;
        sentence += m->cue == CUE_END;
        clause += IS(m, CUE_END, CUE_COMMA) && !mention_means(m, CUE_COMMA, "list");
    }
    gboolean told = FALSE;
    mentions_each (m, mentions) {
        if (m == mention_clause(m))
            told = ((told && m[-1].cue != CUE_END) || clause_find(m, CUE_TELLS) ||
                    (mention_is_article(m) && IS(m - 1, CUE_END, CUE_BORDER))) &&
                   !has_imperative(m) && !(clause_find(m, CUE_END) && *clause_find(m, CUE_END)->key == '?');
        m->told = told || places_the_file(m);
    }
}

static gboolean could_number_item(const Mention *m, int number)
{
    gboolean closed =
        *m[1].key && (strchr(".):", *m[1].key) || (m[1].cue == CUE_TO && g_str_equal(m[-1].key, "step")) ||
                      mention_means(m + 1, CUE_COMMA, "list") || (*m->sense && g_str_equal(m[1].key, "是")));
    return m->cue == CUE_NUMBER && (*m->sense ? g_ascii_strtod(m->sense, NULL) : m->number) == number &&
           closed && !IS(m - 1, CUE_RANK, CUE_COMPARE, CUE_TO, CUE_EQUALS, CUE_SYMBOL) &&
           !IS(m + 2, CUE_END, CUE_BORDER) && (m[2].cue != CUE_NUMBER || m[3].cue == CUE_LENGTH);
}

/* "1.", "(2)" and "Step 3:" start sentences, if they open a line or count up. */
static void pass_item_numbers(Mentions *mentions)
{
    int next = 1;
    mentions_each (m, mentions) {
        Mention *first = m - (mention_means(m - 1, CUE_COMMA, "open") ? 1 : 0);
        gboolean opens_line =
            IS(first - 1, CUE_BORDER, CUE_END) || *first[-1].key == '#' || g_str_equal(first[-1].key, "step");
        gboolean counts = next > 1 || mention_means(first - 1, CUE_COMMA, "colon");
        int number = (int)CLAMP(
            *m->sense && m->cue == CUE_NUMBER ? g_ascii_strtod(m->sense, NULL) : m->number, 0, 100);
        if (!could_number_item(m, opens_line && number % 100 ? number : next) || !(opens_line || counts))
            continue;
        next = number + 1;
        for (Mention *part = first; part <= m + 1; part++)
            *part = (Mention){part->start, part->end, "", CUE_STOP, .sense = ""};
        if (!opens_line)
            *first = (Mention){first->start, first->start, "", CUE_END, .sense = ""};
    }
}

/* "a)", "①", ">" and "[ ]" at the start of a line, and arrows anywhere, only lay the request out. */
static void pass_layout_marks(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean opens_line = IS(m - 1, CUE_BORDER, CUE_END);
        gboolean is_circled = g_unichar_type(g_utf8_get_char(m->start)) == G_UNICODE_OTHER_NUMBER;
        gboolean is_lettered = opens_line &&
                               (strspn(m->key, "ivx") == strlen(m->key) || strlen(m->key) == 1) &&
                               g_ascii_isalpha(*m->key) && *m->end && strchr(").", *m->end);
        gboolean is_arrow = *m->key == '>' && m->start > mentions->first->start && strchr("-=", m->start[-1]);
        is_arrow |= g_str_equal(m->key, "→") && !m[-1].values;
        if (is_lettered)
            m[1] = (Mention){m[1].start, m[1].end, "", CUE_STOP, .sense = ""};
        if (is_arrow && *m->key == '>' && m[-1].end == m->start)
            m[-1] = (Mention){m[-1].start, m[-1].end, "", CUE_STOP, .sense = ""};
        if (is_circled || is_lettered || is_arrow || (opens_line && *m->key == '>'))
            *m = (Mention){m->start, is_circled && !opens_line ? m->start : m->end, "",
                           is_arrow || (is_circled && !opens_line) ? CUE_END : CUE_STOP, .sense = ""};
    }
}

static gboolean numbers_its_line(const Mention *m)
{
    const Mention *before = m - 1 - (m[-1].cue == CUE_STOP && *m[-1].key);
    return m->cue == CUE_NUMBER && !*m->sense && m->number < 20 &&
           (before->cue == CUE_BORDER || *before->key == '\n') && !IS(m + 1, CUE_LENGTH, CUE_PERIOD);
}

static gboolean is_label_number(const Mention *m)
{
    return m->cue == CUE_NUMBER && IS(m - 1, CUE_REPORT, CUE_PLAIN, CUE_UNKNOWN) &&
           IS(m - 2, CUE_END, CUE_BORDER, CUE_STOP, CUE_COMMA) &&
           (mention_means(m + 1, CUE_COMMA, "colon") || (*m[1].key == '-' && m[2].cue != CUE_NUMBER));
}

/* Where several lines open with a number, in whatever style, those are labels. So is the 2 of "table 2:". */
static void pass_line_numbers(Mentions *mentions)
{
    guint lines = 0;
    mentions_each (m, mentions)
        lines += numbers_its_line(m);
    mentions_each (m, mentions)
        if ((lines > 1 && numbers_its_line(m)) || is_label_number(m))
            *m = (Mention){m->start, m->end, "", CUE_STOP, .sense = ""};
}

static gboolean says_nothing(const Mention *m)
{
    if (m->cue == CUE_MONTH && g_str_equal(m->key, "may"))
        return *m->start == 'm' && m[1].cue != CUE_NUMBER && m[-1].cue != CUE_LINK;
    return (IS(m, CUE_STOP, CUE_PLAIN, CUE_REASON, CUE_LINK, CUE_TELLS, CUE_WANT) &&
            !(m->cue == CUE_PLAIN && m->concept)) ||
           *m->key == '#' || (m->cue == CUE_END && m[-1].cue == CUE_END);
}

void mentions_condense(Mentions *mentions)
{
    shapes_read(mentions);
    pass_layout_marks(mentions);
    idioms_read_split_verbs(mentions);
    remarks_read(mentions);
    join_lists(mentions);
    pass_item_numbers(mentions);
    pass_line_numbers(mentions);
    number_clauses(mentions);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Mention));
    gboolean joined = TRUE;
    gboolean linked = FALSE;
    mentions_each (m, mentions) {
        gboolean dropped = says_nothing(m);
        m->refers = mention_means(m + 1, CUE_STOP, "them") || mention_means(m - 1, CUE_STOP, "them");
        m->joined = joined;
        m->linked = linked;
        const Mention *link = m - 1 - mention_is_article(m - 1);
        m->tested =
            mention_means(link, CUE_LINK, "whose") && !IS(link - 1, CUE_MAKE, CUE_STOP, CUE_PLAIN, CUE_WANT);
        m->definite = (mention_is_article(m - 1) && *m[-1].key != 'a') ||
                      mention_means(m - 1, CUE_TELLS, "own") ||
                      (m[-1].definite && IS(m - 1, CUE_UNKNOWN, CUE_PLAIN));
        if (!dropped)
            g_array_append_val(kept, *m);
        joined = !dropped;
        linked = dropped && (linked || m->cue == CUE_LINK);
    }
    for (guint i = 0; i < kept->len; i++)
        mentions->first[i] = g_array_index(kept, Mention, i);
    g_array_remove_range(mentions->row, BORDERS + kept->len, mentions->row->len - 2 * BORDERS - kept->len);
    figures_join(mentions);
    idioms_read(mentions);
}
