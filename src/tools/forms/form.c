#include "tools/forms/form.h"

#include "tools/forms/aggregate.h"
#include "tools/forms/clean.h"
#include "tools/forms/describe.h"
#include "tools/questions/calculate.h"

static const Form FORMS[] = {
    {"clean", clean_prepare},
    {"aggregate", aggregate_prepare},
    {"describe", describe_prepare},
    {"calculate", calculate_prepare},
};

const Form *form_find(const char *name)
{
    for (guint i = 0; i < G_N_ELEMENTS(FORMS); i++)
        if (!g_strcmp0(FORMS[i].name, name))
            return &FORMS[i];
    return NULL;
}

json_t *form_names(const char *first)
{
    json_t *names = json_pack("[s]", first);
    for (guint i = 0; i < G_N_ELEMENTS(FORMS); i++)
        json_append_text(names, FORMS[i].name);
    return names;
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
    json_decref(sheet->dictation);
    g_free(sheet);
}
