#include "tools/registry.h"

#include "tools/builtin.h"

static const Tool *const tools[] = {&read_tool, &write_tool, &edit_tool,       &find_tool, &grep_tool,
                                    &sql_tool,  &chart_tool, &run_python_tool, &exec_tool, &finish_tool};

const Tool *tool_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_strcmp0(tools[i]->name, name) == 0)
            return tools[i];
    return NULL;
}

static gpointer fill_names(gpointer names)
{
    for (gsize i = 0; i < G_N_ELEMENTS(tools); i++)
        ((const char **)names)[i] = tools[i]->name;
    return names;
}

const char *const *tool_names(void)
{
    static const char *names[G_N_ELEMENTS(tools) + 1];
    static GOnce filled = G_ONCE_INIT;
    return g_once(&filled, fill_names, (gpointer)names);
}

char *tool_description(const Tool *tool, Language language)
{
    g_autofree char *name = g_strconcat("tools.", tool->name, NULL);
    g_autofree char *libraries = tool == &run_python_tool ? python_libraries() : NULL;
    return phrase(language, name, "libraries",
                  libraries && *libraries ? libraries : phrase_lookup(language, "tools.run_python.bare"),
                  NULL);
}
