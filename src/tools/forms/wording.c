#include "tools/forms/wording.h"

#include "base/phrases.h"
#include "tools/forms/chatter.h"
#include "tools/forms/clauses.h"
#include "tools/forms/naming.h"
#include "tools/forms/strays.h"

void wording_doubt(Wording *wording, const Mention *mention)
{
    if (!wording->doubt)
        wording->doubt = mention;
}

gboolean mention_is_lack(const Mention *m)
{
    return mention_means(m, CUE_DROP, "lack") && m[1].field &&
           (m[1].exact || !concept_is_kind(m[1].concept, CONCEPT_RECORD)) &&
           !concept_is_kind(m[1].concept, CONCEPT_STATE) && !IS(m + 2, CUE_VALUE, CUE_COMPARE, CUE_SIGN);
}

gboolean mention_is_test(const Mention *m)
{
    return IS(m, CUE_VALUE, CUE_DATE, CUE_BLANK, CUE_SIGN, CUE_COMPARE, CUE_BOUND, CUE_STARTS,
              CUE_DUPLICATE) ||
           (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_STATE)) || mention_is_lack(m);
}

gboolean clause_has(const Mention *member, gboolean (*holds)(const Mention *m))
{
    clause_each (m, member)
        if (holds(m))
            return TRUE;
    return FALSE;
}

gboolean sentence_has(const Mention *member, gboolean (*holds)(const Mention *m))
{
    while (!IS(member - 1, CUE_BORDER, CUE_END))
        member--;
    for (; !IS(member, CUE_BORDER, CUE_END); member++)
        if (holds(member))
            return TRUE;
    return FALSE;
}

gboolean mention_picks_rows(const Mention *m)
{
    return (IS(m, CUE_DROP, CUE_ONLY, CUE_KEEP) && !mention_is_lack(m)) || mention_means(m, CUE_FILL, "");
}

gboolean mention_computes(const Mention *m)
{
    return IS(m, CUE_GROUP, CUE_PERIODIC, CUE_FUNCTION, CUE_RANK, CUE_WHICH, CUE_SHARE, CUE_CHANGE,
              CUE_OPERATOR, CUE_SYMBOL, CUE_SORT);
}

static gboolean has_own_object(const Mention *m)
{
    return mention_is_test(m) || IS(m, CUE_TIDY, CUE_NARROW, CUE_SUMMARY, CUE_CHART, CUE_CLEAN) ||
           (m->exact && m->field);
}

/* "where the lot says TEST" */
static void read_sayings(Mentions *mentions)
{
    mentions_each (m, mentions)
        if (m->cue == CUE_MAKE && m[-1].field && IS(m + 1, CUE_VALUE, CUE_BLANK)) {
            m->cue = CUE_EQUALS;
            m->sense = "";
        }
}

static gboolean restates(const Mention *m, const Mention *open)
{
    for (const Mention *before = open; m->cue == CUE_VALUE && !IS(before, CUE_END, CUE_BORDER); before--)
        if (before->cue == CUE_VALUE && json_equal(before->values, m->values))
            return TRUE;
    return FALSE;
}

/* In "test orders (the plan is TEST)" the aside only says the same again, so it is taken out. */
static void drop_restating_asides(Mentions *mentions)
{
    mentions_each (open, mentions) {
        Mention *close = open + 1;
        gboolean repeats = FALSE;
        for (; mention_means(open, CUE_COMMA, "open") && !IS(close, CUE_COMMA, CUE_END, CUE_BORDER); close++)
            repeats |= restates(close, open);
        if (!repeats || !mention_means(close, CUE_COMMA, "close"))
            continue;
        guint clause = close->clause + 1;
        for (Mention *after = close + 1; after->cue != CUE_BORDER && after->clause == clause; after++)
            after->clause = open->clause;
        open->cue = CUE_DATA;
        mentions_merge(mentions, open, close);
    }
}

/* "Some amounts are blank. Drop those." reads as one clause. */
static void join_bare_orders(Mentions *mentions)
{
    mentions_each (m, mentions) {
        Mention *stop = mention_clause(m) - 1;
        gboolean bare =
            m->cue == CUE_FILL ? !clause_find(m, CUE_BLANK) : m->refers || !clause_has(m, has_own_object);
        if (!IS(m, CUE_DROP, CUE_FILL) || !bare || stop->cue == CUE_BORDER ||
            !clause_has(stop, mention_is_test) || clause_has(stop, mention_picks_rows) ||
            clause_has(stop, mention_computes))
            continue;
        guint clause = m->clause;
        for (Mention *next = stop + 1; next->cue != CUE_BORDER && next->clause == clause; next++)
            next->clause = stop->clause;
        stop->cue = CUE_DATA;
    }
}

