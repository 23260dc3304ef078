#include "tools/reading/choice.h"

#include "base/phrases.h"
#include "memory/rank.h"
#include "tools/desk.h"
#include "tools/errands.h"
#include "tools/reading/lookup.h"

gboolean reading_is_document(const char *path)
{
    return desk_is_prose(path) ||
           g_regex_match_simple("\\.(pdf|pptx?|doc|wps|odt|rtf|srt|vtt|png|jpe?g|tiff?)$", path,
                                G_REGEX_CASELESS, 0);
}

static gboolean fits_in_a_brief(const FormJob *job, const json_t *documents)
{
    json_each (path, documents) {
        g_autofree char *text = desk_text(job->desk, json_string_value(path), NULL);
        if (text && text_tokens(text) > job->desk->page_tokens / json_array_size(documents))
            return FALSE;
    }
    return TRUE;
}

static gboolean asks(const json_t *step, const char *pattern)
{
    g_autoptr(GRegex) regex = phrase_pattern(pattern);
    return g_regex_match(regex, json_text(step, "brief"), 0, NULL);
}

static gboolean writes_only_prose(const json_t *step)
{
    json_each (output, json_object_get(step, "outputs"))
        if (!desk_is_prose(json_string_value(output)))
            return FALSE;
    return TRUE;
}

static void give_form(json_t *step, const char *form, const char *name)
{
    json_t *outputs = json_object_get(step, "outputs");
    const char *extension = asks(step, "reading.asks_word")   ? "docx"
                            : asks(step, "reading.asks_html") ? "html"
                                                              : "md";
    json_object_update_new(step, json_pack("{ss ss}", "id", name, "form", form));
    if (json_array_size(outputs) == 0)
        json_array_append_new(outputs, json_sprintf("outbox/%s.%s", name, extension));
}

static gboolean is_lookup(const json_t *step, const FormJob *job, const json_t *documents)
{
    return json_equal(documents, job->inputs) && asks(step, "reading.asks_question") &&
           !json_array_size(json_object_get(step, "outputs")) &&
           !errands_role_for(job->desk, job->instruction) && lookup_fits(job);
}

/* Notes leave most of a text out, so they serve a summary or a question, but never a translation. */
void reading_choose(json_t *step, const FormJob *job)
{
    g_autoptr(json_t) documents = json_array();
    json_each (path, job->inputs)
        if (reading_is_document(json_string_value(path)))
            json_array_append(documents, path);
    const Role *researcher = config_role(job->desk->config, "researcher", NULL);
    if (json_array_size(documents) == 0 || !role_has_tool(researcher, "read") ||
        !role_has_tool(researcher, "write"))
        return;
    gboolean is_summary = asks(step, "reading.asks_summary") && writes_only_prose(step);
    gboolean is_memo =
        is_summary && (json_array_size(documents) > 1 || asks(step, "reading.asks_quotations"));
    if (is_memo ||
        ((is_summary || asks(step, "reading.asks_question")) && !fits_in_a_brief(job, documents))) {
        json_object_update_new(step, json_pack("{ss ss}", "role", researcher->name, "for_each", "chunk"));
        if (is_summary)
            give_form(step, "memo", "memo");
    } else if (json_array_size(documents) > 1 && asks(step, "reading.asks_each") && writes_only_prose(step)) {
        json_set_text(step, "for_each", "file");
        give_form(step, "gather", "results");
    } else if (is_lookup(step, job, documents)) {
        json_set_text(step, "form", "lookup");
    }
}

gboolean reading_is_layout(const char *change)
{
    g_autoptr(json_t) step = json_pack("{ss}", "brief", change);
    g_autoptr(json_t) topic = rank_topic_of(change);
    return json_array_size(topic) == 0 &&
           (asks(step, "reading.asks_word") || asks(step, "reading.asks_html") ||
            asks(step, "reading.asks_keywords") || asks(step, "reading.asks_contents"));
}
