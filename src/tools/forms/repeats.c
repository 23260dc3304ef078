#include "tools/forms/repeats.h"

enum {
    FEWEST_IDS = 20
};

typedef struct {
    Wording *wording;
    json_t *form, *key;
    gboolean picked_edge; /* the request says which of two rows stays */
    gboolean is_ordered;
} Repeats;

/* A wrong key throws sound rows away, so a column that merely stands near "duplicate" is seldom one. */
static gboolean is_natural_key(const Mention *m, const Mention *duplicate)
{
    if (m->field->role == FIELD_ID && sentence_find(m, CUE_EDGE))
        return TRUE;
    if (m->field->role == FIELD_DATE && m + 1 == duplicate && g_str_has_suffix(m->key, "ed"))
        return FALSE; /* "submitted twice", where a column is called Submitted */
    if (m->field->role == FIELD_MEASURE || (!m->exact && concept_is_kind(m->concept, CONCEPT_RECORD)))
        return FALSE;
    return m->field->role == FIELD_ID || m + 1 == duplicate || (m == duplicate + 1 && !m->linked) ||
           (m < duplicate && m[1].cue == CUE_AND && m[2].field) ||
           (m[-1].cue == CUE_AND && m[-2].used && m[-2].field);
}

/* "duplicate order ids" and "the same date and customer" name a key, and "duplicate orders" does not. */
static void read_key(const Repeats *repeats, Mention *duplicate)
{
    Mention *m = duplicate;
    while (!mention_is_break(m - 1) || (!mention_means(m - 1, CUE_COMMA, "") && m[-1].cue == CUE_AND &&
                                        m[-2].field && m[-3].cue == CUE_GROUP))
        m--;
    gboolean introduced = FALSE;
    for (; !IS(m, CUE_END, CUE_BORDER) &&
           !(m > duplicate && (IS(m, CUE_DROP, CUE_TIDY, CUE_FILL, CUE_CLEAN, CUE_SORT) ||
                               g_str_equal(m->key, "把") || (mention_is_test(m) && m->cue != CUE_DUPLICATE)));
         m++) {
        if (m > duplicate && mention_is_break(m) && !mention_means(m, CUE_COMMA, "open") &&
            !(introduced && m[1].field && mention_is_break(m + 2)) &&
            !IS(m + 1, CUE_KEEP, CUE_GROUP, CUE_DUPLICATE))
            return;
        introduced |= m->cue == CUE_GROUP || mention_means(m, CUE_DUPLICATE, "same");
        gboolean names_key = m->field && m->cue == CUE_NOUN && !m->used && !m->weak &&
                             (introduced || is_natural_key(m, duplicate));
        if (names_key && m[1].cue != CUE_DATA && !json_has_text(repeats->key, m->field->name))
            json_append_text(repeats->key, m->field->name);
        m->used |= m->cue == CUE_GROUP || names_key;
    }
}

static void read_duplicates(Repeats *repeats, Mention *m)
{
    gboolean kept = m[-1].cue == CUE_KEEP || (m[1].cue == CUE_KEEP && mention_is_break(m + 2)) ||
                    (m[-1].cue == CUE_NOT && g_str_equal(m->sense, "drop")) ||
                    (mention_means(m - 1, CUE_DROP, "omit") && g_str_equal(m->sense, "drop"));
    json_set_text(repeats->form, "duplicates", kept ? "keep" : "exact");
    m[-1].used |= IS(m - 1, CUE_NOT, CUE_DROP);
    clause_each (verb, m)
        verb->used |= verb->cue == CUE_DROP && verb - m <= 3;
    if (!kept && !m->used)
        read_key(repeats, m);
    repeats->is_ordered |= g_str_equal(m->sense, "drop") ||
                           (clause_find(m, CUE_DROP) && !mention_is_lack(clause_find(m, CUE_DROP)));
    m->used = TRUE;
}

/* The verb in "drop the earlier one" and "前面的删掉", or NULL. */
static Mention *dropping(Mention *edge)
{
    Mention *after = edge + 1 + (edge[1].cue == CUE_DATA);
    if (edge[-1].cue == CUE_DROP && edge[-2].cue != CUE_DUPLICATE)
        return edge - 1;
    return after->cue == CUE_DROP && mention_is_break(after + 1) && edge[-1].cue != CUE_KEEP ? after : NULL;
}

