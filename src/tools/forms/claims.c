#include "tools/forms/claims.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/series.h"
#include "tools/grounding.h"

static gboolean check_figures(const char *text, const json_t *facts, const char *instruction, GError **error)
{
    g_autoptr(GString) known = g_string_new(instruction);
    json_each (fact, facts)
        g_string_append_printf(known, "\n%s", json_text(fact, "text"));
    g_autofree char *gap = grounding_first_gap(text, known->str);
    return !gap || fail(error, CADRE_ERROR_FAILED, "%s is not among the facts. Use only theirs.", gap);
}

static gboolean matches(const char *name, const char *sentence)
{
    g_autoptr(GRegex) pattern = phrase_pattern(name);
    return g_regex_match(pattern, sentence, 0, NULL);
}

static gboolean shows(const json_t *facts, Trend trend)
{
    json_each (fact, facts)
        if (json_int(fact, "direction") == trend)
            return TRUE;
    return FALSE;
}

gboolean claims_check(const char *text, const json_t *facts, const char *instruction, GError **error)
{
    g_auto(GStrv) clauses = g_regex_split_simple("[.,;!?](?:\\s|$)|[。，；！？\\n]", text, 0, 0);
    for (char **clause = clauses; *clause; clause++) {
        gboolean unfounded = (matches("describe.says_rising", *clause) && !shows(facts, TREND_RISING)) ||
                             (matches("describe.says_falling", *clause) && !shows(facts, TREND_FALLING));
        if (unfounded && !matches("describe.denies", *clause))
            return fail(error, CADRE_ERROR_FAILED, "The facts show no such trend: \"%s\"", *clause);
    }
    return check_figures(text, facts, instruction, error);
}
