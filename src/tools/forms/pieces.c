#include "tools/forms/pieces.h"

#include "tools/forms/wording.h"

static Mention *piece_find(const Piece *piece, Cue cue, const char *sense)
{
    for (Mention *m = piece->first; m < piece->end; m++)
        if (m->cue == cue && (!sense || g_str_equal(m->sense, sense)) && !work_is_declined(m))
            return m;
    return NULL;
}

#define HAS(piece, ...) piece_has_any(piece, (const Cue[]){__VA_ARGS__, CUE_BORDER + 1})

static gboolean piece_has_any(const Piece *piece, const Cue *cues)
{
    for (; *cues <= CUE_BORDER; cues++)
        if (piece_find(piece, *cues, NULL))
            return TRUE;
    return FALSE;
}

Work work_named(const Mention *m)
{
    return m->cue == CUE_CLEAN     ? WORK_CLEAN
           : m->cue == CUE_REPORT  ? WORK_AGGREGATE
           : m->cue == CUE_SUMMARY ? WORK_DESCRIBE
                                   : WORK_ANY;
}

gboolean work_is_declined(const Mention *m)
{
    const Mention *before = m - 1 - (m[-1].cue == CUE_MAKE);
    return (work_named(m) || m->cue == CUE_CHART) && !mention_means(m, CUE_CLEAN, "done") &&
           IS(before, CUE_NOT, CUE_DROP) && !mention_means(before, CUE_DROP, "") &&
           !(mention_means(before, CUE_DROP, "lack") && mention_is_han(before)) && !m->linked &&
           mention_is_break(m + 1);
}

/* "清洗数据按月汇总" holds two requirements, and "按订单号去重" one. */
static gboolean starts_totals(const Mention *m)
{
    for (const Mention *next = m; (!mention_is_break(next) || next[1].cue == CUE_GROUP) &&
                                  !IS(next, CUE_DUPLICATE, CUE_END, CUE_BORDER);
         next++)
        if (IS(next, CUE_FUNCTION, CUE_MAKE, CUE_PERIOD, CUE_PERIODIC))
            return TRUE;
    return FALSE;
}

static gboolean starts_piece(const Piece *so_far, const Mention *m)
{
    gboolean lists_columns =
        so_far->first == m - 2 && so_far->first->cue != CUE_CLEAN && so_far->first->cue != CUE_DUPLICATE &&
        (m[-1].cue == CUE_AND || mention_means(m - 1, CUE_COMMA, "list")) && IS(m + 1, CUE_BLANK, CUE_SIGN);
    if (mention_is_break(m - 1) && !mention_is_break(m))
        return !lists_columns; /* "数量或单价缺失" */
    if (m->cue == CUE_MAKE)
        return !IS(m - 1, CUE_MAKE, CUE_NOT, CUE_DROP, CUE_ONLY, CUE_KEEP, CUE_SUMMARY, CUE_INSTEAD) &&
               HAS(so_far, CUE_MAKE, CUE_CLEAN, CUE_DUPLICATE, CUE_TIDY, CUE_FUNCTION, CUE_REPORT, CUE_DROP);
    if (m->cue == CUE_DROP)
        return m[1].cue == CUE_DUPLICATE &&
               (HAS(so_far, CUE_FUNCTION, CUE_PERIODIC) || (HAS(so_far, CUE_GROUP) && !mention_is_han(m)));
    if (m->cue == CUE_SUMMARY)
        return !HAS(so_far, CUE_SUMMARY) &&
               (m->joined && mention_is_han(m)
                    ? HAS(so_far, CUE_FUNCTION, CUE_REPORT, CUE_GROUP, CUE_PERIODIC) &&
                          (m[1].cue == CUE_LIMIT || m[-1].cue == CUE_FUNCTION)
                    : HAS(so_far, CUE_REPORT) && m[-1].cue != CUE_MAKE &&
                          !(m->joined && m[-1].cue == CUE_REPORT));
    if (m->cue == CUE_REPORT && m->joined && mention_is_han(m) && m[-1].cue == CUE_LIMIT)
        return TRUE;
    return IS(m, CUE_GROUP, CUE_PERIODIC) &&
           (piece_find(so_far, CUE_CLEAN, "") || HAS(so_far, CUE_DUPLICATE, CUE_TIDY)) && starts_totals(m);
}

