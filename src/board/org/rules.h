/* The texts that a member is always given: the common rules, and its own description. One that is too long
 * for the window is condensed once into condensed/NAME.md, which is the person's to edit. The full texts stay
 * searchable under rules/. */
#pragma once

#include "board/org/project.h"

/* In place of a member's id. No id has a dot. */
#define RULES_COMMON "team.rules"

/* As the job's member gets it, owned by the caller. */
char *rules_text(Job *job, const char *name);

/* Whether the job's member gets either of its two texts in short. */
gboolean rules_are_condensed(Job *job);

/* Mounts the full texts where that is so. */
void rules_mount(Job *job);

/* The rest is for the steps that condense. The caller owns each text. */
char *rules_in_full(const Job *job, const char *name);
char *rules_condensed_path(const Task *task, const char *name);
char *rules_full_folder(const Task *task);

/* The tokens that the text may take in a prompt for such a model. */
gsize rules_room(const ModelTraits *traits, const char *name);

/* The sentences that bind most, word for word and in order, within `tokens`. */
char *rules_extract(const char *text, gsize tokens);
