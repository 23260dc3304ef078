/* Keeps the vocabulary from being fooled by spelling, either way. */
#pragma once

#include "tools/forms/mentions.h"

/* Reads an unknown word one slip away from a word for a deliverable, such as "sumary", as that word. Makes
 * one unknown word of a Chinese word that is only partly known: the 小 of 小姑娘 is no condition. The keys of
 * `names`, which may be NULL, are left alone. */
void spelling_settle(Mentions *mentions, const char *text, const json_t *names);
