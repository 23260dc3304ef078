/* What all forms do alike: keep their job, prompt a strong model, and end with a report. */
#pragma once

#include "tools/forms/form.h"

/* Makes the sheet's tool remember the job, for filling_job. Returns the sheet. */
Sheet *filling_keep_job(Sheet *sheet, const FormJob *job);
const FormJob *filling_job(const ToolCall *call);

/* A sheet that asks the model nothing. */
Sheet *filling_by_code(const FormJob *job, const char *name,
                       ToolStatus (*run)(ToolCall *call, GError **error));

/* A sheet with one system and one user message. Takes over `schema`. */
Sheet *filling_ask(const FormJob *job, const char *name, json_t *schema, const char *guide,
                   const char *request, ToolStatus (*run)(ToolCall *call, GError **error));

/* A sheet for a strong model: `guide`, then `material`, the instruction and any feedback. It takes over
 * `properties`, all of which are required, and adds "unfit" before them. */
Sheet *filling_by_model(const FormJob *job, const char *name, json_t *properties, const char *guide,
                        const char *material, ToolStatus (*run)(ToolCall *call, GError **error));

/* The profiles of the files in `paths` within about `tokens`, owned by the caller. */
char *filling_profiles(const FormJob *job, const json_t *paths, gsize tokens);

/* An object whose members are all required, and no others allowed. Takes over `properties`. */
json_t *filling_object(json_t *properties);

/* Why the model said that the form does not fit, or NULL. Borrowed. */
const char *filling_objection(const ToolCall *call);

/* These set call->report. `notes`, a list of texts, become its uncertainty. `data` is borrowed. */
ToolStatus filling_give_up(ToolCall *call, const char *status, const char *why);
ToolStatus filling_done(ToolCall *call, const char *result, const char *evidence, const json_t *notes,
                        json_t *data);

/* A form that code filled would be filled the same way again, so its error makes it unfit. A model's goes
 * back to the model. */
ToolStatus filling_fail(ToolCall *call, GError **error);

/* Where code had a `doubt`, which may be NULL, but did the work as it read it: the form is unfit, and its
 * report is "provisional", so that a person may still accept it. `status` and *error are the work's outcome.
 */
ToolStatus filling_with_doubt(ToolCall *call, ToolStatus status, const char *doubt, GError **error);
