#include "tools/questions/statistics.h"

#include "base/phrases.h"
#include "tools/questions/blanks.h"
#include "tools/questions/verdicts.h"

/* The phrase calculate.is.NAME is the pattern of its words, and calculate.NAME its name for people. In the
 * Python, {rows} are the rows, {a} and {b} the columns, {x} the first one's values and {how} the variant. */
typedef struct {
    const char *name;
    const char *python;
    guint columns;
    const char *variants; /* the first whose phrase calculate.is.VARIANT is in the request; else the last */
} Statistic;

/* A label means the first that fits: "p value of the correlation", "standard deviation from the mean". */
static const Statistic STATISTICS[] = {
    {"correlation_p", "correlation_test({rows}, {a}, {b}, '{how}')[1]", 2, "spearman kendall pearson"},
    {"normality_p", "normality_test({x}, '{how}')", 1, "kstest normaltest jarque_bera shapiro"},
    {"correlation", "correlation_test({rows}, {a}, {b}, '{how}')[0]", 2, "spearman kendall pearson"},
    {"skewness", "stats.skew({x}, bias='{how}' == 'biased')", 1, "biased adjusted"},
    {"kurtosis", "stats.kurtosis({x}, bias='{how}' == 'biased')", 1, "biased adjusted"},
    {"deviation", "{x}.std(ddof=int('{how}' == 'sample'))", 1, "population sample"},
    {"variance", "{x}.var(ddof=int('{how}' == 'sample'))", 1, "population sample"},
    {"iqr", "{x}.quantile(0.75) - {x}.quantile(0.25)", 1, ""},
    {"q1", "{x}.quantile(0.25)", 1, ""},
    {"q3", "{x}.quantile(0.75)", 1, ""},
    {"median", "{x}.median()", 1, ""},
    {"mean", "{x}.mean()", 1, ""},
    {"range", "{x}.max() - {x}.min()", 1, ""},
    {"minimum", "{x}.min()", 1, ""},
    {"maximum", "{x}.max()", 1, ""},
    {"missing", "{rows}[{a}].isna().sum()", 1, ""},
    {"outliers", "len({x})", 1, ""},
    {"sum", "{x}.sum()", 1, ""},
};

static gboolean mentions(const char *name, const char *text)
{
    g_autofree char *pattern = g_strconcat("calculate.is.", name, NULL);
    return phrase_matches(pattern, text);
}

