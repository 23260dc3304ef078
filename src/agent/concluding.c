#include "agent/concluding.h"

#include "agent/chooser.h"
#include "agent/directory.h"
#include "agent/following.h"
#include "base/phrases.h"
#include "tools/report.h"

enum {
    MOST_FINDINGS = 2,    /* each may be a page, which is a quarter of the window */
    LONGEST_RECEIPT = 80, /* tokens */
};

static gboolean is_question(const Turn *turn)
{
    return phrase_matches("memory.question", turn->brief);
}

/* An order is not carried out by just any tool. Only a server's tools have words to judge that by. */
static gboolean fits_brief(const Turn *turn, const Tool *tool)
{
    if (is_question(turn) || !tool->description)
        return is_question(turn);
    if (phrase_matches("turn.only_looks", tool->name) && !phrase_matches("turn.only_looks", turn->brief))
        return FALSE;
    g_autoptr(GPtrArray) described = g_ptr_array_new();
    for (guint i = 0; i < turn->gate.tools->len; i++)
        if (((const Tool *)turn->gate.tools->pdata[i])->description)
            g_ptr_array_add(described, turn->gate.tools->pdata[i]);
    g_autoptr(GPtrArray) best = directory_best(described, turn->brief, 1);
    return g_ptr_array_find(best, tool, NULL);
}

/* A listing or a search only says where to look next. */
static gboolean is_answer(const Turn *turn, const json_t *event)
{
    const Tool *tool = gate_offered(&turn->gate, json_text_or_empty(event, "tool"));
    return json_text_is(event, "type", "result") && json_text_is(event, "status", RESULT_DONE) &&
           !json_flag(event, "empty") && tool && tool->effect == EFFECT_OUTSIDE &&
           !g_regex_match_simple("list|search|find|tree", tool->name, G_REGEX_CASELESS, 0) &&
           fits_brief(turn, tool);
}

static gboolean last_reply_had_failure(const Transcript *transcript)
{
    gboolean has_failed = FALSE;
    json_each (event, transcript->events)
        has_failed = !json_text_is(event, "type", "reply") &&
                     (has_failed ||
                      (json_text_is(event, "type", "result") && !json_text_is(event, "status", RESULT_DONE)));
    return has_failed;
}

static gboolean has_heard_enough(const Turn *turn, const Transcript *transcript)
{
    const json_t *last = transcript_last(transcript, "result");
    if (!phrase_matches("turn.several_asks", turn->brief))
        return is_answer(turn, last) && !last_reply_had_failure(transcript);
    gboolean has_strayed = !json_text_is(last, "status", RESULT_DONE) || transcript->repeats > 1;
    json_each (event, has_strayed && is_question(turn) ? transcript->events : NULL)
        if (is_answer(turn, event))
            return TRUE;
    return FALSE;
}

static gboolean can_only_finish(const Turn *turn, const Transcript *transcript)
{
    g_autoptr(GPtrArray) shown = chooser_shown(turn->gate.tools, transcript->events);
    return shown->len == 1 && g_str_equal(((const Tool *)shown->pdata[0])->name, "finish");
}

/* The results without the calls, which the model would imitate. */
static char *findings(const Turn *turn, const Transcript *transcript)
{
    g_autoptr(json_t) texts = json_array();
    json_each (event, transcript->events)
        if (json_text_is(event, "type", "result") && json_text_is(event, "status", RESULT_DONE) &&
            !json_text(json_object_get(event, "data"), "chosen"))
            json_append_text(texts, json_text(event, "text"));
    while (json_array_size(texts) > MOST_FINDINGS)
        json_array_remove(texts, 0);
    g_autofree char *all = json_join(texts, "\n\n");
    return phrase(turn->gate.desk->language, "turn.conclude", "text", all, "brief", turn->brief, NULL);
}

gboolean concluding_is_due(const Turn *turn, const Transcript *transcript)
{
    if (!turn->traits.small || !turn->brief || turn->sheet || transcript->dictation ||
        transcript->last_words || json_array_size(turn->outputs) || !gate_offered(&turn->gate, "finish"))
        return FALSE;
    gboolean follows_skill = following_skill(transcript->events, G_MAXINT64) != NULL;
    return follows_skill ? can_only_finish(turn, transcript) : has_heard_enough(turn, transcript);
}

json_t *concluding_report(const Turn *turn, const Transcript *transcript)
{
    const json_t *last = transcript_last(transcript, "result");
    g_autofree char *said = g_strstrip(g_strdup(json_text_or_empty(last, "text")));
    gboolean speaks_for_itself = !is_question(turn) && json_text_is(last, "status", RESULT_DONE) && *said &&
                                 text_tokens(said) <= LONGEST_RECEIPT;
    return speaks_for_itself ? json_pack("{ss ss}", "status", REPORT_DONE, "result", said) : NULL;
}

json_t *concluding_prompt(const Turn *turn, const Transcript *transcript)
{
    json_t *messages = json_deep_copy(turn->opening);
    json_t *last = json_array_get(messages, json_array_size(messages) - 1);
    g_autofree char *found = findings(turn, transcript);
    json_object_set_new(last, "content",
                        json_sprintf("%s\n\n%s", json_text_or_empty(last, "content"), found));
    const char *opening = phrase_lookup(turn->gate.desk->language, "turn.answer_opening");
    return json_pack("{ss so s{ss ss ss sb}}", "type", "prompt", "messages", messages, "dictation", "tool",
                     "finish", "into", "result", "opening", opening, "is_brief", is_question(turn));
}
