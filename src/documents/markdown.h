/* Tables as Markdown. */
#pragma once

#include "documents/sheet.h"

/* `cells` is an array of strings, numbers and nulls. They stay text. A header gets the rule under it too. */
void markdown_append_row(GString *out, const json_t *cells, gboolean header);

/* A held sheet's rows that hold anything, for reading: the cells are as written, so that a quotation matches.
 */
void markdown_append_sheet(GString *out, const Worksheet *sheet);

/* `![description]`, which stands where a picture is. */
void markdown_append_picture(GString *out, const char *description);
