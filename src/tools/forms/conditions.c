#include "tools/forms/conditions.h"

#include "tools/forms/predicates.h"

static gboolean is_verb(const Mention *m)
{
    return IS(m, CUE_DROP, CUE_ONLY, CUE_KEEP, CUE_FILL) && !mention_is_lack(m);
}

/* A new request begins here, so a verb on the far side does not reach across. */
static gboolean ends_reach(const Mention *m)
{
    if (m->cue == CUE_GROUP)
        return !m[1].field || !m[1].field->formula;
    if (m->cue == CUE_FUNCTION)
        return !m->field || !mention_is_test(m + 1);
    if (m->cue == CUE_REPORT && m[1].linked && is_verb(m + 1))
        return FALSE; /* "报表里不算" */
    return IS(m, CUE_END, CUE_BORDER, CUE_MAKE, CUE_PERIODIC, CUE_RANK, CUE_REPORT, CUE_CLEAN) ||
           mention_means(m, CUE_TIDY, "");
}

static gboolean is_in_clause(const Mention *m, const Mention *member)
{
    return m->cue != CUE_BORDER && m->clause == member->clause;
}

/* A verb that follows its object, as in "refunds are excluded". */
static Mention *verb_after(const Predicate *predicate)
{
    Mention *verb = predicate->last + 1;
    while (is_in_clause(verb, predicate->last) && !is_verb(verb) && !ends_reach(verb))
        verb++;
    if (!is_in_clause(verb, predicate->last) || !is_verb(verb))
        return NULL;
    for (const Mention *m = verb + 1; !mention_is_break(m) && !ends_reach(m); m++)
        if (mention_is_test(m) && (verb->cue != CUE_FILL || m->cue == CUE_BLANK))
            return NULL;
    return verb;
}

/* "Remove duplicates, test orders and blanks": a clause that is only an item of a list shares the verb. */
static gboolean is_list_item(const Predicate *predicate)
{
    clause_each (m, predicate->first)
        if (m->cue != CUE_END && ends_reach(m))
            return FALSE;
    return !mention_clause(predicate->first)->linked &&
           !(predicate->field && predicate->field->role == FIELD_DATE);
}

static Mention *find_verb(const Predicate *predicate)
{
    Mention *before = predicate->first - 1;
    while (!is_verb(before) && !ends_reach(before))
        before--;
    Mention *after = verb_after(predicate);
    gboolean fills =
        after && after->cue == CUE_FILL && after - predicate->last <= 2 && after[-1].cue != CUE_AND;
    if (is_verb(before) && is_in_clause(before, predicate->first) && !fills)
        return before;
    return after ? after : is_verb(before) && is_list_item(predicate) ? before : NULL;
}

static Ruling ruling_of(const Mention *verb)
{
    if (!verb)
        return RULING_NONE;
    if (verb->cue == CUE_KEEP)
        return clause_find(verb, CUE_ONLY) ? RULING_ONLY : RULING_KEEP;
    return verb->cue == CUE_DROP ? RULING_DROP : verb->cue == CUE_FILL ? RULING_FILL : RULING_ONLY;
}

/* "orders" names the rows, and "order id" a column. */
static gboolean names_column(const Mention *m)
{
    gboolean names_rows =
        concept_is_kind(m->concept, CONCEPT_RECORD) ||
        (m[1].cue == CUE_DATA && m[1].joined && m[-1].cue == CUE_BLANK && !concept_is_measure(m->concept));
    return m->field && !m->used && (m->exact || !names_rows);
}

static gboolean joins_list(const Mention *m)
{
    return m->cue == CUE_AND || mention_means(m, CUE_COMMA, "list") || mention_means(m, CUE_COMMA, "") ||
           *m->key == '/';
}

/* The columns in "date, region or amount", walking away from the predicate. */
static void take_columns(Mention *m, gssize step, GPtrArray *fields)
{
    while (names_column(m)) {
        g_ptr_array_add(fields, (gpointer)m->field);
        m->used = TRUE;
        if (!joins_list(m + step) || (m[step].cue == CUE_COMMA && step < 0 && !*m[step].sense))
            return;
        m += step * (m[2 * step].cue == CUE_AND ? 3 : 2);
        if (step > 0 && (mention_is_test(m + 1) || m[1].cue == CUE_NUMBER || m[1].cue == CUE_TIDY))
            return;
    }
}