static gboolean asks_for_something(const Mention *m)
{
    return IS(m, CUE_OPERATOR, CUE_LIMIT, CUE_CHART, CUE_SUGGEST, CUE_SUMMARY, CUE_TREND) ||
           (m->cue == CUE_REPORT && !clause_find(m, CUE_BLANK) && !clause_find(m, CUE_DUPLICATE));
}

static gboolean follows_request(const Mention *member)
{
    for (const Mention *m = mention_clause(member) - 1; !IS(m, CUE_BORDER, CUE_END); m--)
        if (!m->used && (mention_computes(m) || m->cue == CUE_REPORT))
            return TRUE;
    return FALSE;
}

static gboolean touches_the_work(const Mention *m)
{
    return m->exact || concept_is_measure(m->concept) || mention_is_test(m) || mention_picks_rows(m) ||
           (m->field && m[-1].cue == CUE_GROUP) || (mention_computes(m) && m->cue != CUE_GROUP) ||
           IS(m, CUE_PERIOD, CUE_NARROW, CUE_LIMIT, CUE_CHART, CUE_SUMMARY, CUE_CLEAN, CUE_TREND);
}

static gboolean is_background(const Mention *m)
{
    if (m->told && !clause_has(m, touches_the_work) && !follows_request(m))
        return TRUE;
    const Mention *file = clause_find(m, CUE_DATA) ? clause_find(m, CUE_DATA) : clause_find(m, CUE_FILE);
    const Mention *group = clause_find(m, CUE_GROUP);
    gboolean about_file = file && (!group || file < group || group[1].cue == CUE_DATA) &&
                          !clause_find(m, CUE_FUNCTION) && !clause_find(m, CUE_RANK);
    if (!m->told || clause_has(m, mention_picks_rows) || clause_find(m, CUE_CLEAN) ||
        clause_has(m, asks_for_something) || follows_request(m) ||
        (clause_has(m, mention_computes) && !about_file))
        return FALSE;
    return !(clause_has(m, mention_is_test) && sentence_has(m, mention_picks_rows)) &&
           !(clause_find(m, CUE_NOT) && (clause_find(m, CUE_VALUE) || clause_find(m, CUE_NARROW)));
}

/* One value that a statement singles out, and that nothing else takes up, may be meant as a filter. */
static gboolean is_singled_out(const Mentions *mentions, const Mention *value)
{
    mentions_each (m, mentions)
        if (m != value && m->cue == CUE_VALUE &&
            (m->sentence == value->sentence || m->values == value->values))
            return FALSE;
    return TRUE;
}

static void pass_background(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        if (!is_background(m) || mention_is_break(m))
            continue;
        m->used = TRUE;
        if ((m->cue == CUE_HARD && !g_str_equal(m->sense, "join")) ||
            (m->cue == CUE_VALUE && is_singled_out(wording->mentions, m)))
            wording_doubt(wording, m);
    }
}

static gboolean is_subject(const Wording *wording, const Mention *word)
{
    mentions_each (m, wording->mentions)
        if (m->used && m->cue == CUE_UNKNOWN && g_str_equal(m->key, word->key) &&
            IS(m + 1, CUE_DATA, CUE_UNKNOWN, CUE_NOUN))
            return TRUE;
    g_autofree char *files = json_join(wording->dataset->files, " ");
    g_autofree char *key = words_key(g_strdelimit(files, "./", ' '));
    g_autofree char *padded = g_strdup_printf(" %s ", key);
    g_autofree char *wanted = g_strdup_printf(" %s ", word->key);
    return strstr(padded, wanted) != NULL;
}

