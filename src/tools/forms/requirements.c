#include "tools/forms/requirements.h"

#include "base/phrases.h"
#include "tools/forms/clauses.h"
#include "tools/forms/listings.h"
#include "tools/forms/naming.h"
#include "tools/forms/pieces.h"
#include "tools/forms/remedies.h"
#include "tools/forms/wording.h"

/* A line that was only wrapped goes on in lower case, or is long and ends without punctuation. */
static char *unwrap(const char *text)
{
    g_autoptr(GRegex) wrapped = g_regex_new("(?:(?<=[^\\s.:!?;])|(?<=[,]))[ \\t]*\\r?\\n[ "
                                            "\\t]*(?=[a-z(])|(?<=[\\p{Han}，、]{30})\\r?\\n(?=\\p{Han})",
                                            0, 0, NULL);
    return g_regex_replace_literal(wrapped, text, -1, 0, " ", 0, NULL);
}

static gboolean is_input(const FormJob *job, const char *name)
{
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *ending = g_strconcat("/", base, NULL);
    json_each (input, job->inputs)
        if (g_str_has_suffix(json_string_value(input), ending) && !g_str_has_prefix(name, "outbox/"))
            return TRUE;
    return g_str_equal(base, "request.md") || *base == '.' || g_str_has_prefix(name, "inbox/");
}

/* "Save it as CSV" and "an Excel report", but not "read the CSV". */
static gboolean names_output_format(const Mention *format, const char *text)
{
    const Mention *verb = format;
    while (!mention_is_break(verb) && verb->cue != CUE_MAKE)
        verb--;
    g_autofree char *before =
        g_strndup(format[-1].cue == CUE_BORDER ? text : format[-1].end,
                  (gsize)(format->start - (format[-1].cue == CUE_BORDER ? text : format[-1].end)));
    return mention_means(verb, CUE_MAKE, "save") || format[1].cue == CUE_REPORT ||
           IS(format - 1, CUE_TO, CUE_REPORT) || g_regex_match_simple("\\bas\\b|为|成", before, 0, 0);
}

static void read_mention(const Mention *m, const char *text, json_t *requirement)
{
    g_autofree char *written = mention_text(m);
    if (m->cue == CUE_FILE && !m->used)
        json_append_text(json_object_get(requirement, "files"),
                         g_str_has_prefix(written, "outbox/") ? written + strlen("outbox/") : written);
    else if (m->cue == CUE_FORMAT && names_output_format(m, text))
        json_set_text(requirement, "format", m->sense);
    else if (m->cue == CUE_LIMIT && !g_str_equal(m->sense, "sentences") && m[-1].cue != CUE_COMPARE &&
             m[1].cue != CUE_BOUND && m->number >= 1 && m->number < 1e9)
        json_object_set_new(json_object_get(requirement, "limits"), m->sense,
                            json_integer((json_int_t)m->number));
    else if (mention_means(m, CUE_REPORT, "drawn"))
        json_object_set_new(requirement, "drawn", json_true());
    else if (work_is_declined(m))
        json_object_set_new(requirement, "declined", json_integer(work_named(m)));
}

/* The words between two pieces go with the later one, unless it starts in the middle of a clause. */
static const char *piece_start(const Piece *piece, const char *text)
{
    const Mention *before = piece->first - 1;
    return before->cue == CUE_BORDER ? text : mention_is_break(before) ? before->end : piece->first->start;
}

/* "洗干净后给我月合计报表" runs two orders together, and each step must get it. Returns the second, or
 * WORK_ANY. */
static Work other_work(const Mention *m, Work work)
{
    gboolean is_by_name = m[1].field && m[1].field->role == FIELD_TEXT && !sentence_find(m, CUE_DUPLICATE) &&
                          !clause_has(m, mention_picks_rows);
    gboolean groups =
        (m->cue == CUE_GROUP && (m[1].cue == CUE_PERIOD || is_by_name)) || m->cue == CUE_PERIODIC;
    if (work == WORK_CLEAN && groups && !m->told && !clause_find(m, CUE_SORT) && !clause_find(m, CUE_EDGE) &&
        !clause_find(m, CUE_TIDY))
        return WORK_AGGREGATE;
    if (m->told || work_is_declined(m))
        return WORK_ANY;
    if (work == WORK_CLEAN)
        return m->cue == CUE_REPORT && IS(m - 1, CUE_FUNCTION, CUE_PERIOD) ? WORK_AGGREGATE : WORK_ANY;
    gboolean cleans = mention_means(m, CUE_CLEAN, "") || (m->cue == CUE_CLEAN && m[1].cue == CUE_AND);
    return work != WORK_ANY && cleans && !m->linked && !clause_find(m, CUE_SUMMARY) ? WORK_CLEAN : WORK_ANY;
}