static GPtrArray *find_columns(const Predicate *predicate, const Condition *previous)
{
    GPtrArray *fields = g_ptr_array_new();
    Mention *before = predicate->first - 1 - (predicate->first[-1].cue == CUE_EQUALS);
    Mention *after = predicate->last + 1;
    while (joins_list(after) && IS(after + 1, CUE_BLANK, CUE_SIGN))
        after += 2;
    after +=
        concept_is(after->concept, "amount") && !after->exact && after[1].linked && names_column(after + 1);
    gboolean follows = predicate->first->cue == CUE_DROP ||
                       (predicate->first->linked && !mention_is_han(after) && names_column(after));
    if (predicate->field)
        g_ptr_array_add(fields, (gpointer)predicate->field);
    else if (!follows && names_column(before))
        take_columns(before, -1, fields);
    else if (previous && previous->field && joins_list(before) && previous->last + 1 == before &&
             (!names_column(after) || mention_is_han(after)))
        g_ptr_array_add(fields, (gpointer)previous->field);
    else if (names_column(after))
        take_columns(after, 1, fields);
    if (after != predicate->last + 1 && joins_list(predicate->last + 1))
        for (Mention *m = after; m->used && m->field; m += 2)
            m->used = FALSE; /* the next predicate shares them */
    return fields;
}

/* In "cancelled orders" and "the East region" the nouns belong to the predicate. */
static void use_words(const Predicate *predicate, const Field *field)
{
    for (Mention *m = predicate->first; m <= predicate->last; m++)
        m->used = TRUE;
    Mention *before = predicate->first - 1 - (predicate->first[-1].cue == CUE_EQUALS);
    if (field && before->field == field && before[-1].cue != CUE_GROUP)
        before->used = TRUE;
    Mention *after = predicate->last + 1;
    if (predicate->field && after->field == field && (after->joined || mention_is_han(after)))
        after->used = TRUE;
}

static gboolean is_numeric(const Predicate *predicate)
{
    return json_array_size(predicate->values) && !predicate->field &&
           !g_str_equal(predicate->test, "starts_with");
}

/* "Orders over 500" tests the main measure, but "total sales over 500" tests groups, which a filter cannot.
 */
static const Field *checked_field(Wording *wording, const Predicate *predicate, const Field *field)
{
    const Mention *first = predicate->first;
    if (!field && is_numeric(predicate))
        field = dataset_main_measure(wording->dataset);
    if (!field && json_array_size(predicate->values))
        wording_doubt(wording, first);
    if (field && is_numeric(predicate)) {
        gboolean of_groups = (first[-1].cue == CUE_FUNCTION && !first[-1].field) ||
                             (first[-2].cue == CUE_FUNCTION && first[-1].field);
        gboolean orders = !g_str_equal(predicate->test, "is");
        gboolean of_things = concept_is_kind(predicate->last[1].concept, CONCEPT_THING) ||
                             concept_is_kind(first[-2].concept, CONCEPT_THING);
        if (of_groups || (orders && field->role != FIELD_MEASURE) ||
            (first->cue == CUE_COMPARE && of_things && field->adds_up && first[-3].cue != CUE_GROUP))
            wording_doubt(wording, first);
    }
    return field;
}

static void add_condition(GArray *conditions, const Predicate *predicate, Mention *verb, const Field *field)
{
    Condition condition = {predicate->first, predicate->last, verb, ruling_of(verb), field, NULL};
    gboolean drops = (condition.ruling == RULING_DROP) != predicate->negated;
    condition.filter =
        json_pack("{ss ss? ss so}", "action", drops ? "drop" : "keep", "column", field ? field->name : NULL,
                  "test", predicate->test, "values", json_copy(predicate->values));
    g_array_append_val(conditions, condition);
    use_words(predicate, field);
    if (verb)
        verb->used = TRUE;
}

