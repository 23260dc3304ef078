#include "board/agreement.h"

#include "base/hash.h"
#include "tools/desk.h"
#include "tools/numerals.h"

gboolean agreement_is_needed(const Job *job)
{
    /* With --role the user has asked for one attempt by one role. */
    return job->traits.small && job_has_tables(job) && !json_text(job->opened, "role") && !job->coverage;
}

gboolean agreement_has_computed(const Job *job)
{
    static const char *const computing[] = {"sql", "chart", "run_python", "exec", NULL};
    json_each (event, job->step->events)
        if (json_text_is(event, "type", "result") && json_text_is(event, "status", RESULT_DONE) &&
            g_strv_contains(computing, json_text_or_empty(event, "tool")))
            return TRUE;
    return FALSE;
}

static void add_figures(json_t *figures, const char *text)
{
    Numeral numeral;
    for (const char *at = text; text && numeral_next(text, &at, FALSE, &numeral);) {
        char rounded[G_ASCII_DTOSTR_BUF_SIZE];
        json_object_set_new(figures, g_ascii_formatd(rounded, sizeof rounded, "%.6g", numeral.value),
                            json_true());
    }
}

char *agreement_figures(const Job *job, const json_t *report)
{
    g_autoptr(json_t) figures = json_object();
    json_each (path, json_object_get(report, "files")) {
        g_autofree char *text = desk_text(&job->desk, json_string_value(path), NULL);
        add_figures(figures, text);
    }
    g_autofree char *sorted = json_dumps(figures, JSON_SORT_KEYS);
    return hash_text(sorted);
}
