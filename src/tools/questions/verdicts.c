#include "tools/questions/verdicts.h"

#include "base/phrases.h"
#include "tools/questions/blanks.h"
#include "tools/questions/statistics.h"

static char *p_value(Inquiry *inquiry, const char *label)
{
    gboolean is_of_normality = phrase_matches("calculate.is.normality", inquiry->request);
    if (is_of_normality == phrase_matches("calculate.is.correlation", inquiry->request))
        return NULL;
    return statistics_expression(inquiry, is_of_normality ? "normality_p" : "correlation_p", label);
}

static char *figure_named(Inquiry *inquiry, const char *words, const char *label)
{
    if (phrase_matches("calculate.is.p_value", words))
        return p_value(inquiry, label);
    const char *name = phrase_matches("calculate.is.skewness", words) ? "skewness" : "correlation";
    g_autofree char *figure = statistics_expression(inquiry, name, label);
    return figure
               ? g_strdup_printf("%s(%s)", phrase_matches("calculate.absolute", words) ? "abs" : "", figure)
               : NULL;
}

/* "The p-value is less than 0.05 and |r| is at least 0.5". NULL unless every number in it was placed. */
static char *condition_in(Inquiry *inquiry, const char *sentence, const char *label)
{
    g_autoptr(GRegex) comparison = phrase_pattern("calculate.comparison");
    g_autofree char *rest = g_regex_replace_literal(comparison, sentence, -1, 0, "", 0, NULL);
    if (g_regex_match_simple("\\d|\\bor\\b|或", rest, 0, 0))
        return NULL;
    g_autoptr(json_t) tests = json_array();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(comparison, sentence, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        g_autofree char *figure = figure_named(inquiry, parts[1], label);
        if (!figure)
            return NULL;
        json_array_append_new(
            tests, json_sprintf("%s %s%s %s", figure, phrase_matches("calculate.less", parts[2]) ? "<" : ">",
                                phrase_matches("calculate.equal", parts[2]) ? "=" : "", parts[3]));
    }
    return json_array_size(tests) ? json_join(tests, " and ") : NULL;
}

/* The place of the longest option that the sentence names, or -1. */
static int option_in(const json_t *options, const char *sentence)
{
    g_autofree char *words = inquiry_words(sentence);
    int found = -1;
    gsize longest = 0;
    json_each (option, options) {
        g_autofree char *wanted = inquiry_words(json_string_value(option));
        if (strstr(words, wanted) && strlen(wanted) > longest) {
            found = (int)option_index;
            longest = strlen(wanted);
        }
    }
    return found;
}

/* One option may go without a rule of its own, and is then what remains. */
static char *by_stated_rules(Inquiry *inquiry, const json_t *blank)
{
    g_autoptr(json_t) left = json_copy(json_object_get(blank, "options"));
    g_autoptr(GString) python = g_string_new(NULL);
    g_auto(GStrv) sentences = g_regex_split_simple("\\.\\s|[\\n;。；]", inquiry->request, 0, 0);
    for (char **sentence = sentences; *sentence && json_array_size(left) > 1; sentence++) {
        int place = option_in(left, *sentence);
        g_autofree char *condition =
            place < 0 ? NULL : condition_in(inquiry, *sentence, json_text(blank, "label"));
        const char *option = json_string_value(json_array_get(left, (gsize)place));
        if (!condition || (option_denies(*sentence) && !option_denies(option)))
            continue;
        g_autofree char *literal = python_text(option);
        g_string_append_printf(python, "%s if %s else ", literal, condition);
        json_array_remove(left, (gsize)place);
    }
    g_autofree char *last = python_text(json_string_value(json_array_get(left, 0)));
    return json_array_size(left) == 1 ? g_strconcat(python->str, last, NULL) : NULL;
}

/* What a yes means, by the usual convention of the test. */
static char *usual_condition(Inquiry *inquiry, const char *label, const char *yes)
{
    g_autofree char *topic = g_strjoin(" ", label, yes, NULL);
    g_autofree char *words = inquiry_words(topic);
    if (option_denies(words))
        return NULL;
    if (phrase_matches("calculate.is.outliers", words)) {
        g_autofree char *count = statistics_expression(inquiry, "outliers", "");
        return count ? g_strdup_printf("%s > 0", count) : NULL;
    }
    gboolean is_of_normality = phrase_matches("calculate.is.normality", inquiry->request);
    g_auto(GStrv) level = phrase_search("calculate.level", inquiry->request);
    g_autofree char *p = p_value(inquiry, label);
    gboolean is_about_significance = phrase_matches("calculate.significant", words);
    return p && is_of_normality != is_about_significance
               ? g_strdup_printf("%s %s %s", p, is_of_normality ? ">=" : "<", level ? level[1] : "0.05")
               : NULL;
}

static char *by_convention(Inquiry *inquiry, const json_t *blank)
{
    const json_t *options = json_object_get(blank, "options");
    const char *first = json_string_value(json_array_get(options, 0));
    const char *second = json_string_value(json_array_get(options, 1));
    if (json_array_size(options) != 2 || option_denies(first) == option_denies(second))
        return NULL;
    const char *yes = option_denies(first) ? second : first;
    g_autofree char *condition = usual_condition(inquiry, json_text(blank, "label"), yes);
    g_autofree char *if_so = python_text(yes);
    g_autofree char *if_not = python_text(yes == first ? second : first);
    return condition ? g_strdup_printf("%s if %s else %s", if_so, condition, if_not) : NULL;
}

char *verdict_expression(Inquiry *inquiry, const json_t *blank)
{
    return by_stated_rules(inquiry, blank) ?: by_convention(inquiry, blank);
}
