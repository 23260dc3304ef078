#include "tools/reading/lookup.h"

#include "base/hash.h"
#include "base/phrases.h"
#include "memory/topic.h"
#include "tools/desk.h"
#include "tools/forms/filling.h"
#include "tools/numerals.h"
#include "tools/reading/reckoning.h"
#include "tools/report.h"

enum {
    ANSWER_TOKENS = 100,
    ORDERS = 2,
};

static gboolean takes_reasoning(const char *question)
{
    static const char *const kinds[] = {
        "lookup.asks_total",  "lookup.asks_difference", "lookup.asks_earliest", "lookup.asks_latest",
        "lookup.asks_lowest", "lookup.asks_highest",    "lookup.asks_matching"};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (phrase_matches(kinds[i], question))
            return TRUE;
    return FALSE;
}

static gboolean has_what_is_asked(const GPtrArray *lines, const char *question)
{
    gboolean asks_time = phrase_matches("lookup.asks_time", question);
    gboolean needs_figure = asks_time || phrase_matches("lookup.asks_figure", question);
    for (guint i = 0; i < lines->len; i++) {
        const char *text = ((const Line *)lines->pdata[i])->text;
        if (!needs_figure || strpbrk(text, "0123456789") ||
            (asks_time && phrase_matches("lookup.time", text)))
            return TRUE;
    }
    return FALSE;
}

/* NULL where code has none. */
static char *answer_by_code(const Evidence *evidence, const FormJob *job)
{
    if (!evidence_covers(evidence, job->instruction))
        return NULL;
    if (takes_reasoning(job->instruction))
        return reckoning_answer(evidence, job->instruction, job->desk->language);
    g_autoptr(GPtrArray) lines =
        evidence_answer(evidence, phrase_matches("lookup.asks_several", job->instruction));
    g_autofree char *quoted = evidence_quoted(lines, job->desk->language);
    return has_what_is_asked(lines, job->instruction)
               ? phrase(job->desk->language, "lookup.found", "lines", quoted, NULL)
               : NULL;
}

static ToolStatus run_by_code(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    Language language = job->desk->language;
    g_auto(Evidence) evidence;
    if (!evidence_read(&evidence, job, error))
        return TOOL_FAILED;
    g_autofree char *answer = job->feedback ? NULL : answer_by_code(&evidence, job);
    g_autoptr(json_t) notes = json_pack("[s]", phrase_lookup(language, "lookup.by_code"));
    if (answer)
        return filling_done(call, answer, NULL, notes, NULL);
    return job->attempt > ORDERS
               ? filling_give_up(call, REPORT_FAILED, phrase_lookup(language, "lookup.differ"))
               : filling_give_up(call, REPORT_UNFIT, phrase_lookup(language, "lookup.unfit"));
}

/* What an answer comes to: its numbers, and its words that are in the files but not in the question. All of a
 * very short one counts, as it may be one of the choices that the question gave. */
static json_t *gist_of(const char *answer, const Evidence *evidence)
{
    json_t *gist = json_object();
    g_autoptr(json_t) words = topic_of(answer);
    const char *word;
    json_t *present;
    json_object_foreach (words, word, present) {
        gboolean is_known = FALSE;
        lines_each(line, evidence) is_known |=
            json_object_get(line->words, word) || json_object_get(line->setting_words, word);
        if (json_object_size(words) == 1 || (is_known && !json_object_get(evidence->topic, word)))
            json_object_set(gist, word, present);
    }
    Numeral numeral;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (const char *at = answer; numeral_next(answer, &at, TRUE, &numeral);)
        json_object_set_new(gist, g_ascii_dtostr(text, sizeof text, numeral.value), json_true());
    return gist;
}

static ToolStatus take_from_model(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    g_auto(Evidence) evidence;
    if (!evidence_read(&evidence, job, error))
        return TOOL_FAILED;
    const char *answer = json_text(call->arguments, "answer");
    g_autoptr(json_t) gist = gist_of(answer, &evidence);
    if (!json_object_size(gist))
        return filling_give_up(call, REPORT_FAILED, phrase_lookup(job->desk->language, "lookup.differ"));
    g_autoptr(json_t) notes = json_pack("[s]", phrase_lookup(job->desk->language, "lookup.by_model"));
    filling_done(call, answer, NULL, notes, NULL);
    /* Beside a "not", the order of the words says who it is about. */
    g_autofree char *spelled = json_dumps(gist, phrase_matches("lookup.denies", answer) ? 0 : JSON_SORT_KEYS);
    g_autofree char *hash = hash_text(spelled);
    json_set_text(call->report, "figures", hash);
    return TOOL_DONE;
}

static Sheet *ask_model(const FormJob *job)
{
    Language language = job->desk->language;
    g_autoptr(GString) request = g_string_new(NULL);
    gsize count = json_array_size(job->inputs);
    for (gsize i = 0; i < count; i++) {
        const char *path =
            json_string_value(json_array_get(job->inputs, job->attempt % 2 ? i : count - 1 - i));
        g_autofree char *text = desk_text(job->desk, path, NULL);
        g_string_append_printf(request, "[%s]\n%s\n\n", strchr(path, '/') + 1, text ? g_strchomp(text) : "");
    }
    g_string_append(request, job->instruction);
    Sheet *sheet =
        filling_ask(job, "lookup", filling_object(json_pack("{s{ss}}", "answer", "type", "string")),
                    phrase_lookup(language, "lookup.guide"), request->str, take_from_model);
    sheet->max_tokens = ANSWER_TOKENS;
    sheet->dictation = json_pack("{ss ss ss sb}", "tool", "lookup", "into", "answer", "opening",
                                 phrase_lookup(language, "turn.answer_opening"), "is_brief", TRUE);
    return sheet;
}

static Sheet *prepare(const FormJob *job, GError **error)
{
    g_auto(Evidence) evidence;
    if (!evidence_read(&evidence, job, error))
        return NULL;
    g_autofree char *answer = answer_by_code(&evidence, job);
    gboolean needs_model = !answer && !job->feedback && takes_reasoning(job->instruction);
    return needs_model && job->attempt <= ORDERS ? ask_model(job)
                                                 : filling_by_code(job, "lookup", run_by_code);
}

gboolean lookup_fits(const FormJob *job)
{
    if (!job->small || job->feedback || !phrase_matches("lookup.asks_fact", job->instruction))
        return FALSE;
    g_auto(Evidence) evidence;
    if (!evidence_read(&evidence, job, NULL))
        return FALSE;
    g_autofree char *answer = answer_by_code(&evidence, job);
    return answer || takes_reasoning(job->instruction);
}

const Form form_lookup = {"lookup", prepare};
