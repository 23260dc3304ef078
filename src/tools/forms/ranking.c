#include "tools/forms/ranking.h"

#include "tools/forms/keys.h"

static Mention *phrase_find(Mention *first, Cue cue)
{
    for (Mention *m = first; !mention_is_break(m); m++)
        if (m->cue == cue && (!m->used || cue == CUE_KEY))
            return m;
    return NULL;
}

static Mention *ranked_key(Mention *first)
{
    for (Mention *m = first; !mention_is_break(m); m++)
        if (m->cue == CUE_KEY && !m->cued)
            return m;
    return NULL;
}

/* The number of "top 5", "the 5 largest" and "最高的5个". */
static Mention *cut_size(Mention *first)
{
    Mention *number = phrase_find(first, CUE_NUMBER);
    if (number && number->number == 1 && number[-1].cue == CUE_RANK && !ranked_key(first)) {
        number->used = TRUE; /* "最贵的一单" is one cell */
        return NULL;
    }
    const Mention *rank = phrase_find(first, CUE_RANK);
    return rank && number && ABS(number - rank) <= BORDERS &&
                   number->number == (int)MIN(number->number, 1e6) && number->number >= 1 &&
                   number->number < 1e6 && number[1].cue != CUE_SHARE
               ? number
               : NULL;
}

gboolean ranking_cuts(Mention *first)
{
    return cut_size(first) != NULL;
}

gboolean ranking_sorts_only(Mention *first)
{
    return phrase_find(first, CUE_SORT) && !ranking_cuts(first);
}

/* The worst sale is the least, but the worst delay is the greatest. */
static gboolean is_a_judgement(const Mention *rank, const Mention *noun)
{
    static const char *const words[] = {"best", "worst", "最 好", "最 佳", "最 差", NULL};
    return g_strv_contains(words, rank->key) && !concept_is(noun->concept, "sales");
}

void ranking_read_extremes(Mention *first)
{
    Mention *rank = phrase_find(first, CUE_RANK);
    if (!rank || ranking_cuts(first) || ranked_key(first))
        return;
    Mention *last = rank;
    while (IS(last + 1, CUE_AND, CUE_COMMA) && last[2].cue == CUE_RANK)
        last += 2;
    Mention *noun = last + 1 + (last[1].cue == CUE_NUMBER && last[1].used);
    noun += noun->cue == CUE_NOUN && !mention_is_measure(noun) && mention_is_measure(noun + 1);
    gboolean of_cell = mention_is_measure(noun) ||
                       (noun->cue == CUE_NOUN && concept_is_kind(noun->concept, CONCEPT_RECORD) &&
                        !g_str_equal(last->key, "most"));
    /* With nothing to rank, "the lowest for each branch" can only mean a cell. */
    for (const Mention *m = first; !mention_is_break(m); m++)
        of_cell |= (m->cue == CUE_NUMBER && m->used && m - 1 == last) ||
                   (mention_means(m, CUE_GROUP, "each") && !phrase_find(first, CUE_WHICH) &&
                    !phrase_find(first, CUE_FUNCTION));
    if (of_cell && !ranked_key(last)) {
        rank->cue = CUE_FUNCTION;
        rank->sense = is_a_judgement(rank, noun)            ? "extremes"
                      : g_str_equal(rank->sense, "largest") ? "max"
                                                            : "min";
    }
}

static gboolean is_by_period(const json_t *table)
{
    json_each (group, json_object_get(table, "groups"))
        if (json_text(group, "period"))
            return TRUE;
    return FALSE;
}

/* What is ranked comes last among the groups, so that "top 3 products in each region" is cut by region. */
static void rank_last(json_t *groups, const Mention *key)
{
    g_autoptr(json_t) ranked = key ? key_group(key) : NULL;
    json_each (group, groups)
        if (json_equal(group, ranked)) {
            json_array_remove(groups, group_index);
            json_array_append(groups, ranked);
            return;
        }
}

/* "The top products in each month" ranks within groups, but "the monthly sales of the top products" does not.
 */