/* "by month" does, while "sorted by date" and "the first row for each id" do not. */
static gboolean groups_rows(const Piece *piece)
{
    for (const Mention *m = piece->first; m < piece->end && !HAS(piece, CUE_EDGE); m++)
        if (m->cue == CUE_GROUP && !IS(m + 1, CUE_DATA, CUE_TIDY) && m[-1].cue != CUE_SORT &&
            !(mention_is_han(m) && m[2].cue == CUE_SORT))
            return TRUE;
    return HAS(piece, CUE_PERIODIC);
}

/* "show the revenue" */
static gboolean asks_for_figure(const Piece *piece)
{
    for (const Mention *m = piece->first; m < piece->end; m++)
        if (concept_is_measure(m->concept) && m[1].cue != CUE_DATA)
            return piece_find(piece, CUE_MAKE, "") &&
                   !HAS(piece, CUE_TIDY, CUE_BLANK, CUE_DROP, CUE_SIGN, CUE_COMPARE, CUE_DATA, CUE_KEEP,
                        CUE_SORT, CUE_DECIMALS, CUE_FILE);
    return FALSE;
}

static gboolean computes(const Piece *piece)
{
    return groups_rows(piece) || asks_for_figure(piece) || piece_find(piece, CUE_MAKE, "compute") ||
           HAS(piece, CUE_FUNCTION, CUE_RANK, CUE_SHARE, CUE_CHANGE, CUE_WHICH);
}

/* "Deliver cleaned.csv, report.md and summary.md". */
static Work work_of_file(const Piece *piece)
{
    const Mention *file = piece_find(piece, CUE_FILE, NULL);
    if (!file || file->used)
        return WORK_ANY;
    g_autofree char *name = mention_text(file);
    g_autoptr(Mentions) words = mentions_cut(g_strdelimit(name, "./", ' '), NULL, NULL);
    mentions_each (word, words)
        if (work_named(word))
            return work_named(word);
    return WORK_ANY;
}

static gboolean asks_for_account(const Piece *piece)
{
    const Mention *drop = piece_find(piece, CUE_DROP, "");
    return drop && !groups_rows(piece) &&
           (piece_find(piece, CUE_FUNCTION, "count") || piece_find(piece, CUE_MAKE, "say"));
}

/* A limit or a chart suggestion belongs to the last summary before it. */
static gboolean is_held_to_prose(const Mention *summary)
{
    for (const Mention *m = summary + 1; !IS(m, CUE_END, CUE_BORDER, CUE_SUMMARY); m++)
        if (IS(m, CUE_LIMIT, CUE_CHART))
            return TRUE;
    return clause_find(summary, CUE_LIMIT) && clause_find(summary, CUE_LIMIT) < summary;
}

/* The work that the piece's own words name beyond doubt. */
static Work own_work(const Piece *piece)
{
    const Mention *summary = piece_find(piece, CUE_SUMMARY, NULL);
    gboolean is_table = summary && *summary->sense && groups_rows(piece) &&
                        (HAS(piece, CUE_REPORT) || !is_held_to_prose(summary));
    if (piece_find(piece, CUE_DATA, "results") ||
        (HAS(piece, CUE_VALUE) && HAS(piece, CUE_REPORT) && !HAS(piece, CUE_LIMIT, CUE_CHART, CUE_CLEAN)))
        return WORK_AGGREGATE; /* the summary takes its rows from the report */
    if (summary || (HAS(piece, CUE_LIMIT) && !groups_rows(piece)))
        return is_table ? WORK_AGGREGATE : WORK_DESCRIBE;
    if (HAS(piece, CUE_CHART, CUE_SUGGEST))
        return WORK_DESCRIBE;
    if (piece_find(piece, CUE_CLEAN, "") || HAS(piece, CUE_DUPLICATE) || piece_find(piece, CUE_FILL, "") ||
        piece_find(piece, CUE_TIDY, "") || piece_find(piece, CUE_TIDY, "sign"))
        return groups_rows(piece) && HAS(piece, CUE_FUNCTION, CUE_REPORT) && !HAS(piece, CUE_BLANK)
                   ? WORK_AGGREGATE
                   : WORK_CLEAN;
    if (HAS(piece, CUE_REPORT) &&
        !(mention_means(piece_find(piece, CUE_REPORT, NULL) - 1, CUE_CLEAN, "done") && !computes(piece)) &&
        !asks_for_account(piece) && !piece->first->told)
        return WORK_AGGREGATE;
    if (piece_find(piece, CUE_CLEAN, "done") && !computes(piece) && !piece_find(piece, CUE_MAKE, "use") &&
        !HAS(piece, CUE_BETWEEN) && !piece->first->linked)
        return WORK_CLEAN;
    return work_of_file(piece);
}

