#include "tools/reading/evidence.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "memory/topic.h"
#include "tools/desk.h"
#include "tools/quotation.h"

#include <math.h>

enum {
    LONGEST_TITLE = 12, /* tokens */
    MOST_LINES = 500,   /* each pair of them is looked at */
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
    json_decref(line->words);
    json_decref(line->setting_words);
}

static gboolean is_title(const char *text, gboolean is_first, gboolean has_more)
{
    return has_more && (*text == '#' || (is_first && text_tokens(text) <= LONGEST_TITLE &&
                                         !g_regex_match_simple("[\\d.:=!?。：！？]", text, 0, 0)));
}

/* A long line that stops in mid-sentence was cut by the width of a page. */
static gboolean is_wrapped(const char *line, const char *next)
{
    g_autofree char *both = g_strjoin("\n", line, next, NULL);
    return g_regex_match_simple("^(\\S+ ){4}.*[\\w,]\n\\p{Ll}|^.{24}.*[\\p{Han}，、]\n\\p{Han}", both, 0, 0);
}

/* Joins the line at `*at` with those that carry it on, and leaves `*at` at the last of them. */
static char *unwrapped(char **all, guint *at)
{
    GString *text = g_string_new(all[*at]);
    for (; all[*at + 1] && is_wrapped(all[*at], g_strstrip(all[*at + 1])); ++*at)
        g_string_append_printf(text, g_ascii_islower(*all[*at + 1]) ? " %s" : "%s", all[*at + 1]);
    return g_string_free(text, FALSE);
}

static void add_lines(GArray *lines, const char *path, char *text)
{
    g_auto(GStrv) all = g_strsplit(g_strchomp(text), "\n", -1);
    g_autofree char *name = g_strdelimit(g_strdup(source_name(path)), "-_.", ' ');
    const char *title = "";
    for (guint i = 0; all[i]; i++) {
        gboolean goes_on = all[i + 1] && is_wrapped(g_strstrip(all[i]), all[i + 1]);
        if (is_title(g_strstrip(all[i]), i == 0 && !goes_on, all[i + 1] != NULL)) {
            title = all[i] + strspn(all[i], "# ");
        } else if (*all[i]) {
            Line line = {path, i + 1, .title = g_strdup(title), .setting = g_strjoin(" ", name, title, NULL)};
            line.text = unwrapped(all, &i);
            line.words = topic_of(line.text);
            line.setting_words = topic_of(line.setting);
            g_array_append_val(lines, line);
        }
    }
}

/* Chinese words may be cut differently in the line than in the question. */
static gboolean is_among(const json_t *words, const char *text, const char *word)
{
    return json_object_get(words, word) || (!g_str_is_ascii(word) && strstr(text, word));
}

static gboolean has_word(const Line *line, const char *word)
{
    return is_among(line->words, line->text, word);
}

static double presence(const Line *line, const char *word)
{
    return has_word(line, word) ? 1 : is_among(line->setting_words, line->setting, word) ? SETTING_WEIGHT : 0;
}

static guint holders(const Evidence *evidence, const char *word)
{
    if (json_object_get(evidence->holders, word))
        return (guint)json_int(evidence->holders, word);
    guint count = 0;
    lines_each(line, evidence) count += presence(line, word) > 0;
    json_object_set_new(evidence->holders, word, json_integer(count));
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
        line->is_on_topic |= has_word(line, word);
    }
    if (count)
        json_object_set_new(evidence->weights, word, json_real(weight));
}

gboolean evidence_read(Evidence *evidence, const FormJob *job, GError **error)
{
    *evidence = (Evidence){g_array_new(FALSE, FALSE, sizeof(Line)), topic_of(job->instruction), json_object(),
                           json_object()};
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
    json_decref(evidence->holders);
}

/* A word of one Chinese character says too little for its absence to count. */
static gboolean lacks_any(const Evidence *evidence, const json_t *words)
{
    const char *word;
    json_t *present;
    json_object_foreach ((json_t *)words, word, present)
        if (g_utf8_strlen(word, -1) > 1 && !holders(evidence, word))
            return TRUE;
    return FALSE;
}

gboolean evidence_covers(const Evidence *evidence, const char *question)
{
    g_autoptr(GRegex) others =
        g_regex_new("(?:(?<=[\\w,] )\\p{Lu}\\p{L}+|[A-Za-z]+\\d+)(*SKIP)(*F)|.", G_REGEX_DOTALL, 0, NULL);
    g_autofree char *names = g_regex_replace_literal(others, question, -1, 0, " ", 0, NULL);
    g_autoptr(json_t) words = topic_of(names);
    return evidence->lines->len <= MOST_LINES && !lacks_any(evidence, words);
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
    const char *word;
    json_t *present;
    json_object_foreach (a->words, word, present)
        if (!json_object_get(evidence->topic, word) && has_word(b, word) &&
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
    /* A word that is in no file may be just the one that tells rivals apart, such as a Chinese name. */
    guint most = !asks_several && lacks_any(evidence, evidence->topic) ? 1 : MOST_RIVALS;
    double least = 1;
    for (guint i = 0; i < best->len && best->len <= most; i++)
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
