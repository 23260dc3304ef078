#include "agent/turn.h"

#include "agent/chooser.h"
#include "agent/concluding.h"
#include "agent/context.h"
#include "base/error.h"
#include "base/phrases.h"
#include "documents/tables.h"
#include "tools/desk.h"
#include "tools/mcp/servers.h"
#include "tools/report.h"

enum {
    MOST_CORRECTIONS = 3, /* times in a row that a mistake goes back to the model */
    MOST_REPEATS = 3,     /* of one outcome */
};

static gboolean record(const Turn *turn, json_t *event, GError **error)
{
    g_autoptr(json_t) owned = event;
    return turn->gate.port->record(turn->gate.port, owned, error);
}

static gboolean notify(const Turn *turn, const char *name, gboolean last_words, GError **error)
{
    g_autofree char *text = phrase(turn->gate.desk->language, name, NULL);
    return record(turn, json_pack("{ss ss sb}", "type", "notice", "text", text, "last_words", last_words),
                  error);
}

static json_t *give_up(const Turn *turn, const char *status, const char *name, const char *detail)
{
    g_autofree char *clipped = text_clip(detail, 200);
    g_autofree char *why = phrase(turn->gate.desk->language, name, "detail", clipped, NULL);
    return json_pack("{ss ss ss}", "status", status, "result", "", "failed", why);
}

static json_t *out_of_time(const Turn *turn)
{
    return give_up(turn, REPORT_FAILED, "turn.out_of_time",
                   NUMBER_TEXT(turn->gate.desk->config->task_timeout));
}

/* A conversation may fit with a shorter past, if the turn has done nothing yet that would be done twice. */
static json_t *out_of_room(const Turn *turn, const Transcript *transcript)
{
    gboolean may_fit = turn->sheet || (json_array_size(turn->talk.past) && !transcript->replies);
    return give_up(turn, may_fit ? REPORT_UNFIT : REPORT_FAILED, "turn.out_of_room",
                   NUMBER_TEXT(turn->traits.window));
}

gboolean turn_ends_by_writing(const json_t *outputs)
{
    json_each (output, outputs)
        if (!desk_is_prose(json_string_value(output)) && !tables_can_read(json_string_value(output)))
            return FALSE;
    return json_array_size(outputs) > 0;
}

/* A dictated file counts even where it came out as it was: to ask again would bring the same once more. */
static gboolean is_all_written(const Turn *turn, const Transcript *transcript)
{
    if (json_text_is(transcript->dictation, "tool", "write"))
        return json_text_is(transcript_last(transcript, "result"), "status", RESULT_DONE);
    if (!turn->traits.small || !turn_ends_by_writing(turn->outputs))
        return FALSE;
    json_each (output, turn->outputs)
        if (!json_object_get(transcript->files, strchr(json_string_value(output), '/') + 1))
            return FALSE;
    return TRUE;
}

static json_t *failed_too_often(const Turn *turn, const Transcript *transcript)
{
    const char *tool = json_text(transcript_last(transcript, "result"), "tool");
    int failures = 0;
    json_each (event, turn->most_failures ? transcript->events : NULL)
        if (json_text_is(event, "type", "result") && json_text_is(event, "tool", tool))
            failures = json_text_is(event, "status", RESULT_DONE)
                           ? 0
                           : failures + json_text_is(event, "status", RESULT_FAILED);
    if (!failures || failures < turn->most_failures)
        return NULL;
    g_autofree char *detail = g_strdup_printf("%s ×%d: %s", tool, failures, transcript->problem);
    return give_up(turn, REPORT_FAILED, "chat.stop_rule", detail);
}

/* The report of a turn that may not ask the model again, or NULL. */
static json_t *limit_reached(const Turn *turn, const Transcript *transcript)
{
    if (turn->sheet && transcript->mistakes > (turn->sheet->answer ? 0 : MOST_CORRECTIONS))
        return give_up(turn, REPORT_UNFIT, "turn.form_failed", transcript->problem);
    if (transcript->repeats >= MOST_REPEATS)
        return give_up(turn, REPORT_FAILED, "turn.going_round", transcript->problem);
    if (transcript->replies >= turn->max_steps && !turn->sheet && !transcript->last_words)
        return give_up(turn, REPORT_FAILED, "turn.out_of_steps", NUMBER_TEXT(turn->max_steps));
    return turn->gate.port->budget_ms(turn->gate.port) > 0 ? NULL : out_of_time(turn);
}

