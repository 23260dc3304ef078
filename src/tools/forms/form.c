#include "tools/forms/form.h"

const Form *form_find(const char *name G_GNUC_UNUSED)
{
    return NULL;
}

Sheet *sheet_new(const char *name, json_t *schema, json_t *messages,
                 ToolStatus (*run)(ToolCall *call, GError **error))
{
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->tool = (Tool){.name = name, .schema = json_to_text(schema), .effect = EFFECT_WRITES, .run = run};
    sheet->messages = messages;
    json_decref(schema);
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    if (sheet->free_data)
        sheet->free_data(sheet->tool.data);
    g_free((char *)sheet->tool.schema);
    json_decref(sheet->messages);
    json_decref(sheet->answer);
    g_free(sheet);
}
