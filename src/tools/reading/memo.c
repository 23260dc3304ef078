/* Lays notes out as a memo. No model takes part: the quotations, counts and sources are all code's. */
#include "tools/reading/notes.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "memory/keywords.h"
#include "memory/passages.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/forms/filling.h"
#include "tools/quotation.h"
#include "tools/reading/coverage.h"
#include "tools/report.h"

enum {
    KEYWORDS = 15
};

typedef struct {
    const FormJob *job;
    Language language;
    const json_t *notes;
    json_t *headings;
    GString *body;
} Memo;

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *escaped = markdown_inline(text);
    g_string_append(out, escaped);
}

static void add_heading(Memo *memo, const char *name)
{
    json_append_text(memo->headings, phrase_lookup(memo->language, name));
    g_string_append_printf(memo->body, "\n## %s\n", phrase_lookup(memo->language, name));
}

static void add_note(Memo *memo, const json_t *note, const char *bullet)
{
    const char *point = json_text(note, "point");
    int indent = point ? (int)strlen(bullet) : 0;
    if (point) {
        append_escaped(g_string_append(g_string_append_c(memo->body, '\n'), bullet), point);
        g_string_append_c(memo->body, '\n');
    }
    json_each (quote, json_object_get(note, "quotes")) {
        g_autofree char *quotation = quotation_markdown(quote, memo->language);
        g_string_append_printf(memo->body, "\n%*s> %s\n", indent, "", quotation);
    }
}

static gsize add_notes(Memo *memo, gboolean are_disputed)
{
    gsize added = 0;
    json_each (note, memo->notes) {
        if (json_flag(note, "disputed") != are_disputed)
            continue;
        g_autofree char *bullet = g_strdup_printf("%zu. ", ++added);
        add_note(memo, note, bullet);
    }
    return added;
}

static void add_line(Memo *memo, const char *name)
{
    g_string_append_printf(memo->body, "\n%s\n", phrase_lookup(memo->language, name));
}

static gboolean asks_for(const Memo *memo, const char *pattern)
{
    g_autoptr(GRegex) regex = phrase_pattern(pattern);
    return g_regex_match(regex, memo->job->instruction, 0, NULL);
}

static void add_disagreements(Memo *memo)
{
    gboolean are_any = FALSE;
    json_each (note, memo->notes)
        are_any |= json_flag(note, "disputed");
    if (!are_any && !asks_for(memo, "reading.asks_disagreements"))
        return;
    add_heading(memo, "reading.disagreements");
    if (!are_any || memo->job->small)
        add_line(memo, are_any ? "reading.objections" : "reading.no_disagreements");
    add_notes(memo, TRUE);
}

static json_t *count_keywords(const FormJob *job)
{
    g_autoptr(json_t) counts = json_object();
    const char *path;
    json_t *file;
    json_object_foreach ((json_t *)job->material, path, file) {
        g_autofree char *text = desk_text(job->desk, path, NULL);
        g_autoptr(json_t) passages = text ? passages_of(text) : NULL;
        keywords_count(counts, passages);
    }
    return keywords_top(counts, KEYWORDS);
}

static void add_keywords(Memo *memo)
{
    add_heading(memo, "reading.keywords");
    add_line(memo, "reading.keyword_table");
    g_autoptr(json_t) top = count_keywords(memo->job);
    json_each (entry, top)
        g_string_append_printf(memo->body, "| %s | %ld | %ld |\n", json_text(entry, "word"),
                               (long)json_int(entry, "count"), (long)json_int(entry, "files"));
}

static void add_source(Memo *memo, const char *path, const json_t *file)
{
    append_escaped(g_string_append(memo->body, "\n### "), source_name(path));
    g_string_append_c(memo->body, '\n');
    if (json_text(file, "failed")) {
        g_autofree char *why = markdown_inline(json_text(file, "failed"));
        phrase_append(g_string_append_c(memo->body, '\n'), memo->language, "reading.source_failed", "why",
                      why, NULL);
        g_string_append_c(memo->body, '\n');
    } else if (json_array_size(json_object_get(file, "notes")) == 0) {
        add_line(memo, "reading.source_silent");
    }
    json_each (note, json_object_get(file, "notes"))
        if (json_text(note, "point") || !json_flag(note, "disputed"))
            add_note(memo, note, "- ");
}

