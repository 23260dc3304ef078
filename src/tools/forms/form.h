/* A form is a tool whose schema is narrowed for one step. Its turn is one call under constrained decoding;
 * a refused call goes back to the model like any other. */
#pragma once

#include "tools/tool.h"

/* What a form is prepared from. All members are borrowed and outlive the sheet. */
typedef struct {
    const Desk *desk;
    const char *instruction; /* the user's own words for this step, one requirement to a line */
    const json_t *inputs;    /* mounted paths */
    const json_t *outputs;   /* the mounted paths that it must write */
    const json_t *limits;    /* {"characters"?, "words"?} for the outputs; may be NULL */
    const json_t *earlier;   /* the reports of the steps before it, oldest first */
    const json_t *material;  /* what the reading forms work on; see tools/reading/notes.h */
    const char *feedback;    /* why the last attempt was sent back; may be NULL */
    gboolean small;          /* the model needs its choices narrowed by what the instruction says */
    int attempt;             /* from 1 */
} FormJob;

/* A prepared form, which owns all its members. Preparing twice from the same job gives the same sheet. */
typedef struct {
    Tool tool;         /* its run sets call->report */
    json_t *messages;  /* the prompt, as in model/models.h, with what never changes first */
    json_t *answer;    /* not NULL: code left the model nothing to choose, so these are the arguments */
    json_t *dictation; /* not NULL: the reply is plain text; see agent/dictation.h */
    gsize max_tokens;
    GDestroyNotify free_data; /* for tool.data */
} Sheet;

typedef struct {
    const char *name;
    Sheet *(*prepare)(const FormJob *job, GError **error);
} Form;

/* "clean", "aggregate", "describe" or "calculate"; NULL for any other name. */
const Form *form_find(const char *name);

/* `first` and then every form's name, owned by the caller. */
json_t *form_names(const char *first);

/* Takes over `schema` and `messages`. `name` must be a literal. */
Sheet *sheet_new(const char *name, json_t *schema, json_t *messages,
                 ToolStatus (*run)(ToolCall *call, GError **error));
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)
