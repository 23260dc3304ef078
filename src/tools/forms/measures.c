#include "tools/forms/measures.h"

#include "tools/forms/keys.h"

enum {
    MOST_IMPLIED = 4
};

Mention *phrase_end(Mention *first)
{
    Mention *m = first;
    while (!mention_is_break(m))
        m++;
    return m;
}

static Mention *phrase_start(Mention *member)
{
    while (!mention_is_break(member - 1))
        member--;
    return member;
}

void measures_extend(json_t *measures, const json_t *added)
{
    json_each (measure, added) {
        gboolean known = FALSE;
        json_each (other, measures)
            known |= json_equal(other, measure);
        if (!known)
            json_array_append(measures, measure);
    }
}

static void add_measure(json_t *measures, const char *function, const Field *field)
{
    if (g_str_equal(function, "extremes")) {
        add_measure(measures, "max", field);
        function = "min";
    }
    if (g_str_equal(function, "any"))
        function = field && field->adds_up ? "sum" : "mean";
    g_autoptr(json_t) added =
        json_pack("[{ss ss*}]", "function", function, "column", field ? field->name : NULL);
    measures_extend(measures, added);
}

static void add_count(json_t *measures, const Field *field)
{
    add_measure(measures, field ? "distinct" : "count", field);
}

static const Field *likeliest_field(const Wording *wording)
{
    mentions_each (m, wording->mentions)
        if (mention_is_measure(m) && !m->used && !m->weak)
            return m->field;
    return NULL;
}

/* With no column named, the main measure comes first and then the others that the function suits. */
static void add_implied(const Wording *wording, json_t *measures, const char *function)
{
    const Field *named = likeliest_field(wording);
    const Field *main = named ? named : dataset_main_measure(wording->dataset);
    gboolean adds = g_str_equal(function, "any") || g_str_equal(function, "sum");
    if (main)
        add_measure(measures, function, main);
    fields_each (field, wording->dataset) {
        gboolean suits = adds ? field->adds_up
                              : main && field->role == FIELD_MEASURE &&
                                    !concept_is_kind(main->head->concept, CONCEPT_MONEY);
        if (!named && suits && json_array_size(measures) < MOST_IMPLIED)
            add_measure(measures, function, field);
    }
    if (adds && !named)
        add_count(measures, NULL);
}

json_t *measures_implied(const Wording *wording)
{
    json_t *measures = json_array();
    add_implied(wording, measures, "any");
    return measures;
}

json_t *measures_usual(const Dataset *dataset)
{
    json_t *measures = json_array();
    if (dataset_main_measure(dataset))
        add_measure(measures, "any", dataset_main_measure(dataset));
    add_count(measures, NULL);
    return measures;
}

static gboolean is_function(const Mention *m)
{
    return m->cue == CUE_FUNCTION && !m->used && !g_str_equal(m->sense, "count");
}

static gboolean is_free_measure(const Mention *m)
{
    return mention_is_measure(m) && !m->used;
}

static Mention *find_in_phrase(Mention *first, gboolean (*holds)(const Mention *m))
{
    for (Mention *m = first; !mention_is_break(m); m++)
        if (holds(m))
            return m;
    return NULL;
}

/* The first match in the phrases listed to one side of this one, up to one that groups on its near side. */
static Mention *find_in_list(Mention *first, int step, gboolean (*holds)(const Mention *m))
{
    for (Mention *m = step > 0 ? phrase_end(first) : first - 1;
         !IS(m, CUE_END, CUE_BORDER, CUE_KEY, CUE_MAKE); m += step)
        if (holds(m))
            return m;
    return NULL;
}

static gboolean is_specific(const Mention *m)
{
    return is_function(m) && !g_str_equal(m->sense, "any");
}

/* The function nearest to the noun: "average" in "the average total", and not "汇总" in "汇总平均金额". */
static const char *function_for(Mention *noun)
{
    const char *function = NULL;
    for (Mention *m = phrase_start(noun); !mention_is_break(m); m++) {
        if (m != noun && is_free_measure(m) && m < noun)
            function = NULL;
        if (m > noun && (is_free_measure(m) || is_free_measure(m + 1)))
            break;
        if (is_specific(m) && (!function || g_str_equal(function, "sum")))
            function = m->sense;
    }
    return function;
}

static void add_for_noun(json_t *measures, Mention *first, Mention *noun)
{
    const char *own = function_for(noun);
    add_measure(measures,
                own                                             ? own
                : concept_is_kind(noun->concept, CONCEPT_LEVEL) ? "mean"
                                                                : "any",
                noun->field);
    /* It is unclear whether the neighbour's function is meant too, so both are given. */
    const Mention *before = find_in_list(first, -1, is_specific);
    const Mention *after = find_in_list(first, 1, is_specific);
    if (!own && before && !g_str_equal(before->sense, "sum"))
        add_measure(measures, before->sense, noun->field);
    if (!own && after && mention_is_han(after) && !is_free_measure(after + 1))
        add_measure(measures, after->sense, noun->field);
}

static gboolean is_counted(const Mention *m)
{
    return !m->used &&
           (mention_means(m, CUE_FUNCTION, "count") ||
            (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_RECORD) && !mention_is_measure(m)));
}

/* "How much did each room make" is about money, whatever figure the next question names. A turn of phrase has
 * no key. */
static gboolean asks_how_much(const Mention *function)
{
    return mention_means(function, CUE_FUNCTION, "sum") &&
           (!*function->key || g_str_equal(function->key, "how much"));
}

