#include "tools/forms/listings.h"

#include "tools/forms/wording.h"

static gboolean is_joint(const Mention *m)
{
    return m->cue == CUE_AND || mention_means(m, CUE_COMMA, "") || mention_means(m, CUE_COMMA, "list") ||
           mention_means(m, CUE_HARD, "versus");
}

/* The next value of the same column in a list, or NULL. */
static Mention *next_listed(Mention *value)
{
    Mention *next = value + 1;
    while (is_joint(next))
        next++;
    return next > value + 1 && next->cue == CUE_VALUE && !json_equal(next->values, value->values) &&
                   g_str_equal(mention_column(value), mention_column(next))
               ? next
               : NULL;
}

static gboolean opens_a_group(const Mention *m)
{
    return m->cue == CUE_PERIODIC || (m->cue == CUE_GROUP && (m[1].field || m[1].cue == CUE_PERIOD));
}

static gboolean drops_rows(const Mention *m)
{
    return IS(m, CUE_DROP, CUE_ONLY, CUE_FILL, CUE_INSTEAD);
}

void listings_read(Mentions *mentions, const Dataset *dataset)
{
    mentions_each (first, mentions) {
        const Field *field = first->cue == CUE_VALUE ? dataset_field(dataset, mention_column(first)) : NULL;
        Mention *last = first;
        gsize count = 1;
        for (; field && next_listed(last); count++)
            last = next_listed(last);
        if (count == 1 || count != json_object_size(field->values) || sentence_has(first, drops_rows))
            continue;
        last += last[1].cue == CUE_UNKNOWN && !mention_is_han(last + 1); /* "…and large dogs" */
        /* Beside another group it is left bare, so that each is also given alone. */
        Mention *name = first + !sentence_has(first, opens_a_group);
        *first = (Mention){first->start, first->end, "", CUE_GROUP, "each", .joined = TRUE};
        *name = (Mention){name->start,    name->end,      "",           CUE_NOUN, "",
                          .joined = TRUE, .field = field, .exact = TRUE};
        mentions_merge(mentions, name, last);
    }
}