/* In "clean the ferry crossing data" the words before "data" say what the file is about. */
static void pass_subjects(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        if (!IS(m, CUE_DATA, CUE_FORMAT, CUE_FILE) || clause_has(m, mention_picks_rows) ||
            clause_has(m, mention_computes))
            continue;
        for (Mention *word = m - 1; IS(word, CUE_UNKNOWN, CUE_NOUN) && !mention_is_test(word); word--)
            word->used = TRUE;
    }
    mentions_each (m, wording->mentions) {
        gboolean takes_file = m->cue == CUE_CLEAN || mention_means(m, CUE_DUPLICATE, "drop") ||
                              mention_means(m, CUE_MAKE, "read");
        for (Mention *word = m + 1;
             takes_file && word->cue == CUE_UNKNOWN && IS(word + 1, CUE_UNKNOWN, CUE_NOUN, CUE_DATA); word++)
            word->used = TRUE;
    }
    mentions_each (m, wording->mentions)
        if (m->cue == CUE_UNKNOWN && m[-1].cue != CUE_GROUP && !clause_has(m, mention_picks_rows) &&
            is_subject(wording, m))
            m->used = TRUE;
}

/* "instead of by month", and the first half of "把按月改成按地区". */
static void pass_replaced(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_INSTEAD, "of"))
            for (Mention *old = m + 1; !IS(old, CUE_BORDER, CUE_END, CUE_COMMA, CUE_MAKE); old++)
                old->used = TRUE;
        else if (m->cue == CUE_INSTEAD && mention_is_han(m))
            for (Mention *old = mention_clause(m); old < m; old++)
                old->used = TRUE;
    }
}

/* "Get rid of those" must have found what it points to. */
static void doubt_loose_pronouns(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        const Mention *before = m;
        while (before->cue != CUE_BORDER && before->clause == m->clause && !mention_is_test(before))
            before--;
        if (m->cue == CUE_DROP && m->refers && !mention_is_lack(m) &&
            (before->cue == CUE_BORDER || before->clause != m->clause) && !mention_is_test(m + 1) &&
            !clause_has(mention_clause(m) - 1, mention_picks_rows))
            wording_doubt(wording, m);
    }
}

/* Where the only figure has negative entries, its plain sum is already "net". */
static void pass_netting(const Wording *wording)
{
    const Field *figure = dataset_only_figure(wording->dataset);
    mentions_each (m, wording->mentions)
        if (mention_means(m, CUE_HARD, "net") && figure && figure->column && figure->column->negatives) {
            m->cue = CUE_DATA;
            m->sense = "";
            m->used = TRUE;
        }
}

Wording *wording_read(Dataset *dataset)
{
    return wording_read_text(dataset, dataset->job->instruction);
}

Wording *wording_read_text(Dataset *dataset, const char *text)
{
    const FormJob *job = dataset->job;
    Wording *wording = g_new0(Wording, 1);
    wording->dataset = dataset;
    wording->names = naming_index(dataset);
    g_autoptr(json_t) files = json_copy((json_t *)job->inputs);
    json_array_extend(files, (json_t *)job->outputs);
    json_each (report, job->earlier)
        json_array_append(files, json_object_get(json_object_get(report, "data"), "original"));
    wording->mentions = mentions_cut(text, wording->names, files);
    naming_bind(wording->mentions, dataset, wording->names);
    mentions_condense(wording->mentions);
    pass_netting(wording);
    read_sayings(wording->mentions);
    drop_restating_asides(wording->mentions);
    join_bare_orders(wording->mentions);
    pass_background(wording);
    chatter_pass(wording->mentions);
    pass_subjects(wording);
    pass_replaced(wording->mentions);
    doubt_loose_pronouns(wording);
    return wording;
}

void wording_free(Wording *wording)
{
    mentions_free(wording->mentions);
    json_decref(wording->names);
    g_free(wording);
}

static gboolean bears_on_data(const Mention *m)
{
    return m->field || mention_is_test(m) || mention_computes(m) || m->cue == CUE_KEY ||
           concept_is_measure(m->concept);
}

static gboolean is_one_year(const Dataset *dataset)
{
    const Field *date = dataset_main_date(dataset);
    return date && json_array_size(dataset->files) == 1 && date->column->minimum &&
           !strncmp(date->column->minimum, date->column->maximum, strlen("YYYY"));
}