gboolean statistics_are_asked(const char *request)
{
    static const char *const names[] = {"correlation", "normality", "skewness", "kurtosis",
                                        "variance",    "iqr",       "outliers"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (mentions(names[i], request))
            return TRUE;
    return FALSE;
}

static char *variant_of(const Statistic *statistic, const char *request)
{
    g_auto(GStrv) variants = g_strsplit(statistic->variants, " ", -1);
    guint i = 0;
    while (variants[i] && variants[i + 1] && !mentions(variants[i], request))
        i++;
    return g_strdup(variants[i]);
}

/* By the quartiles, unless only standard scores are spoken of. */
static char *outlying(const char *rows, const char *column, const char *request)
{
    gboolean by_score = mentions("z_score", request) && !mentions("iqr", request);
    g_auto(GStrv) limit =
        phrase_search(by_score ? "calculate.score_limit" : "calculate.quartile_limit", request);
    return g_strdup_printf("outlying_rows(%s, %s, '%s', %s)", rows, column, by_score ? "z" : "iqr",
                           limit      ? limit[1]
                           : by_score ? "3"
                                      : "1.5");
}

static char *expression_of(Inquiry *inquiry, const Statistic *statistic, const char *label)
{
    g_autofree char *words = inquiry_words(label);
    g_autofree char *all = inquiry_rows(inquiry, label);
    g_auto(GStrv) columns = inquiry_columns(inquiry, label, statistic->columns);
    if (!columns)
        return NULL;
    gboolean is_outlying = mentions("outliers", words) || g_str_equal(statistic->name, "outliers");
    g_autofree char *rows = is_outlying ? outlying(all, columns[0], inquiry->request) : g_strdup(all);
    g_autofree char *values = g_strdup_printf("%s[%s].dropna()", rows, columns[0]);
    if (g_str_equal(statistic->name, "outliers") && !mentions("count", words)) {
        g_autofree char *naming = inquiry_naming_column(inquiry, label);
        if (naming || mentions("list", words))
            return g_strdup_printf("list(%s[%s])", rows, naming ? naming : columns[0]);
    }
    g_autofree char *how = variant_of(statistic, inquiry->request);
    return phrase_fill(statistic->python, "rows", rows, "a", columns[0], "b", columns[1], "x", values, "how",
                       how, NULL);
}

char *statistics_expression(Inquiry *inquiry, const char *name, const char *label)
{
    for (gsize i = 0; i < G_N_ELEMENTS(STATISTICS); i++)
        if (g_str_equal(STATISTICS[i].name, name))
            return expression_of(inquiry, &STATISTICS[i], label);
    return NULL;
}

/* A p-value is that of the one test which the request names. */
static gboolean is_named(const Statistic *statistic, const char *text, const char *request)
{
    if (!g_str_has_suffix(statistic->name, "_p"))
        return mentions(statistic->name, text);
    gboolean is_of_normality = g_str_equal(statistic->name, "normality_p");
    return mentions("p_value", text) && mentions("normality", request) == is_of_normality &&
           mentions("correlation", request) != is_of_normality;
}

static char *expression_for(Inquiry *inquiry, const json_t *blank)
{
    const char *label = json_text(blank, "label");
    if (json_array_size(json_object_get(blank, "options")))
        return verdict_expression(inquiry, blank);
    g_autofree char *words = inquiry_words(label);
    for (gsize i = 0; i < G_N_ELEMENTS(STATISTICS); i++)
        if (is_named(&STATISTICS[i], label, inquiry->request) ||
            is_named(&STATISTICS[i], words, inquiry->request))
            return expression_of(inquiry, &STATISTICS[i], label);
    return NULL;
}

static void add_blank(json_t *blanks, const Inquiry *inquiry, const char *name)
{
    Language language = inquiry->dataset->job->desk->language;
    g_autofree char *phrase_name = g_strconcat("calculate.", name, NULL);
    const char *label = phrase_lookup(language, phrase_name);
    g_autofree char *before = phrase(language, "calculate.line", "label", label, NULL);
    g_autofree char *variable = g_strconcat("the_", name, NULL);
    json_array_append_new(blanks, blank_new(variable, label, before, inquiry->request));
}

json_t *statistics_blanks(const Inquiry *inquiry)
{
    json_t *blanks = json_array();
    const char *question = inquiry->question;
    /* Other statistics in such a question only say what an outlier is. */
    if (mentions("outliers", question)) {
        add_blank(blanks, inquiry, "outliers");
        add_blank(blanks, inquiry, "outlier_list");
        return blanks;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(STATISTICS); i++)
        if (!g_str_has_suffix(STATISTICS[i].name, "_p") && mentions(STATISTICS[i].name, question))
            add_blank(blanks, inquiry, STATISTICS[i].name);
    if (mentions("correlation", question) || mentions("normality", question))
        add_blank(blanks, inquiry, "p_value");
    if (mentions("normality", question)) {
        Language language = inquiry->dataset->job->desk->language;
        add_blank(blanks, inquiry, "normality");
        json_object_set_new(json_array_get(blanks, json_array_size(blanks) - 1), "options",
                            json_pack("[ss]", phrase_lookup(language, "calculate.yes"),
                                      phrase_lookup(language, "calculate.no")));
    }
    return blanks;
}

char *statistics_code(Inquiry *inquiry, const json_t *blanks, gboolean *is_sure)
{
    g_autoptr(GString) code = g_string_new(NULL);
    g_autoptr(json_t) expressions = json_array();
    json_each (blank, blanks) {
        g_autofree char *expression = expression_for(inquiry, blank);
        /* Two blanks with the same reading differ in some way that was missed. */
        if (!expression || json_has_text(expressions, expression))
            return NULL;
        json_append_text(expressions, expression);
        g_string_append_printf(code, "%s = %s\n", json_text(blank, "name"), expression);
    }
    gboolean is_split = json_array_size(blanks) > 1 && strstr(code->str, "df[(df[");
    if (!code->len || inquiry_goes_further(inquiry, is_split))
        return NULL;
    *is_sure = inquiry_is_plain(inquiry, blanks);
    return g_string_free(g_steal_pointer(&code), FALSE);
}
