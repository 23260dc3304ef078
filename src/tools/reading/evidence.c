#include "tools/reading/evidence.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "memory/topic.h"
#include "tools/desk.h"
#include "tools/quotation.h"

#include <math.h>

enum {
    LONGEST_TITLE = 12, /* tokens */
    MOST_RIVALS = 4,
    MOST_LINKED = 2, /* a word that more lines have joins none of them */
};

#define SETTING_WEIGHT 0.7
#define CHARACTER_WEIGHT 0.4 /* one Chinese character is found in many other words */
#define MOST_SHORTFALL 0.3
#define SHARE_IN_A_LIST 0.5
#define TIE 1e-9

static void line_clear(gpointer data)
{
    Line *line = data;
    g_free(line->text);
    g_free(line->title);
    g_free(line->setting);
}

static gboolean is_title(const char *text, gboolean is_first, gboolean has_more)
{
    return has_more && (*text == '#' || (is_first && text_tokens(text) <= LONGEST_TITLE &&
                                         !g_regex_match_simple("[\\d.:=!?。：！？]", text, 0, 0)));
}

static void add_lines(GArray *lines, const char *path, char *text)
{
    g_auto(GStrv) all = g_strsplit(g_strchomp(text), "\n", -1);
    g_autofree char *name = g_strdelimit(g_strdup(source_name(path)), "-_.", ' ');
    const char *title = "";
    for (guint i = 0; all[i]; i++) {
        if (is_title(g_strstrip(all[i]), i == 0, all[i + 1] != NULL)) {
            title = all[i] + strspn(all[i], "# ");
        } else if (*all[i]) {
            Line line = {path, i + 1, g_strdup(all[i]), g_strdup(title),
                         .setting = g_strjoin(" ", name, title, NULL)};
            g_array_append_val(lines, line);
        }
    }
}

static gboolean has_word(const char *text, const char *word)
{
    g_autoptr(json_t) topic = json_pack("{sb}", word, TRUE);
    return topic_shared(topic, text) > 0;
}

static double presence(const Line *line, const char *word)
{
    return has_word(line->text, word) ? 1 : has_word(line->setting, word) ? SETTING_WEIGHT : 0;
}

static guint holders(const Evidence *evidence, const char *word)
{
    guint count = 0;
    lines_each(line, evidence) count += presence(line, word) > 0;
    return count;
}

static void score_word(Evidence *evidence, const char *word)
{
    guint count = holders(evidence, word);
    double weight = count ? log(1 + (double)evidence->lines->len / count) : 0;
    weight *= g_utf8_strlen(word, -1) == 1 ? CHARACTER_WEIGHT : 1;
    for (guint i = 0; count && i < evidence->lines->len; i++) {
        Line *line = &g_array_index(evidence->lines, Line, i);
        line->score += weight * presence(line, word);
        line->is_on_topic |= has_word(line->text, word);
    }
    if (count)
        json_object_set_new(evidence->weights, word, json_real(weight));
}

gboolean evidence_read(Evidence *evidence, const FormJob *job, GError **error)
{
    *evidence =
        (Evidence){g_array_new(FALSE, FALSE, sizeof(Line)), topic_of(job->instruction), json_object()};
    g_array_set_clear_func(evidence->lines, line_clear);
    json_each (path, job->inputs) {
        g_autofree char *text = desk_text(job->desk, json_string_value(path), error);
        if (!text)
            return FALSE;
        add_lines(evidence->lines, json_string_value(path), text);
    }
    const char *word;
    json_t *present;
    json_object_foreach (evidence->topic, word, present)
        score_word(evidence, word);
    return TRUE;
}

void evidence_clear(Evidence *evidence)
{
    g_array_unref(evidence->lines);
    json_decref(evidence->topic);
    json_decref(evidence->weights);
}

