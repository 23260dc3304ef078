/* A template's field mapping as a whole sheet, to show and to edit. The caller owns each result. */
#pragma once

#include "board/flow/collection.h"

/* mapping_sheet, with the sheet's "file" from the template's folder, its "revision" and the template's
 * "company"?. A template that has no mapping gets an empty sheet under a free name, at the revision "". */
json_t *field_sheet_read(const Config *config, const TemplateFile *file, GError **error);

/* Saves {"columns", "rows", "revision"} as that sheet, if every company's column can be used and no template
 * breaks. Only cells are written, so the first save keeps the user's own file as NAME.old. */
gboolean field_sheet_write(const Config *config, const TemplateFile *file, const json_t *sheet,
                           GError **error);
