/* One role works on one brief in a fresh context: ask the model, run its calls, repeat, end with a report.
 * The loop keeps nothing between rounds but the step's events, so resuming is the same as carrying on. */
#pragma once

#include "model/models.h"
#include "tools/forms/form.h"
#include "tools/gate.h"

/* What makes a turn a part of a conversation, which a plain answer ends. All zero for any other. */
typedef struct {
    void (*show)(const char *text, gsize from, gpointer port); /* as in Chat */
    const json_t *past; /* messages that follow the first; the journal has them already */
} Talk;

/* All members are borrowed. */
typedef struct {
    Gate gate;
    Models *models;
    Route route;
    ModelTraits traits;
    const json_t *opening;   /* the first messages, which are never compacted */
    const char *brief;       /* the work in the user's words, where the turn is one job; may be NULL */
    const Sheet *sheet;      /* not NULL: the turn is this form's one call */
    const json_t *dictation; /* not NULL: each reply is plain text for one call; see dictation.h */
    const json_t *outputs;   /* the paths that it must write; may be NULL */
    int max_steps;           /* model calls */
    double temperature;
    int most_failures; /* of one tool in a row, which end it; 0: no limit */
    Talk talk;
} Turn;

/* Sets *report (tools/report.h), which the caller owns, or leaves it NULL when the turn waits for a person.
 * An error means that the turn could not go on for now; it can be run again. */
gboolean turn_run(const Turn *turn, json_t **report, GError **error);

/* Whether a small model's turn ends once it has written `outputs`: they are all documents, with nothing to
 * run or test afterwards. */
gboolean turn_ends_by_writing(const json_t *outputs);
