#include "board/scope.h"

#include "board/chat/conversation.h"
#include "board/flow/instance.h"
#include "board/org/project.h"

enum {
    MOST_PARENTS = 32
};

/* The folder of a run or an instance is filled before its journal says whose it is. */
static char *scope_before_opening(const char *folder, const char *name)
{
    g_autofree char *request = g_build_filename(folder, TASK_REQUEST, NULL);
    gboolean is_ordinary =
        !g_str_has_prefix(name, RUN_PREFIX "-") && g_file_test(request, G_FILE_TEST_EXISTS);
    return g_strdup(is_ordinary ? SCOPE_TEAM : SCOPE_ADMIN);
}

static char *scope_within(const char *workspace, const char *name, int parents)
{
    g_autofree char *folder = g_build_filename(workspace, "tasks", name, NULL);
    g_autoptr(json_t) opened = task_first_opened(folder);
    if (!opened)
        return scope_before_opening(folder, name);
    if (json_text(opened, "parent"))
        return parents ? scope_within(workspace, json_text(opened, "parent"), parents - 1)
                       : g_strdup(SCOPE_ADMIN);
    if (json_text_is(opened, "way", conversation_way.name))
        return g_strconcat(SCOPE_THREAD, json_text_or_empty(opened, "account"), ":",
                           json_text_or_empty(opened, "role"), NULL);
    if (json_text_is(opened, "way", WAY_FLOW))
        return g_strconcat(SCOPE_WORKFLOW, json_text_or_empty(opened, "workflow"), NULL);
    return json_text_is(opened, "way", project_way.name) ? g_strconcat(SCOPE_PROJECT, name, NULL)
                                                         : g_strdup(SCOPE_TEAM);
}

char *task_scope(const char *workspace, const char *name)
{
    return scope_within(workspace, name, MOST_PARENTS);
}
