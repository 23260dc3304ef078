/* What a small model is asked: which column a word to group by means, where neither the vocabulary nor the
 * spelling tells. It is not asked whether a word is a condition on rows, which it mostly denies, nor which
 * number a word means, since it takes any column of numbers for "profit". */
#pragma once

#include "tools/forms/wording.h"

/* A sheet for the wording's open questions. With none, it carries its empty answer. */
Sheet *questions_sheet(const Wording *wording, const char *name,
                       ToolStatus (*run)(ToolCall *call, GError **error));

/* Ties each word to the column that was chosen for it. Appends what was assumed to `notes`. */
void questions_apply(Wording *wording, const json_t *answers, json_t *notes);