/* A function with no noun of its own. */
static void add_for_function(const Wording *wording, json_t *measures, Mention *first, Mention *function)
{
    gboolean adds = g_str_equal(function->sense, "sum") || g_str_equal(function->sense, "any");
    if (adds && (is_counted(function + 1) || is_counted(function - 1)) &&
        find_in_phrase(first, is_counted)->cue == CUE_FUNCTION)
        return;
    const Field *main = dataset_main_measure(wording->dataset);
    const Mention *noun = find_in_list(first, mention_is_han(function) ? -1 : 1, is_free_measure);
    noun = noun ? noun : find_in_list(first, mention_is_han(function) ? 1 : -1, is_free_measure);
    if (asks_how_much(function) && main && main->is_money && !(noun && noun->field && noun->field->is_money))
        add_measure(measures, "sum", main);
    if (noun)
        add_measure(measures, function->sense, noun->field);
    else if (function->exact && function->field && function->field->role == FIELD_MEASURE)
        add_measure(measures, function->sense, function->field);
    else if (!g_str_equal(function->sense, "any"))
        add_implied(wording, measures, function->sense);
    /* In "the average hire length" the figure has a name that no column has, and may be any of them. */
    gboolean is_misnamed = !adds && !function->field && IS(function + 1, CUE_UNKNOWN, CUE_NOUN) &&
                           !mention_is_character(function + 1) &&
                           !(mention_is_break(function + 2) && function[1].concept && function[2].joined);
    fields_each (field, wording->dataset)
        if (is_misnamed && field->role == FIELD_MEASURE && json_array_size(measures) < MOST_IMPLIED)
            add_measure(measures, function->sense, field);
}

/* "The number of orders", "订单数" and a bare "count", as against "how many plants". */
static gboolean counts_records(const Mention *count)
{
    for (const Mention *m = count - 1; m <= count + 1; m += 2)
        if (concept_is_kind(m->concept, CONCEPT_RECORD) || m->cue == CUE_DATA)
            return TRUE;
    return mention_is_han(count)
               ? !g_str_has_prefix(count->key, "多 少") && !g_str_equal(count->key, "数 量")
               : !IS(count + 1, CUE_UNKNOWN, CUE_NOUN) && !g_str_equal(count->key, "how many");
}

/* "How many plants did we sell" asks for the quantity, if there is one, or else for rows: it gets both. */
static void add_counted(const Wording *wording, json_t *measures, const Mention *count)
{
    const Field *quantity = dataset_tally(wording->dataset);
    if (quantity && !count->field && !counts_records(count))
        add_measure(measures, "sum", quantity);
    add_count(measures, count->field);
}

json_t *measures_read(Wording *wording, Mention *first)
{
    json_t *measures = json_array();
    gboolean has_noun = find_in_phrase(first, is_free_measure) != NULL;
    gboolean has_function = find_in_phrase(first, is_specific) != NULL;
    for (Mention *m = first; !mention_is_break(m); m++) {
        if (is_free_measure(m)) {
            add_for_noun(measures, first, m);
            if (m->joined && is_free_measure(m - 1) && m[-1].field != m->field)
                wording_doubt(wording, m - 1); /* "discount revenue" is neither of the two */
        } else if (is_counted(m) && m->cue == CUE_FUNCTION) {
            add_counted(wording, measures, m);
        } else if (is_counted(m) && !has_noun && clause_find(m, CUE_KEY) &&
                   (!has_function || mention_means(m - 1, CUE_FUNCTION, "sum"))) {
            add_count(measures, m->weak ? NULL : m->field);
            /* "Payments by branch" may mean their number or their sum. */
            if (!has_function && dataset_main_measure(wording->dataset))
                add_measure(measures, "any", dataset_main_measure(wording->dataset));
        } else if (is_function(m) && !has_noun && !(m->field && is_specific(m - 1))) {
            add_for_function(wording, measures, first, m);
            if (!json_array_size(measures) && is_specific(m) && !find_in_phrase(first, is_counted))
                wording_doubt(wording, m);
        }
        /* The average of a count, or of totals, is not the average of rows. */
        if (mention_means(m, CUE_FUNCTION, "mean") && !m->used &&
            mention_means(mention_beside(m, 1), CUE_FUNCTION, "count"))
            wording_doubt(wording, m);
    }
    return measures;
}

static int firmness(const Wording *wording, const json_t *measure)
{
    gboolean counts =
        json_text_is(measure, "function", "count") || json_text_is(measure, "function", "distinct");
    int naming = 0;
    gboolean is_worded = FALSE;
    mentions_each (m, wording->mentions) {
        if (mention_is_measure(m) && !m->used && json_text_is(measure, "column", m->field->name))
            naming = MAX(naming, m->exact || m->field->formula ? 3 : 2);
        is_worded |= m->cue == CUE_FUNCTION && !m->used &&
                     (counts ? g_str_equal(m->sense, "count") && counts_records(m)
                             : json_text_is(measure, "function", m->sense));
    }
    return naming + (!is_worded ? 0 : json_text_is(measure, "function", "sum") ? 1 : 2);
}

void measures_order(const Wording *wording, json_t *measures)
{
    gsize firmest = 0;
    json_each (measure, measures)
        if (firmness(wording, measure) > firmness(wording, json_array_get(measures, firmest)))
            firmest = measure_index;
    if (firmest && !json_array_insert(measures, 0, json_array_get(measures, firmest)))
        json_array_remove(measures, firmest + 1);
}