static gboolean deletes(const Mention *m)
{
    return mention_means(m, CUE_DROP, "") || IS(m, CUE_FILL, CUE_INSTEAD) ||
           (m->cue == CUE_KEEP && clause_find(m, CUE_ONLY));
}

static gboolean leaves_out(const Mention *m)
{
    return mention_means(m, CUE_DROP, "omit") || m->cue == CUE_ONLY;
}

static gboolean removes_rows(const Piece *piece)
{
    return piece_find(piece, CUE_DROP, "") || (HAS(piece, CUE_ONLY) && HAS(piece, CUE_KEEP));
}

/* `before` is the work of the last piece that had one, and `asked` tells which works are asked for by name.
 */
static Work implied_work(const Piece *piece, Work before, gboolean same_sentence, const gboolean *asked)
{
    gboolean describes_file = piece->first->told && HAS(piece, CUE_DATA, CUE_FILE) &&
                              !HAS(piece, CUE_BLANK, CUE_DROP, CUE_ONLY, CUE_FUNCTION, CUE_RANK);
    gboolean says = piece_find(piece, CUE_MAKE, "say") != NULL;
    if (before == WORK_DESCRIBE &&
        (says || (same_sentence && !removes_rows(piece) && !(groups_rows(piece) && HAS(piece, CUE_MAKE)))))
        return WORK_DESCRIBE;
    if (asked[WORK_AGGREGATE] && HAS(piece, CUE_VALUE) && !sentence_has(piece->first, deletes) &&
        (sentence_has(piece->first, leaves_out) || !same_sentence))
        return WORK_AGGREGATE;
    if (removes_rows(piece) && !groups_rows(piece) && (asked[WORK_CLEAN] || !asked[WORK_AGGREGATE]))
        return WORK_CLEAN;
    gboolean of_blanks =
        HAS(piece, CUE_BLANK) ||
        (piece_find(piece, CUE_DROP, "lack") &&
         (HAS(piece, CUE_DATA) || piece->first->told || (same_sentence && piece->first[-1].cue == CUE_AND)));
    if (of_blanks && !groups_rows(piece) &&
        (before == WORK_CLEAN ||
         (!same_sentence && !piece_find(piece, CUE_DROP, "omit") && !computes(piece))))
        return WORK_CLEAN;
    if (asked[WORK_AGGREGATE] && (HAS(piece, CUE_OPERATOR) || piece_find(piece, CUE_SYMBOL, "*")))
        return WORK_AGGREGATE;
    if (before == WORK_CLEAN && same_sentence && !groups_rows(piece) &&
        (HAS(piece, CUE_KEEP) || (piece->first->cue != CUE_MAKE && HAS(piece, CUE_SIGN, CUE_COMPARE))))
        return WORK_CLEAN;
    if (computes(piece) && !describes_file)
        return before == WORK_DESCRIBE && asked[WORK_AGGREGATE] && !groups_rows(piece) &&
                       !HAS(piece, CUE_DROP, CUE_ONLY)
                   ? WORK_DESCRIBE
                   : WORK_AGGREGATE;
    if (HAS(piece, CUE_LIMIT, CUE_TREND) &&
        !(same_sentence && before == WORK_AGGREGATE && asked[WORK_DESCRIBE] && HAS(piece, CUE_TREND)))
        return WORK_DESCRIBE;
    if (same_sentence)
        return before;
    if (HAS(piece, CUE_DROP, CUE_ONLY, CUE_DATE) && !describes_file && !work_is_declined(piece->first + 1))
        return asked[WORK_AGGREGATE] ? WORK_AGGREGATE : before;
    return HAS(piece, CUE_SORT, CUE_KEEP, CUE_DECIMALS, CUE_TIDY, CUE_INSTEAD) ||
                   piece_find(piece, CUE_MAKE, "save")
               ? before
               : WORK_ANY;
}

