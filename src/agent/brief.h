/* The opening messages of an open loop. The role's prompt comes first and alone, so that it stays cached. */
#pragma once

#include "tools/forms/form.h"

/* The messages for `job`, within about `tokens`. `request`, which may be NULL, is the whole that the job is a
 * part of. Sets *shows_all where no file is left to open. The caller owns the messages. */
json_t *brief_messages(const Role *role, const char *request, const FormJob *job, gsize tokens,
                       gboolean *shows_all);

/* A system message with the role's prompt, then `text` from the user. The caller owns them. */
json_t *role_messages(const Role *role, Language language, const char *text);

/* Appends what a model should know of each file in `paths`, within about `tokens` for all of them. Short
 * texts are shown whole, which saves the call that would read them. Returns whether all were. */
gboolean brief_describe_files(GString *out, const Desk *desk, const json_t *paths, gsize tokens);