static gboolean ranks_before_grouping(Mention *first, const Mention *rank)
{
    for (const Mention *m = first; ranked_key(first) && !mention_is_break(m); m++) {
        if (m->cue == CUE_KEY && m->cued &&
            !(mention_is_han(rank) ? m < rank : m[-1].cue == CUE_GROUP && (m > rank || m - first == 1)))
            return TRUE;
    }
    return FALSE;
}

static void read_rank(Wording *wording, Mention *first, json_t *table)
{
    Mention *rank = phrase_find(first, CUE_RANK);
    Mention *size = cut_size(first);
    const char *order = rank->sense;
    for (Mention *m = rank; m; m = phrase_find(m, CUE_RANK)) {
        order = g_str_equal(m->sense, "smallest") ? m->sense : order;
        m->used = TRUE;
    }
    rank_last(json_object_get(table, "groups"), ranked_key(first));
    /* "The top and bottom 3" and "the highest growth" are beyond one ordered table. */
    if (ranks_before_grouping(first, rank) || phrase_find(first, CUE_CHANGE) ||
        (size && (json_int(table, "top") || json_flag(table, "extremes"))))
        wording_doubt(wording, rank);
    if (size) {
        size->used = TRUE;
        json_object_set_new(table, "top", json_integer((json_int_t)size->number));
    } else {
        json_object_set_new(table, "extremes", json_true());
    }
    if (size || (!is_by_period(table) && !json_text(table, "order")))
        json_set_text(table, "order", order);
}

static gboolean read_sort(Wording *wording, Mention *first, json_t *table)
{
    const char *order = "";
    gboolean by_key = FALSE;
    for (Mention *m = phrase_find(first, CUE_SORT); m; m = phrase_find(m, CUE_SORT)) {
        order = *m->sense ? m->sense : order;
        by_key |= (m[1].cue == CUE_KEY && g_str_has_suffix(m->key, " by")) ||
                  (m[1].cue == CUE_GROUP && m[2].cue == CUE_KEY) ||
                  (m[-1].cue == CUE_KEY && m[-1].cued && mention_is_han(m));
        m->used = TRUE;
    }
    if (by_key || g_str_equal(order, "groups")) {
        json_set_text(table, "order", g_str_equal(order, "largest") ? "groups_reversed" : "groups");
        return FALSE;
    }
    if (json_int(table, "top") && *order && !json_text_is(table, "order", order))
        wording_doubt(wording, first);
    if (*order || !json_text(table, "order"))
        json_set_text(table, "order", *order ? order : "largest");
    return TRUE;
}

static void read_change(Wording *wording, Mention *change, json_t *table)
{
    json_t *groups = json_object_get(table, "groups");
    const Field *date = dataset_main_date(wording->dataset);
    gboolean yearly = g_str_equal(change->sense, "year");
    if (!is_by_period(table) && date && (*change->sense || !json_array_size(groups)))
        json_array_append_new(groups, json_pack("{ss ss}", "column", date->name, "period",
                                                *change->sense ? change->sense : "month"));
    if (json_text(table, "change") && yearly != json_text_is(table, "change", "year") &&
        (*change->sense || mention_is_han(change)))
        wording_doubt(wording, change);
    if (yearly || !json_text(table, "change"))
        json_set_text(table, "change", yearly ? "year" : "previous");
    change->used = is_by_period(table);
}

void ranking_add_compared_period(const Wording *wording, Mention *first, json_t *groups)
{
    const Mention *change = phrase_find(first, CUE_CHANGE);
    const Field *date = dataset_main_date(wording->dataset);
    if (change && date && *change->sense && !g_str_equal(change->sense, "year"))
        json_array_append_new(groups, json_pack("{ss ss}", "column", date->name, "period", change->sense));
}

gboolean ranking_read(Wording *wording, Mention *first, json_t *table)
{
    gboolean ranks = phrase_find(first, CUE_RANK) != NULL;
    if (ranks)
        read_rank(wording, first, table);
    if (phrase_find(first, CUE_SORT))
        ranks |= read_sort(wording, first, table);
    for (Mention *m = first; !mention_is_break(m); m++)
        if (m->cue == CUE_CHANGE && !m->used) {
            read_change(wording, m, table);
        } else if (m->cue == CUE_SHARE && !m->used) {
            json_object_set_new(table, "share", json_true());
            m->used = TRUE;
        }
    return ranks;
}