static gboolean ask_model(const Turn *turn, const Transcript *transcript, json_t **report, gboolean *waiting,
                          GError **error)
{
    if (turn->sheet && turn->sheet->answer) {
        g_autofree char *answer = json_to_text(turn->sheet->answer);
        return record(turn, json_pack("{ss ss}", "type", "reply", "content", answer), error);
    }
    if (!turn->gate.port->afford(turn->gate.port, waiting, error))
        return FALSE;
    g_autoptr(GError) failure = NULL;
    if (*waiting || context_ask(turn, transcript, &failure))
        return TRUE;
    if (g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_OVERFLOW))
        *report = out_of_room(turn, transcript);
    else if (g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_TIMEOUT) &&
             turn->gate.desk->config->task_timeout)
        *report = out_of_time(turn);
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return *report != NULL;
}

static gboolean run_next_call(const Turn *turn, const Transcript *transcript, gboolean *waiting,
                              GError **error)
{
    const json_t *call = json_array_get(transcript->calls, transcript->answered);
    g_autofree char *key =
        g_strdup_printf("%" G_GINT64_FORMAT ".%zu", transcript->reply_seq, transcript->answered);
    return gate_call(&turn->gate, key, json_text_or_empty(call, "name"),
                     json_text_or_empty(call, "arguments"), waiting, error);
}

static gboolean record_prompt(const Turn *turn, GError **error)
{
    g_autofree char *trouble = turn->sheet ? NULL : mcp_trouble(turn->gate.desk, NULL);
    return record(turn,
                  json_pack("{ss sO ss* sO* ss*}", "type", "prompt", "messages", turn->opening, "form",
                            turn->sheet ? turn->sheet->tool.name : NULL, "dictation", turn->dictation,
                            "trouble", trouble),
                  error);
}

/* Does the one thing that the events so far call for. */
static gboolean advance(const Turn *turn, json_t **report, gboolean *waiting, GError **error)
{
    g_auto(Transcript) transcript;
    transcript_read(&transcript, turn);
    if ((*report = transcript.report ? json_incref(transcript.report) : failed_too_often(turn, &transcript)))
        return TRUE;
    if (!transcript_last(&transcript, "prompt"))
        return record_prompt(turn, error);
    if (transcript.answered < json_array_size(transcript.calls))
        return run_next_call(turn, &transcript, waiting, error);
    if (transcript.unheeded)
        return notify(
            turn, json_flag(transcript_last(&transcript, "reply"), "cut") ? "turn.reply_cut" : "turn.no_call",
            FALSE, error);
    if (!turn->sheet && transcript.mistakes > MOST_CORRECTIONS && !transcript.last_words)
        return notify(turn, "turn.last_words", TRUE, error);
    if (concluding_is_due(turn, &transcript))
        return (*report = concluding_report(turn, &transcript)) ||
               record(turn, concluding_prompt(turn, &transcript), error);
    *report = is_all_written(turn, &transcript)
                  ? json_pack("{ss ss}", "status", REPORT_DONE, "result", transcript.problem)
                  : limit_reached(turn, &transcript);
    return *report || ask_model(turn, &transcript, report, waiting, error);
}

gboolean turn_run(const Turn *turn, json_t **report, GError **error)
{
    *report = NULL;
    g_auto(Chooser) chooser;
    chooser_set_up(&chooser, turn);
    Turn choosing = *turn;
    choosing.gate.tools = chooser.tools;
    for (gboolean waiting = FALSE; !*report && !waiting;)
        if (!not_cancelled(turn->gate.desk->cancel, error) || !advance(&choosing, report, &waiting, error))
            return FALSE;
    return TRUE;
}