static void add_sources(Memo *memo)
{
    add_heading(memo, "reading.sources");
    const char *path;
    json_t *file;
    json_object_foreach ((json_t *)memo->job->material, path, file)
        add_source(memo, path, file);
}

static void append_contents(GString *page, const Memo *memo)
{
    g_string_append_printf(page, "\n## %s\n\n", phrase_lookup(memo->language, "reading.contents"));
    json_each (heading, memo->headings) {
        g_autofree char *anchor = g_strdelimit(g_utf8_strdown(json_string_value(heading), -1), " ", '-');
        g_string_append_printf(page, "%zu. [%s](#%s)\n", heading_index + 1, json_string_value(heading),
                               anchor);
    }
}

static char *full_memo(const FormJob *job, const json_t *notes, const char *coverage)
{
    g_autoptr(json_t) headings = json_array();
    g_autoptr(GString) body = g_string_new(NULL);
    Memo memo = {job, job->desk->language, notes, headings, body};
    gboolean has_many = json_object_size(job->material) > 1;
    add_heading(&memo, "reading.findings");
    if (!add_notes(&memo, FALSE))
        add_line(&memo, "reading.no_findings");
    add_disagreements(&memo);
    if (asks_for(&memo, "reading.asks_keywords"))
        add_keywords(&memo);
    if (has_many)
        add_sources(&memo);
    GString *page = g_string_new(NULL);
    g_string_printf(page, "# %s\n\n%s\n",
                    phrase_lookup(memo.language, has_many ? "reading.memo_title" : "reading.summary_title"),
                    coverage);
    if (json_array_size(headings) > 2 || asks_for(&memo, "reading.asks_contents"))
        append_contents(page, &memo);
    return g_string_free(g_string_append(page, body->str), FALSE);
}

static gboolean is_within(const char *text, const json_t *limits)
{
    return (!json_int(limits, "characters") || text_characters(text) <= json_int(limits, "characters")) &&
           (!json_int(limits, "words") || text_words(text) <= json_int(limits, "words"));
}

/* As many findings as fit, and nothing else but how much was read. */
static char *points_within(const json_t *notes, const char *coverage, const json_t *limits)
{
    g_autoptr(GString) points = g_string_new(NULL);
    json_each (note, notes) {
        g_autofree char *point = markdown_inline(note_text(note));
        g_autofree char *longer = g_strdup_printf("%s- %s\n\n%s\n", points->str, point, coverage);
        if (!json_flag(note, "disputed") && is_within(longer, limits))
            g_string_append_printf(points, "- %s\n", point);
    }
    return points->len ? g_strdup_printf("%s\n%s\n", points->str, coverage) : NULL;
}

static ToolStatus write_memo(ToolCall *call, GError **error)
{
    const FormJob *job = filling_job(call);
    const json_t *notes =
        json_object_get(json_array_get(job->earlier, json_array_size(job->earlier) - 1), "data");
    g_autofree char *plain_coverage = coverage_text(job->material, job->desk->language);
    g_autofree char *coverage = markdown_inline(plain_coverage);
    g_autofree char *full = full_memo(job, notes, coverage);
    g_autofree char *points = points_within(notes, coverage, job->limits);
    const char *page = is_within(full, job->limits) ? full : points;
    if (!page)
        return filling_give_up(call, REPORT_UNFIT, phrase_lookup(job->desk->language, "reading.too_short"));
    json_each (output, job->outputs)
        if (!deliverable_write(job->desk, json_string_value(output), page, error))
            return TOOL_FAILED;
    return filling_done(call, points ? g_strchomp(points) : plain_coverage,
                        phrase_lookup(job->desk->language, "reading.memo_evidence"), NULL, NULL);
}

static Sheet *prepare_memo(const FormJob *job, G_GNUC_UNUSED GError **error)
{
    return filling_by_code(job, "memo", write_memo);
}

const Form form_memo = {"memo", prepare_memo};
