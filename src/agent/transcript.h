/* What a turn's events add up to. The events are "prompt" {messages, dictation?}, "reply" (a model's, as in
 * model/models.h), the gate's "result", "notice" {text, last_words?} and "compacted" {summary,
 * from, clip, clip_until}, which replaces the events before `from` and shortens the results up to
 * `clip_until`. A second "prompt" replaces all that came before it.
 *
 * A Transcript owns its JSON values. */
#pragma once

#include "agent/turn.h"

typedef struct {
    json_t *events;
    const json_t *dictation; /* that of the latest "prompt", borrowed; may be NULL */
    json_t *calls;           /* the last reply's: [{"id", "name", "arguments"}] */
    gsize answered;          /* how many of them have a result */
    gint64 reply_seq;        /* the last reply's */
    gboolean unheeded;       /* it made no call, and nothing has been said to that yet */
    gboolean is_blind; /* one of its calls so far had a result that the model must see before it finishes */
    json_t *report;    /* NULL until the turn has ended */
    json_t *files;     /* the manifest of what it has written */
    int replies;
    int cuts;            /* replies that ran out of tokens */
    int mistakes;        /* malformed calls and useless replies in a row */
    int repeats;         /* how often the latest outcome has come about */
    const char *problem; /* the latest result's text, borrowed from `events` */
    gboolean last_words; /* the role was told to report in plain text */
} Transcript;

void transcript_read(Transcript *transcript, const Turn *turn);
void transcript_clear(Transcript *transcript);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transcript, transcript_clear)

/* The messages for the model, owned by the caller: the opening, then the summary of `compaction`, which may
 * be NULL, then the events that it leaves, up to but not including `until`. Each call has its result. */
json_t *transcript_messages(const Transcript *transcript, const Turn *turn, const json_t *compaction,
                            gint64 until);

/* The last event of a type, borrowed; NULL if there is none. */
const json_t *transcript_last(const Transcript *transcript, const char *type);