/* Filters can say "keep a and b" and "drop a or b", but neither "keep a or b" nor "drop a and b". */
static void check_pair(Wording *wording, const Condition *a, const Condition *b)
{
    if (a->verb != b->verb || a->first == b->first || a->first->clause != b->first->clause ||
        a->ruling == RULING_FILL)
        return;
    const Mention *joint = NULL;
    for (const Mention *m = a->last + 1; m < b->first; m++)
        joint = joins_list(m) ? m : joint;
    gboolean alike = a->field == b->field &&
                     json_equal(json_object_get(a->filter, "test"), json_object_get(b->filter, "test"));
    gboolean either = joint && mention_means(joint, CUE_AND, "or");
    gboolean clause_like = joint && !either && b->first->told && a->first[-1].field && b->first[-1].field &&
                           !g_str_equal(joint->sense, "list") && joint + 2 == b->first &&
                           !mention_is_han(joint);
    gboolean both = !joint || mention_means(joint, CUE_AND, "both") || clause_like;
    if (!alike && (a->ruling == RULING_DROP ? both : either))
        wording_doubt(wording, b->first);
}

static void read_condition(Wording *wording, GArray *conditions, const Predicate *predicate)
{
    const Condition *previous =
        conditions->len ? &g_array_index(conditions, Condition, conditions->len - 1) : NULL;
    g_autoptr(GPtrArray) fields = find_columns(predicate, previous);
    if (!fields->len)
        g_ptr_array_add(fields, NULL);
    Mention *verb = predicate->first->verb ?: find_verb(predicate);
    /* "revenue without tax" is no test for blanks. */
    if (predicate->first->cue == CUE_DROP && !verb && !mention_means(predicate->first - 1, CUE_COMMA, "open"))
        wording_doubt(wording, predicate->first);
    for (guint i = 0; i < fields->len; i++) {
        add_condition(conditions, predicate, verb, checked_field(wording, predicate, fields->pdata[i]));
        const Condition *added = &g_array_index(conditions, Condition, conditions->len - 1);
        if (conditions->len > 1)
            check_pair(wording, added - 1, added);
    }
}

static void clear_condition(gpointer condition)
{
    json_decref(((Condition *)condition)->filter);
}

GArray *conditions_read(Wording *wording)
{
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    g_array_set_clear_func(conditions, clear_condition);
    mentions_each (m, wording->mentions) {
        Predicate predicate;
        if (m->used || !predicate_read(wording, m, &predicate))
            continue;
        read_condition(wording, conditions, &predicate);
        json_decref(predicate.values);
    }
    return conditions;
}

gboolean condition_is_reassurance(const Condition *condition)
{
    return condition->ruling == RULING_KEEP && json_text_is(condition->filter, "action", "keep") &&
           (condition->first->cue == CUE_BLANK || concept_is(condition->first->concept, "refunded") ||
            concept_is(condition->first->concept, "returned") ||
            concept_is(condition->first->concept, "cancelled") ||
            (condition->first->cue == CUE_SIGN && !g_str_equal(condition->first->sense, "above")));
}

gboolean condition_is_remark(const Condition *condition)
{
    const Mention *opening = mention_clause(condition->first) - 1;
    return mention_means(opening, CUE_COMMA, "open") && json_text_is(condition->filter, "test", "blank") &&
           condition->ruling != RULING_DROP && condition->ruling != RULING_FILL;
}

void condition_add_filter(const Condition *condition, json_t *filters)
{
    const json_t *added = condition->filter;
    gboolean lists = json_text_is(added, "test", "is") || json_text_is(added, "test", "between");
    json_each (filter, filters) {
        if (json_equal(filter, added))
            return;
        if (lists && json_text_is(filter, "action", json_text(added, "action")) &&
            json_text_is(filter, "column", json_text(added, "column")) &&
            json_text_is(filter, "test", json_text(added, "test"))) {
            json_array_extend(json_object_get(filter, "values"), json_object_get(added, "values"));
            return;
        }
    }
    json_array_append_new(filters, json_deep_copy(added));
}