static const char *opposite_edge(const char *edge)
{
    static const char *const pairs[] = {"first", "last", "earliest", "latest"};
    guint i = 0;
    while (!g_str_equal(pairs[i], edge))
        i++;
    return pairs[i ^ 1];
}

/* "Keep the later row for each job number" names the key as well. */
static void read_edge(Repeats *repeats, Mention *edge)
{
    repeats->picked_edge = TRUE;
    json_set_text(repeats->form, "keep", dropping(edge) ? opposite_edge(edge->sense) : edge->sense);
    if (dropping(edge))
        dropping(edge)->used = TRUE;
    if (edge[1].cue == CUE_AND && edge[2].cue == CUE_DROP && mention_is_break(edge + 3))
        edge[2].used = TRUE; /* "and delete the rest" */
    Mention *each = clause_find(edge, CUE_GROUP);
    if (each && each[1].field && !json_array_size(repeats->key)) {
        json_append_text(repeats->key, each[1].field->name);
        each->used = each[1].used = TRUE;
    }
}

gboolean repeats_identifies(const Dataset *dataset, const Field *field)
{
    return field->column && (field->role == FIELD_ID ||
                             (field->role == FIELD_TEXT &&
                              field->column->distinct * 3 > MIN(dataset->table->rows, MOST_DISTINCT) * 2 &&
                              field->column->distinct >= FEWEST_IDS));
}

gboolean repeats_in_other_rows(const Dataset *dataset, const Field *id)
{
    gint64 count = dataset_repeats(dataset, id);
    return count > dataset_duplicates(dataset) && count * 4 < dataset->table->rows;
}

/* Ids that repeat in rows which differ, where the request speaks of those ids or of which row to keep, call
 * for a key. Having read none, the rules would leave them all in. */
static void doubt_repeated_ids(const Repeats *repeats)
{
    const Dataset *dataset = repeats->wording->dataset;
    if (json_array_size(repeats->key))
        return;
    mentions_each (m, repeats->wording->mentions) {
        gboolean names_id =
            m->field && m->field->role == FIELD_ID && m->exact && sentence_find(m, CUE_DUPLICATE);
        gboolean picks_one = m->cue == CUE_EDGE && clause_find(m, CUE_KEEP);
        fields_each (field, dataset)
            if (field->role == FIELD_ID && (picks_one || (names_id && field == m->field)) &&
                repeats_in_other_rows(dataset, field))
                wording_doubt(repeats->wording, m);
    }
}

/* "Keep the right one" chooses between rows that share a key, in words that the rules could not read. */
static void doubt_unread_choice(const Repeats *repeats)
{
    const Dataset *dataset = repeats->wording->dataset;
    const Field *key = dataset_field(dataset, json_string_value(json_array_get(repeats->key, 0)));
    mentions_each (m, repeats->wording->mentions)
        if (key && !repeats->picked_edge &&
            (m->cue == CUE_EDGE ||
             (m->cue == CUE_KEEP && !clause_find(m, CUE_BLANK) && !clause_find(m, CUE_SIGN))) &&
            repeats_in_other_rows(dataset, key))
            wording_doubt(repeats->wording, m);
}

gboolean repeats_read(Wording *wording, json_t *form)
{
    Repeats repeats = {wording, form, json_object_get(form, "key"), FALSE, FALSE};
    mentions_each (m, wording->mentions) {
        if (m->cue == CUE_DUPLICATE) {
            read_duplicates(&repeats, m);
        } else if (m->cue == CUE_EDGE &&
                   (sentence_find(m, CUE_KEEP) || (dropping(m) && repeats.picked_edge) ||
                    sentence_find(m, CUE_DUPLICATE))) {
            m->used = TRUE;
            read_edge(&repeats, m);
        }
    }
    doubt_repeated_ids(&repeats);
    doubt_unread_choice(&repeats);
    return repeats.is_ordered;
}
