#include "tools/questions/slips.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/questions/inquiry.h"

/* df.dropna() or df[a test on df].dropna(), but not df["a column"].dropna() */
#define DROPS_WHOLE_ROWS                                                                                     \
    "\\bdf(?:(?=\\[[~( ]*df\\b)(\\[(?:[^][]++|(?1))*+\\]))?\\.dropna\\((?:inplace=True)?\\)"

/* Code that reads no cell has made its answer up, and would agree with itself. */
static gboolean check_reads_table(const char *code, GError **error)
{
    return g_regex_match_simple("\\bdf\\s*[.\\[,)]", code, 0, 0) && !strstr(code, "DataFrame(")
               ? TRUE
               : fail(error, CADRE_ERROR_FAILED, "Work the answer out from df, which is already loaded.");
}

/* The longest name is the least likely to be an everyday word, or to come up in passing. Borrowed, or NULL.
 */
static const char *subject_among(const json_t *names)
{
    json_each (column, names) {
        const char *name = json_string_value(column);
        if (!phrase_matches("calculate.plain", name) && !phrase_matches("calculate.jargon", name))
            return name;
    }
    return NULL;
}

/* Code that names no column works on them all. */
static gboolean check_reads_subject(const Inquiry *inquiry, const char *code, GError **error)
{
    g_autoptr(json_t) asked = inquiry_numeric_names(inquiry->dataset, inquiry->question, TRUE);
    const char *subject = subject_among(asked);
    if (!subject)
        return TRUE;
    g_autoptr(json_t) read = inquiry_numeric_names(inquiry->dataset, code, FALSE);
    if (!json_has_text(read, subject) && inquiry_names_a_column(inquiry->dataset, code))
        return fail(error, CADRE_ERROR_FAILED, "The code never reads %s.", subject);
    return TRUE;
}

static gboolean check_keeps_rows(const Inquiry *inquiry, const char *code, GError **error)
{
    if (!g_regex_match_simple(DROPS_WHOLE_ROWS, code, 0, 0) ||
        phrase_matches("calculate.whole_rows", inquiry->request))
        return TRUE;
    fields_each (field, inquiry->dataset)
        if (field->column && field->column->blanks && !strstr(code, field->name))
            return fail(error, CADRE_ERROR_FAILED, "dropna() also drops the rows that only lack %s.",
                        field->name);
    return TRUE;
}

gboolean slips_check(const Dataset *dataset, const char *code, GError **error)
{
    g_auto(Inquiry) inquiry = inquiry_new(dataset);
    /* A large model may have its reasons. */
    return check_reads_table(code, error) &&
           (!dataset->job->small ||
            (check_reads_subject(&inquiry, code, error) && check_keeps_rows(&inquiry, code, error)));
}
