/* Words that the vocabulary lacks. No list holds every way to be polite, so such a word is judged by its
 * place: it is a doubt only where it could pick rows, name a group or a figure, or order a change to a
 * column. */
#pragma once

#include "tools/forms/wording.h"

gboolean stray_is_harmless(const Mention *word, const Dataset *dataset);
