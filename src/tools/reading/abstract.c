/* A summary of one long document within a limit, for a small model, which only copies stray details out of
 * what it is shown. Code takes the sentences that between them hold the most of the document's frequent
 * words. */
#include "tools/reading/notes.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "memory/passages.h"
#include "memory/rank.h"
#include "memory/terms.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/forms/digest.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

#include <math.h>

enum {
    FEWEST_STEMS = 4,
    MOST_SENTENCES = 60,
    LEAST_SENTENCES = 4, /* no one sentence may take more than its share of the limit */
    ASKED_WEIGHT = 3,
};

typedef struct {
    char *text;
    json_t *stems;
    double merit;
    gboolean is_taken, is_spent;
} Sentence;

#define sentences_each(sentence, all)                                                                        \
    for (Sentence *sentence = (Sentence *)(all)->data;                                                       \
         sentence && sentence < (Sentence *)(all)->data + (all)->len; sentence++)

static void sentence_clear(gpointer data)
{
    g_free(((Sentence *)data)->text);
    json_decref(((Sentence *)data)->stems);
}

/* A paragraph's first sentence tends to state its point, and one that leans on another says little alone. */
static void add_sentence(GArray *sentences, const char *speaker, const char *start, gsize length,
                         gboolean opens)
{
    g_autofree char *text = g_strstrip(g_strndup(start, length));
    g_autoptr(json_t) spoken = json_pack("{ss* ss}", "speaker", speaker, "text", text);
    Sentence sentence = {passage_line(spoken), terms_stems(text),
                         (opens ? 1.5 : 1) / sqrt((double)text_tokens(text) + 1), FALSE, FALSE};
    sentence.merit *= phrase_matches("reading.leans_back", text) || passage_is_question(text) ? 0.3 : 1;
    sentence.is_spent = json_object_size(sentence.stems) < FEWEST_STEMS;
    g_array_append_val(sentences, sentence);
}

static GArray *sentences_of(const char *document)
{
    GArray *sentences = g_array_new(FALSE, FALSE, sizeof(Sentence));
    g_array_set_clear_func(sentences, sentence_clear);
    g_autoptr(json_t) passages = passages_of(document);
    json_each (passage, passages) {
        const char *text = json_text(passage, "text");
        gboolean opens =
            json_int(passage, "line") != json_int(json_array_get(passages, passage_index - 1), "line");
        g_autoptr(GArray) ends = sentence_ends(text);
        for (gsize i = 0, start = 0; i < ends->len; start = g_array_index(ends, gsize, i++))
            add_sentence(sentences, json_text(passage, "speaker"), text + start,
                         g_array_index(ends, gsize, i) - start, opens && i == 0);
    }
    return sentences;
}

/* Each stem, with the number of other sentences that have it. */
static json_t *weights_of(const GArray *sentences, const char *request)
{
    json_t *weights = json_object();
    g_autoptr(json_t) topic = rank_topic_of(request);
    g_autofree char *words = json_join(topic, " ");
    g_autoptr(json_t) asked = terms_stems(words);
    const char *stem;
    json_t *present;
    sentences_each(sentence, sentences) json_object_foreach (sentence->stems, stem, present)
    {
        json_int_t more = !json_object_get(weights, stem) ? 0
                          : json_object_get(asked, stem)  ? ASKED_WEIGHT
                                                          : 1;
        json_object_set_new(weights, stem, json_integer(json_int(weights, stem) + more));
    }
    return weights;
}

/* By squares, so that one word which runs through a whole section outweighs many passing ones. */
static Sentence *best_left(const GArray *sentences, const json_t *weights)
{
    Sentence *best = NULL;
    double most = 0;
    sentences_each(sentence, sentences)
    {
        double sum = 0;
        const char *stem;
        json_t *present;
        json_object_foreach (sentence->is_spent ? NULL : sentence->stems, stem, present)
            sum += pow((double)json_int(weights, stem), 2);
        best = sqrt(sum) * sentence->merit > most ? sentence : best;
        most = MAX(most, sqrt(sum) * sentence->merit);
    }
    return best;
}

static char *taken_text(const GArray *sentences)
{
    GString *text = g_string_new(NULL);
    sentences_each(sentence, sentences)
    {
        g_autofree char *escaped = sentence->is_taken ? markdown_inline(sentence->text) : NULL;
        if (escaped)
            g_string_append_printf(text, "- %s\n", escaped);
    }
    return g_string_free(text, FALSE);
}

static void pass_long_ones(const GArray *sentences, const json_t *limits)
{
    sentences_each(sentence, sentences)
    {
        g_autoptr(GString) repeated = g_string_new(NULL);
        for (int i = 0; i < LEAST_SENTENCES; i++)
            g_string_append_printf(repeated, "%s ", sentence->text);
        sentence->merit *= digest_fits(repeated->str, limits) ? 1 : 0.2;
    }
}

static char *abstract_of(const char *document, const FormJob *job)
{
    g_autoptr(GArray) sentences = sentences_of(document);
    g_autoptr(json_t) weights = weights_of(sentences, job->instruction);
    pass_long_ones(sentences, job->limits);
    Sentence *best;
    for (int tries = 0; tries < MOST_SENTENCES && (best = best_left(sentences, weights)); tries++) {
        best->is_taken = best->is_spent = TRUE;
        g_autofree char *longer = taken_text(sentences);
        best->is_taken = digest_fits(longer, job->limits);
        const char *stem;
        json_t *present;
        json_object_foreach (best->is_taken ? best->stems : NULL, stem, present)
            json_object_del(weights, stem);
    }
    return taken_text(sentences);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    Language language = job->desk->language;
    g_autofree char *document =
        desk_text(job->desk, json_string_value(json_array_get(job->inputs, 0)), error);
    if (!document)
        return TOOL_FAILED;
    g_autofree char *text = abstract_of(document, job);
    if (!*text)
        return filling_give_up(call, REPORT_FAILED, phrase_lookup(language, "reading.too_short"));
    json_each (output, job->outputs)
        if (!deliverable_write(job->desk, json_string_value(output), text, error))
            return TOOL_FAILED;
    g_autoptr(json_t) notes = json_pack("[s]", phrase_lookup(language, "reading.abstracted"));
    return filling_done(call, g_strchomp(text), NULL, notes, NULL);
}

static Sheet *prepare(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    return filling_by_code(job, "abstract", run);
}

const Form form_abstract = {"abstract", prepare};
