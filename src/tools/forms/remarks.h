/* Words that look like an order or a condition, but only explain, name or chat. */
#pragma once

#include "tools/forms/mentions.h"

/* Recasts them. It needs the small words, so it runs before those are dropped. */
void remarks_read(Mentions *mentions);

gboolean mention_is_article(const Mention *mention);