GPtrArray *evidence_best(const Evidence *evidence, gboolean (*counts)(const Line *line), double share)
{
    double most = 0;
    lines_each(line, evidence) most = counts(line) ? MAX(most, line->score) : most;
    GPtrArray *best = g_ptr_array_new();
    lines_each(line, evidence) if (counts(line) && line->score >= share * most - TIE)
        g_ptr_array_add(best, (gpointer)line);
    return best;
}

static double total_of(const json_t *weights)
{
    double total = 0;
    const char *word;
    json_t *weight;
    json_object_foreach ((json_t *)weights, word, weight)
        total += json_real_value(weight);
    return total;
}

static gboolean are_linked(const Evidence *evidence, const Line *a, const Line *b)
{
    g_autoptr(json_t) words = topic_of(a->text);
    const char *word;
    json_t *present;
    json_object_foreach (words, word, present)
        if (!json_object_get(evidence->topic, word) && has_word(b->text, word) &&
            holders(evidence, word) <= MOST_LINKED)
            return TRUE;
    return FALSE;
}

/* "Who leads the project" is in one file, and that person's number in another. */
static const Line *sequel_of(const Evidence *evidence, const Line *first)
{
    lines_each(line, evidence) if (line->path != first->path && line->is_on_topic &&
                                   are_linked(evidence, first, line)) return line;
    return NULL;
}

static gboolean is_on_topic(const Line *line)
{
    return line->is_on_topic;
}

/* A question in a transcript, or the opening of a list, is not itself the answer. */
static gboolean leads_on(const Line *line)
{
    return g_regex_match_simple("[?？:：]$", line->text, 0, 0);
}

/* The share of the question that a line and its sequel, which may be NULL, leave out. It is all where they
 * have fewer than `least` of its words. */
static double shortfall(const Evidence *evidence, const Line *line, const Line *sequel, gsize least)
{
    g_autoptr(json_t) unmet = json_copy(evidence->weights);
    const char *word;
    json_t *weight;
    json_object_foreach (evidence->weights, word, weight)
        if (presence(line, word) > 0 || (sequel && presence(sequel, word) > 0))
            json_object_del(unmet, word);
    gboolean can_answer = json_object_size(evidence->weights) - json_object_size(unmet) >= least &&
                          !leads_on(line) && !(sequel && leads_on(sequel));
    return can_answer ? total_of(unmet) / total_of(evidence->weights) : 1;
}

GPtrArray *evidence_answer(const Evidence *evidence, gboolean asks_several)
{
    gsize words = asks_several ? 1 : MIN(json_object_size(evidence->topic), 2);
    GPtrArray *best = evidence_best(evidence, is_on_topic, asks_several ? SHARE_IN_A_LIST : SHARE_OF_A_RIVAL);
    double least = 1;
    for (guint i = 0; i < best->len && best->len <= MOST_RIVALS; i++)
        least = MIN(least, shortfall(evidence, best->pdata[i], NULL, words));
    lines_each(line, evidence)
    {
        const Line *sequel = !asks_several && line->is_on_topic ? sequel_of(evidence, line) : NULL;
        if (!sequel || shortfall(evidence, line, sequel, words) >= least)
            continue;
        least = shortfall(evidence, line, sequel, words);
        g_ptr_array_set_size(best, 0);
        g_ptr_array_add(best, (gpointer)line);
        g_ptr_array_add(best, (gpointer)sequel);
    }
    g_ptr_array_set_size(best, least <= MOST_SHORTFALL ? (gint)best->len : 0);
    return best;
}

char *evidence_quoted(const GPtrArray *lines, Language language)
{
    GString *quoted = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = lines->pdata[i];
        g_autofree char *text = markdown_inline(line->text + strspn(line->text, "-*• "));
        g_autofree char *title = markdown_inline(line->title);
        g_autofree char *file = markdown_inline(source_name(line->path));
        phrase_append(g_string_append(quoted, i ? "\n" : ""), language,
                      *title ? "lookup.titled_line" : "lookup.line", "title", title, "text", text, "file",
                      file, "line", NUMBER_TEXT(line->number), NULL);
    }
    return g_string_free(quoted, FALSE);
}