static json_t *requirement_of(const Piece *first, const Piece *last, const char *text, const char *amendment)
{
    const char *start = piece_start(first, text);
    const Mention *tail = last->end - 1;
    const char *end = last->end->cue == CUE_BORDER ? last->end->start
                      : mention_is_break(tail)     ? tail->end
                                                   : last->end->start;
    for (; tail > first->first &&
           (tail->cue == CUE_AND || mention_means(tail, CUE_COMMA, "") ||
            mention_means(tail, CUE_COMMA, "list")) &&
           tail[1].cue != CUE_BORDER;
         tail--)
        end = tail->start;
    g_autofree char *words = g_strstrip(g_strndup(start, (gsize)(end - start)));
    json_t *requirement = json_pack("{ss si s[] s{} sb}", "text", words, "work", first->work, "files",
                                    "limits", "amends", first->first->start >= amendment);
    for (const Mention *m = first->first; m < last->end; m++) {
        read_mention(m, text, requirement);
        if (other_work(m, first->work))
            json_object_set_new(requirement, "also", json_integer(other_work(m, first->work)));
    }
    return requirement;
}

static json_t *read_all(const FormJob *job, const Dataset *dataset, gboolean cleans)
{
    g_autofree char *request = unwrap(job->instruction);
    g_autofree char *text = g_strjoin("\n", request, job->feedback, NULL);
    g_autoptr(json_t) names = dataset ? naming_index(dataset) : NULL;
    g_autoptr(Mentions) mentions = mentions_cut(text, names, job->inputs);
    if (dataset) {
        naming_bind(mentions, dataset, names);
        listings_read(mentions, dataset);
    }
    mentions_condense(mentions);
    mentions_each (m, mentions) {
        g_autofree char *name = m->cue == CUE_FILE ? mention_text(m) : NULL;
        m->used = name && is_input(job, name);
    }
    g_autoptr(GArray) pieces = pieces_cut(mentions, cleans);
    json_t *requirements = json_array();
    const Piece *end = (Piece *)pieces->data + pieces->len;
    for (const Piece *first = (Piece *)pieces->data, *last = first; last < end; last++) {
        if (last + 1 < end && last[1].work == first->work && last->end[-1].cue != CUE_END)
            continue;
        json_t *requirement = requirement_of(first, last, text, text + strlen(request));
        if (*json_text(requirement, "text"))
            json_array_append(requirements, requirement);
        json_decref(requirement);
        first = last + 1;
    }
    return requirements;
}

json_t *requirements_read(const FormJob *job)
{
    return read_all(job, NULL, FALSE);
}

static gboolean has_work(const json_t *requirements, Work work)
{
    json_each (requirement, requirements)
        if (json_int(requirement, "work") == work || json_int(requirement, "also") == work)
            return TRUE;
    return FALSE;
}

/* One who wants a report and a summary, and complains of a table that repeats rows, wants it cleaned. */
static gboolean implies_cleaning(const Dataset *dataset, const json_t *requirements, const json_t *remedies)
{
    json_each (requirement, requirements)
        if (json_int(requirement, "declined") == WORK_CLEAN)
            return FALSE;
    return json_flag(remedies, "general") && has_work(requirements, WORK_AGGREGATE) &&
           has_work(requirements, WORK_DESCRIBE) && dataset_duplicates(dataset);
}

json_t *requirements_read_against(const Dataset *dataset)
{
    g_autoptr(json_t) whole = read_all(dataset->job, dataset, FALSE);
    g_autoptr(json_t) remedies = remedies_read(dataset, dataset->job->instruction);
    /* In a request that only asks for totals, "without the blanks" is their filter. */
    gboolean only_totals = json_array_size(whole) == 1 && !text_is_blank(json_text(remedies, "rest"));
    gboolean is_implied = implies_cleaning(dataset, whole, remedies);
    if (!has_work(whole, WORK_CLEAN) && !is_implied && (only_totals || !json_flag(remedies, "mends")))
        return g_steal_pointer(&whole);
    FormJob rest = *dataset->job;
    rest.instruction = json_text(remedies, "other");
    json_t *all = read_all(&rest, dataset, TRUE);
    json_each (text, json_object_get(remedies, "cleaning"))
        json_array_insert_new(all, text_index, json_pack("{sO si}", "text", text, "work", WORK_CLEAN));
    json_each (requirement, all)
        if (is_implied && !has_work(all, WORK_CLEAN) &&
            phrase_matches("remedies.hint", json_text(requirement, "text")))
            json_object_set_new(requirement, "also", json_integer(WORK_CLEAN));
    return all;
}
