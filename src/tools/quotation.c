#include "tools/quotation.h"

#include "base/error.h"
#include "base/phrases.h"
#include "documents/tables.h"
#include "memory/passages.h"
#include "tools/desk.h"
#include "tools/grounding.h"

const char *source_name(const char *path)
{
    return g_str_has_prefix(path, "inbox/") ? path + strlen("inbox/") : path;
}

char *quotation_markdown(const json_t *quote, Language language)
{
    g_autofree char *text = markdown_inline(json_text(quote, "text"));
    g_autofree char *speaker = markdown_inline(json_text_or_empty(quote, "speaker"));
    g_autofree char *source = markdown_inline(source_name(json_text(quote, "file")));
    return phrase(language, *speaker ? "reading.quotation_by" : "reading.quotation", "text", text, "speaker",
                  speaker, "source", source, "line", NUMBER_TEXT(json_int(quote, "line")), NULL);
}

/* With words, the first passage that has them; without, the passage in which the line begins. */
static json_t *find_passage(const json_t *passages, gint64 line, const char *words)
{
    g_autofree char *wanted = grounding_essence(words);
    json_each (passage, passages) {
        if (line && json_int(passage, "line") < line)
            continue;
        g_autofree char *essence = grounding_essence(json_text(passage, "text"));
        if (*wanted ? strstr(essence, wanted) != NULL : json_int(passage, "line") == line)
            return passage;
    }
    return NULL;
}

/* A line that was wrapped starts no passage of its own, but lies within the last that began before it. */
static json_t *passage_around(const json_t *passages, const char *text, gint64 line, const char *words)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (line < 1 || line > g_strv_length(lines) || text_is_blank(lines[line - 1]))
        return NULL;
    json_t *around = NULL;
    json_each (passage, passages)
        around = json_int(passage, "line") < line ? passage : around;
    g_autofree char *essence = grounding_essence(json_text_or_empty(around, "text"));
    g_autofree char *wanted = grounding_essence(text_is_blank(words) ? lines[line - 1] : words);
    return *wanted && strstr(essence, wanted) ? around : NULL;
}

char *quotation_at(const Desk *desk, const char *place, GError **error)
{
    const char *colon = strchr(place, ':');
    g_autofree char *given = g_strstrip(g_strndup(place, colon ? (gsize)(colon - place) : strlen(place)));
    g_autofree char *path = mounts_name(desk->mounts, given, ACCESS_READ, error);
    g_autofree char *text = path ? desk_text(desk, path, error) : NULL;
    if (!text)
        return NULL;
    char *words = "";
    gint64 line = colon && g_ascii_isdigit(colon[1]) ? g_ascii_strtoll(colon + 1, &words, 10) : 0;
    g_autoptr(json_t) passages = passages_of(text);
    json_t *passage = find_passage(passages, line, line || !colon ? words : colon + 1);
    passage = passage ? passage : passage_around(passages, text, line, words);
    if (!passage) {
        fail(error, CADRE_ERROR_INPUT,
             "No passage is at %s. Give a line number from grep, or the first few words exactly.", place);
        return NULL;
    }
    json_set_text(passage, "file", path);
    return quotation_markdown(passage, desk->language);
}