/* What is said of rows in the same breath as an order to clean or remove is part of that order. */
static gboolean opens_cleaning(const Piece *piece, const Piece *end, const gboolean *asked)
{
    if (!(HAS(piece, CUE_DROP) && !computes(piece)) &&
        !(HAS(piece, CUE_SIGN, CUE_BLANK) && !groups_rows(piece)))
        return FALSE;
    for (const Piece *next = piece + 1; next < end && next->first->sentence == piece->first->sentence; next++)
        if (next->work || groups_rows(next) || removes_rows(next))
            return next->work ? next->work == WORK_CLEAN : !groups_rows(next) && asked[WORK_CLEAN];
    return FALSE;
}

/* The first half of "输出门店和月份的汇总" lists a group of the totals that follow. */
static gboolean opens_totals(const Piece *piece, const Piece *end)
{
    const Mention *joint = piece->end - 1;
    return piece + 1 < end && (joint->cue == CUE_AND || mention_means(joint, CUE_COMMA, "list")) &&
           (joint[-1].cue == CUE_PERIOD || (joint[-1].field && joint[-1].field->role == FIELD_TEXT)) &&
           !HAS(piece, CUE_DROP, CUE_BLANK, CUE_KEEP, CUE_TIDY, CUE_SORT) && !piece->first->told &&
           (joint[1].field || joint[1].cue == CUE_PERIOD) &&
           (piece[1].work == WORK_AGGREGATE || (!piece[1].work && computes(piece + 1)) ||
            opens_totals(piece + 1, end));
}

/* In "For 2025, total by month" the first piece belongs with the second. */
static void join_openings(GArray *pieces)
{
    for (guint i = pieces->len; i-- > 1;) {
        Piece *piece = &g_array_index(pieces, Piece, i - 1);
        gboolean runs_on = !mention_is_break(piece->end - 1);
        gboolean general = (piece->first->told && !HAS(piece, CUE_SIGN, CUE_COMPARE)) ||
                           piece_find(piece, CUE_MAKE, "read") || piece->end[-1].cue == CUE_END;
        if (!piece->work && (!general || (runs_on && !HAS(piece, CUE_DATA))))
            piece->work = piece[1].work;
    }
}

/* Returns whether any piece has work of its own. */
static gboolean assign_work(GArray *pieces, gboolean cleans)
{
    gboolean asked[WORK_KINDS] = {[WORK_CLEAN] = cleans};
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        asked[piece->work = own_work(piece)] = TRUE;
        asked[WORK_AGGREGATE] |=
            !piece->work && groups_rows(piece) && !(piece->first->told && HAS(piece, CUE_DATA, CUE_FILE));
    }
    Work before = WORK_ANY;
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        gboolean same_sentence = i && piece[-1].work && piece[-1].first->sentence == piece->first->sentence;
        if (!piece->work && opens_cleaning(piece, piece - i + pieces->len, asked))
            piece->work = WORK_CLEAN;
        if (!piece->work && before != WORK_DESCRIBE && opens_totals(piece, piece - i + pieces->len))
            piece->work = WORK_AGGREGATE;
        if (!piece->work)
            piece->work = implied_work(piece, before, same_sentence, asked);
        before = piece->work ? piece->work : before;
    }
    join_openings(pieces);
    return before != WORK_ANY;
}

/* "East sales in March" asks for a figure without saying so, while "list the sales in March" asks for rows.
 */
static void assume_totals(GArray *pieces, const Mentions *mentions)
{
    gboolean measures = FALSE;
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_MAKE, "list") || m->cue == CUE_DATA)
            return;
        measures |= concept_is_measure(m->concept);
    }
    for (guint i = 0; measures && i < pieces->len; i++)
        g_array_index(pieces, Piece, i).work = WORK_AGGREGATE;
}

GArray *pieces_cut(Mentions *mentions, gboolean cleans)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    Piece piece = {mentions->first, mentions->first, WORK_ANY};
    int depth = 0;
    mentions_each (m, mentions) {
        if (m > piece.first && !depth && starts_piece(&piece, m)) {
            g_array_append_val(pieces, piece);
            piece.first = m;
        }
        depth =
            m->cue == CUE_END
                ? 0
                : MAX(0, depth + mention_means(m, CUE_COMMA, "open") - mention_means(m, CUE_COMMA, "close"));
        piece.end = m + 1;
    }
    if (piece.end > piece.first)
        g_array_append_val(pieces, piece);
    if (!assign_work(pieces, cleans))
        assume_totals(pieces, mentions);
    return pieces;
}