/* "The amount billed", or "earnings" where the one figure has a name that the vocabulary lacks. */
static gboolean means_the_figure(const Mention *m, const Dataset *dataset)
{
    const Field *figure = dataset_only_figure(dataset);
    gboolean is_general = concept_is(m->concept, "amount") || concept_is(m->concept, "sales");
    return m->cue == CUE_NOUN && !m->field && is_general && figure &&
           !concept_is_kind(figure->head->concept, CONCEPT_QUANTITY) &&
           !concept_is(figure->head->concept, "cost") &&
           (!figure->head->concept || m[1].field == figure || m[-1].field == figure) &&
           !clause_has(m, mention_picks_rows);
}

static gboolean is_always_harmless(const Mention *m, const Dataset *dataset)
{
    Language language = dataset->job->desk->language;
    switch (m->cue) {
    case CUE_UNKNOWN:
        return stray_is_harmless(m, dataset);
    case CUE_NARROW: /* "this year" picks nothing out of one year's data, and a lone 小 needs its noun */
        if (mention_is_han(m) && g_utf8_next_char(m->start) == m->end &&
            !IS(m + 1, CUE_NOUN, CUE_DATA, CUE_NUMBER, CUE_FUNCTION, CUE_UNKNOWN))
            return !clause_has(m, mention_picks_rows);
        return *m->sense && is_one_year(dataset) && !clause_find(m, CUE_DROP);
    case CUE_DROP: /* "报表和摘要里都要排除" says again where the last filter applies */
        return mention_is_break(m + 1) && IS(m - 1, CUE_REPORT, CUE_SUMMARY) &&
               sentence_has(m, mention_is_test);
    case CUE_NOT:
        return !clause_has(m, bears_on_data);
    case CUE_NUMBER:
        return *m->sense && !IS(m + 1, CUE_PERIOD, CUE_KEY);

    case CUE_COMPARE: /* "up to one total" */
        return m[1].cue != CUE_NUMBER || (*m[1].sense && m[2].cue == CUE_FUNCTION);
    case CUE_BOUND:
        return !IS(m - 1, CUE_NUMBER, CUE_DATE, CUE_UNIT, CUE_FUNCTION, CUE_KEY);
    case CUE_EDGE:
    case CUE_WHEN:
        return !IS(m + 1, CUE_PERIOD, CUE_KEY, CUE_NUMBER) && !(m[1].cue == CUE_NOUN && m[1].joined);
    case CUE_UNIT: /* "in euros" may ask for a conversion */
        return !m->linked && !IS(m - 1, CUE_TO, CUE_NOUN, CUE_TIDY, CUE_INSTEAD);
    case CUE_LANGUAGE:
        return language_from_code(m->sense) == language;
    case CUE_DECIMALS:
        return !*m->sense || m->number == 2;
    case CUE_PLAIN: /* "the amount paid", as against "paid orders" */
        return m[-1].cue == CUE_NOUN && m->joined;
    case CUE_CLEAN:
    case CUE_FILL:
        return *m->sense;
    case CUE_NOUN:
        return !m->field && !concept_is_measure(m->concept) && !mention_is_test(m);
    default:
        return mention_is_break(m) ||
               IS(m, CUE_MAKE, CUE_DATA, CUE_REPORT, CUE_SUMMARY, CUE_FORMAT, CUE_FILE, CUE_LIMIT, CUE_TO,
                  CUE_BETWEEN, CUE_SYMBOL, CUE_EQUALS, CUE_ONLY, CUE_KEEP, CUE_WHICH, CUE_APART, CUE_INSTEAD,
                  CUE_LENGTH, CUE_EXAMPLE);
    }
}

char *wording_unexplained(Wording *wording, gboolean (*harmless)(const Mention *mention))
{
    mentions_each (m, wording->mentions)
        if (!m->used && !harmless(m) && !is_always_harmless(m, wording->dataset) &&
            !means_the_figure(m, wording->dataset))
            wording_doubt(wording, m);
    if (!wording->doubt)
        return NULL;
    g_autofree char *words = mention_text(wording->doubt);
    return wording_unclear(wording->dataset, words);
}

char *wording_unclear(const Dataset *dataset, const char *words)
{
    g_autoptr(json_t) names = json_array();
    fields_each (field, dataset)
        json_append_text(names, field->column ? field->name : NULL);
    g_autofree char *all = json_join(names, ", ");
    g_autofree char *columns = text_clip(all, 120);
    return phrase(dataset->job->desk->language, "aggregate.unexplained", "words", words, "columns", columns,
                  NULL);
}
