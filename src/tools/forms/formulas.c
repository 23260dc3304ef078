#include "tools/forms/formulas.h"

static gboolean is_operand(const Mention *m)
{
    return m->cue == CUE_NUMBER || (m->field && m->field->role == FIELD_MEASURE);
}

static const char *operator_of(const Mention *m)
{
    if (IS(m, CUE_OPERATOR, CUE_SYMBOL))
        return m->sense;
    return g_str_equal(m->key, "-") ? "-" : NULL;
}

/* The last mention of the longest well-formed formula that starts at `first`, or NULL. */
static Mention *formula_end(Mention *first)
{
    Mention *end = NULL;
    int depth = 0;
    gboolean has_field = FALSE;
    gboolean has_operator = FALSE;
    for (Mention *m = first;; m++) {
        for (; mention_means(m, CUE_COMMA, "open"); m++)
            depth++;
        if (!is_operand(m))
            return end;
        has_field |= m->field != NULL;
        for (; depth && mention_means(m + 1, CUE_COMMA, "close"); m++)
            depth--;
        if (!depth && has_field && has_operator)
            end = m;
        if (!operator_of(++m))
            return end;
        has_operator = TRUE;
    }
}

static json_t *take_terms(Mention *first, const Mention *last)
{
    json_t *terms = json_array();
    for (Mention *m = first; m <= last; m++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(number, sizeof number, "%.15g", m->number);
        json_append_text(terms, m->field               ? m->field->name
                                : m->cue == CUE_NUMBER ? number
                                : operator_of(m)       ? operator_of(m)
                                                       : m->key);
        m->used = TRUE;
        m->field = NULL;
        m->cue = CUE_SYMBOL;
    }
    return terms;
}

static gboolean can_name(const Mention *m)
{
    return IS(m, CUE_UNKNOWN, CUE_HARD) ||
           (m->cue == CUE_NOUN && (concept_is_measure(m->concept) || is_operand(m)));
}

static void bind_name(Mentions *mentions, const Mention *name, const Field *field)
{
    const char *key = name->key;
    const Concept *concept = name->concept;
    mentions_each (m, mentions)
        if (m->cue != CUE_SYMBOL &&
            (g_str_equal(m->key, key) || (concept && m->concept == concept && m->cue == CUE_NOUN))) {
            m->cue = CUE_NOUN;
            m->field = field;
        }
}

/* "Each line is worth hours x rate" says what "revenue" and "the value" mean. */
static void bind_revenue(Mentions *mentions, const Field *field)
{
    mentions_each (m, mentions)
        if (field->adds_up && m->cue == CUE_NOUN && !m->exact && !(m->field && m->field->formula) &&
            (concept_is(m->concept, "sales") || concept_is(m->concept, "amount")))
            m->field = field;
}

/* "The fee for each booking is…" only defines a figure, and asks for no table of bookings. */
static void pass_definition(Mentions *mentions, Mention *formula, const Field *field)
{
    Mention *first = formula;
    for (; !mention_is_break(first - 1); first--)
        if (IS(first - 1, CUE_FUNCTION, CUE_PERIODIC, CUE_PERIOD, CUE_REPORT, CUE_VALUE) ||
            mention_means(first - 1, CUE_MAKE, "") ||
            (first[-1].field && first[-1].field->role == FIELD_TEXT))
            return;
    for (Mention *m = first; m < formula && (m->told || formula[-1].cue == CUE_EQUALS); m++) {
        if (m->cue == CUE_NOUN && !m->exact && concept_is_kind(m->concept, CONCEPT_MONEY))
            bind_name(mentions, m, field);
        m->used |= m->field != field;
    }
}

/* The word before it or, for an aside such as "revenue by month (hours x rate)", the figure that it explains.
 */
static Mention *name_of(Mention *first)
{
    Mention *name = first - 1;
    while (IS(name, CUE_EQUALS, CUE_GROUP, CUE_MAKE) || mention_means(name, CUE_COMMA, "colon"))
        name--;
    for (Mention *m = name; !can_name(name) && !IS(m, CUE_END, CUE_BORDER); m--)
        if (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_MONEY) &&
            (!m->exact || m->field->formula))
            return m;
    return name;
}

static void read_formula(Wording *wording, Mention *first, Mention *last, json_t *formulas)
{
    Mention *name = name_of(first);
    json_t *terms = take_terms(first, last);
    g_autofree char *text = can_name(name) ? mention_text(name) : json_join(terms, " ");
    json_t *computed = json_pack("{ss so}", "name", text, "formula", terms);
    json_array_append_new(formulas, computed);
    const Field *field = dataset_compute(wording->dataset, computed, NULL);
    if (!field) {
        wording_doubt(wording, first);
        return;
    }
    gboolean is_named = can_name(name);
    if (!is_named || concept_is(name->concept, "sales") || concept_is(name->concept, "amount"))
        bind_revenue(wording->mentions, field);
    if (is_named)
        bind_name(wording->mentions, name, field);
    pass_definition(wording->mentions, first, field);
    if (!is_named) {
        *first = (Mention){
            first->start,  last->end, "", CUE_NOUN, "", .sentence = first->sentence, .clause = first->clause,
            .field = field};
    }
}

json_t *formulas_read(Wording *wording)
{
    json_t *formulas = json_array();
    mentions_each (m, wording->mentions) {
        Mention *last = formula_end(m);
        gboolean is_aside = last && mention_means(m, CUE_COMMA, "open") && formula_end(m + 1) == last - 1;
        if (last && !is_aside)
            read_formula(wording, m, last, formulas);
    }
    return formulas;
}
