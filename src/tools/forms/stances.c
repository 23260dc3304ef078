#include "tools/forms/stances.h"

#include "base/phrases.h"
#include "tools/forms/keys.h"
#include "tools/forms/wording.h"

static gboolean is_verb(const Mention *m)
{
    return !m->used && IS(m, CUE_DROP, CUE_ONLY, CUE_KEEP) && !mention_is_lack(m) &&
           (!mention_means(m, CUE_DROP, "lack") || m[1].cue == CUE_VALUE);
}

static gboolean is_value(const Mention *m)
{
    return m->cue == CUE_VALUE && !m->used;
}

static gboolean is_other_test(const Mention *m)
{
    return mention_is_whole_test(m) && m->cue != CUE_VALUE && m->cue != CUE_NOUN && !mention_is_lack(m);
}

static gboolean is_worked_out(const Mention *m)
{
    gboolean groups = m->cue == CUE_GROUP && (m[1].field || m[1].cue == CUE_PERIOD || m[2].field);
    return groups || is_other_test(m) ||
           IS(m, CUE_PERIODIC, CUE_RANK, CUE_OPERATOR, CUE_LIMIT, CUE_CHART, CUE_SHARE, CUE_HARD) ||
           (m->cue == CUE_FUNCTION && (mention_is_measure(m + 1) || mention_is_measure(m - 1)));
}

static Mention *next_clause(Mention *m)
{
    guint clause = m->clause;
    while (m->cue != CUE_BORDER && m->clause == clause)
        m++;
    return m;
}

static Mention *verb_in(Mention *member)
{
    Mention *verb = NULL;
    clause_each (m, member)
        if (is_verb(m) && (!verb || (verb->cue == CUE_KEEP && m->cue == CUE_ONLY)))
            verb = m;
    return verb;
}

/* "…, so leave them out": a verb with nothing of its own to work on. */
static gboolean is_bare(const Mention *verb)
{
    clause_each (m, verb)
        if (is_value(m) || is_worked_out(m) ||
            (m == verb + 1 && m->joined && !mention_is_han(m) && IS(m, CUE_UNKNOWN, CUE_NARROW)))
            return FALSE;
    return verb->cue != CUE_KEEP && (verb->cue != CUE_ONLY || verb->refers);
}

/* The first verb of a later clause, if it is bare and no other work comes between. */
static Mention *verb_for(Mention *value)
{
    if (verb_in(value) || clause_has(value, is_worked_out))
        return NULL;
    for (Mention *m = next_clause(value); m->cue != CUE_BORDER && m->sentence <= value->sentence + 1;
         m = next_clause(m)) {
        if (verb_in(m))
            return is_bare(verb_in(m)) ? verb_in(m) : NULL;
        if (clause_has(m, is_worked_out) || clause_has(m, is_value))
            return NULL;
    }
    return NULL;
}

static gboolean is_of_column(const Mention *m, const Mention *value)
{
    const char *column = mention_column(value);
    return m->values ? json_object_get(m->values, column) != NULL
                     : m->field && g_str_equal(m->field->name, column);
}

/* What stays is the values, the verb, and a word that is listed with them or is all that the verb has. */
static void pass_grounds(Mention *member)
{
    gboolean has_value = clause_has(member, is_value);
    clause_each (m, member) {
        gboolean is_listed =
            (m[-1].cue == CUE_AND && IS(m - 2, CUE_VALUE, CUE_NOUN) && !m->told && mention_is_break(m + 1)) ||
            (m[1].cue == CUE_AND && m[2].cue == CUE_VALUE);
        gboolean is_object = is_verb(m - 1) && !m[-1].refers && m->joined && !mention_is_han(m) && !has_value;
        gboolean negates = m->cue == CUE_NOT && (m[1].cue == CUE_VALUE || IS(m + 1, CUE_DROP, CUE_KEEP));
        gboolean is_column =
            (m->cue == CUE_EQUALS && m[1].values) ||
            (m->field && (m->field->role == FIELD_MEASURE ? m->exact && !m->told
                                                          : m[1].values || m[-1].values || m[2].values));
        if (!mention_is_break(m) && !is_value(m) && !is_verb(m) && !is_listed && !is_object && !negates &&
            !is_column)
            mention_silence(m);
    }
}

/* Beside "only completed orders", "the others do not count" and "we also get refunds" say nothing more. */
static void pass_converse(Mentions *mentions, const Mention *value, gboolean is_only)
{
    mentions_each (first, mentions) {
        Mention *verb = verb_in(first);
        gboolean denies = clause_find(first, CUE_NOT) || (verb && verb->cue == CUE_DROP);
        gboolean is_near = first->clause > value->clause && first->sentence <= value->sentence + 1;
        gboolean restates = first == mention_clause(first) && first->clause != value->clause &&
                            !clause_has(first, is_worked_out) && (clause_has(first, is_value) || is_near) &&
                            (verb ? verb->cue != CUE_ONLY && denies == is_only
                                  : !is_near || first->told || denies || first[-1].cue == CUE_END);
        clause_each (m, first)
            restates &= (!m->values && !m->exact) || (is_of_column(m, value) && !m->verb);
        restates &= clause_has(first, is_value) || verb || denies;
        clause_each (m, first)
            if (restates && !mention_is_break(m))
                mention_silence(m);
    }
}

/* "Diesel by month (the other fuels do not count)" says twice that only diesel does. */
static void pass_others(Mention *value)
{
    Mention *first = next_clause(value);
    gboolean restates = first->cue != CUE_BORDER &&
                        mention_means(verb_in(first) ?: first, CUE_DROP, "omit") &&
                        !clause_has(first, is_worked_out) && !clause_has(first, is_value);
    g_autofree char *lead = g_strndup(first[-1].end, (gsize)(first->end - first[-1].end));
    clause_each (m, first)
        if (restates && phrase_matches("shapes.others", lead) && !mention_is_break(m))
            mention_silence(m);
}

/* In "members pay no fee, so ignore member rows" the first clause only gives the reason. */
static void pass_echoes(Mentions *mentions, const Mention *value)
{
    mentions_each (echo, mentions) {
        gboolean is_reason = is_value(echo) && json_equal(echo->values, value->values) && !echo->verb &&
                             !verb_in(echo) && !clause_has(echo, is_worked_out);
        clause_each (m, echo)
            is_reason &= m == echo || !is_value(m);
        clause_each (m, echo)
            if (is_reason && !mention_is_break(m))
                mention_silence(m);
    }
}

void stances_read(Mentions *mentions)
{
    mentions_each (m, mentions)
        m->verb = is_value(m) ? verb_for(m) : NULL;
    mentions_each (value, mentions) {
        Mention *verb = !is_value(value) ? NULL : value->verb ?: verb_in(value);
        if (!verb || verb->cue == CUE_KEEP)
            continue;
        pass_echoes(mentions, value);
        if (value->verb && value[-1].cue == CUE_NOT)
            mention_silence(value - 1);
        for (Mention *m = mention_clause(value); m->cue != CUE_BORDER && m->clause <= verb->clause;
             m = next_clause(m))
            if (!clause_has(m, is_worked_out))
                pass_grounds(m);
    }
    mentions_each (value, mentions)
        if (is_value(value) && (value->verb || (verb_in(value) && verb_in(value)->cue != CUE_KEEP)))
            pass_converse(mentions, value, (value->verb ?: verb_in(value))->cue == CUE_ONLY);
        else if (is_value(value) && clause_has(value, is_worked_out) && !verb_in(value))
            pass_others(value);
}
