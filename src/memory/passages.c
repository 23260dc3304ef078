#include "memory/passages.h"

#include "base/text.h"
#include "memory/terms.h"

enum {
    ENOUGH_TOKENS = 36, /* sentences are joined until they say something */
    MOST_TOKENS = 200,  /* text with no full stops is cut */
    LONGEST_LABEL = 40, /* bytes */
};

/* Lines that belong together, joined. */
typedef struct {
    GString *text;
    GArray *line_ends; /* gsize, where the next line starts */
    gsize first_line;
    char *speaker;
} Paragraph;

/* The "Name" of a line that starts "Name: ", and in *rest what follows. */
static char *label_of(const char *line, const char **rest)
{
    const char *narrow = g_strstr_len(line, LONGEST_LABEL, ": ");
    const char *wide = g_strstr_len(line, LONGEST_LABEL, "：");
    const char *colon = narrow && (!wide || narrow < wide) ? narrow : wide;
    if (!colon || colon == line)
        return NULL;
    *rest = colon + (colon == wide ? strlen("：") : strlen(": "));
    return g_strndup(line, (gsize)(colon - line));
}

/* A label that comes only once is more likely a heading than a speaker. */
static json_t *count_labels(char **lines)
{
    json_t *counts = json_object();
    for (; *lines; lines++) {
        const char *rest;
        g_autofree char *label = label_of(*lines, &rest);
        if (label)
            json_object_set_new(counts, label, json_integer(json_int(counts, label) + 1));
    }
    return counts;
}

static void add_passage(json_t *passages, const Paragraph *paragraph, gsize start, gsize end,
                        guint *lines_passed)
{
    start += strspn(paragraph->text->str + start, " \t");
    while (*lines_passed < paragraph->line_ends->len &&
           g_array_index(paragraph->line_ends, gsize, *lines_passed) <= start)
        ++*lines_passed;
    g_autofree char *text =
        g_strchomp(g_strndup(paragraph->text->str + start, end > start ? end - start : 0));
    if (*text)
        json_array_append_new(passages, json_pack("{sI ss* ss}", "line",
                                                  (json_int_t)paragraph->first_line + *lines_passed,
                                                  "speaker", paragraph->speaker, "text", text));
}

static gsize cut_point(const char *text, gsize length)
{
    gsize most = text_prefix_within(text, MOST_TOKENS);
    const char *space = most < length ? g_strrstr_len(text, (gssize)most, " ") : NULL;
    return space && space > text + most / 2 ? (gsize)(space - text) : MIN(most, length);
}

static void flush(json_t *passages, Paragraph *paragraph)
{
    const char *text = paragraph->text->str;
    g_autoptr(GArray) ends = sentence_ends(text);
    gsize start = 0;
    guint lines_passed = 0;
    for (guint i = 0; i < ends->len; i++) {
        gsize end = g_array_index(ends, gsize, i);
        if (i + 1 < ends->len && start + text_prefix_within(text + start, ENOUGH_TOKENS) > end)
            continue;
        for (gsize length; start < end; start += length) {
            length = cut_point(text + start, end - start);
            add_passage(passages, paragraph, start, start + length, &lines_passed);
        }
    }
    g_string_truncate(paragraph->text, 0);
    g_array_set_size(paragraph->line_ends, 0);
    g_clear_pointer(&paragraph->speaker, g_free);
}

/* Only a line that was wrapped in the middle of a sentence goes on in the next. */
static gboolean continues(const char *previous, const char *line)
{
    static const char *const stops[] = {".", "!", "?", "|", "。", "！", "？"};
    for (gsize i = 0; i < G_N_ELEMENTS(stops); i++)
        if (g_str_has_suffix(previous, stops[i]))
            return FALSE;
    return text_tokens(previous) > 15 && *previous != '#' && *line && !strchr("#-*>|", *line);
}

/* Chinese is wrapped between any two characters, with no space. */
static gboolean wraps_without_space(const char *line, const char *next)
{
    return *line && next && g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(line + strlen(line)))) &&
           g_unichar_iswide(g_utf8_get_char(next));
}

json_t *passages_of(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(json_t) labels = count_labels(lines);
    g_autoptr(GString) joined = g_string_new(NULL);
    g_autoptr(GArray) line_ends = g_array_new(FALSE, FALSE, sizeof(gsize));
    Paragraph paragraph = {joined, line_ends, 1, NULL};
    json_t *passages = json_array();
    for (gsize i = 0; lines[i]; i++) {
        const char *rest = g_strchomp(lines[i]);
        g_autofree char *label = label_of(lines[i], &rest);
        gboolean is_speech = label && json_int(labels, label) > 1;
        /* It may be someone who speaks only once, whose words are not the last speaker's. */
        gboolean interrupts = label && paragraph.speaker;
        if (i == 0 || is_speech || interrupts || !continues(lines[i - 1], lines[i])) {
            flush(passages, &paragraph);
            paragraph.first_line = i + 1;
            paragraph.speaker = is_speech ? g_steal_pointer(&label) : NULL;
        }
        g_string_append(joined, is_speech ? rest : lines[i]);
        if (!wraps_without_space(lines[i], lines[i + 1]))
            g_string_append_c(joined, ' ');
        g_array_append_val(line_ends, joined->len);
    }
    flush(passages, &paragraph);
    return passages;
}

char *passage_line(const json_t *passage)
{
    const char *speaker = json_text(passage, "speaker");
    return speaker ? g_strconcat(speaker, ": ", json_text(passage, "text"), NULL)
                   : g_strdup(json_text(passage, "text"));
}

gboolean passage_is_question(const char *text)
{
    return g_str_has_suffix(text, "?") || g_str_has_suffix(text, "？");
}
