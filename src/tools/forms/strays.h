/* Words that no reader took. No list holds every way to be polite, so such a word is judged by its place and
 * by the table: it is a doubt only where it could pick rows, name a group or a figure, or order a change, and
 * where this table could then give another result. */
#pragma once

#include "tools/forms/wording.h"

gboolean stray_is_harmless(const Wording *wording, const Mention *word);
