#include "cli/commands.h"

extern const Command command_account, command_approvals, command_approve, command_ask, command_cancel,
    command_chat, command_diff, command_digest, command_doctor, command_engine, command_example,
    command_import, command_init, command_log, command_mcp, command_messages, command_model, command_pause,
    command_reject, command_resume, command_retry, command_revise, command_run, command_search, command_send,
    command_serve, command_skill, command_status, command_team, command_tool, command_undo, command_usage,
    command_worker, command_workflow;

const Command *const commands[] = {
    &command_init,   &command_doctor, &command_model,  &command_engine,    &command_example,
    &command_run,    &command_ask,    &command_revise, &command_send,      &command_messages,
    &command_pause,  &command_resume, &command_status, &command_log,       &command_diff,
    &command_usage,  &command_cancel, &command_retry,  &command_approvals, &command_approve,
    &command_reject, &command_tool,   &command_search, &command_skill,     &command_chat,
    &command_digest, &command_serve,  &command_worker, &command_account,   &command_workflow,
    &command_mcp,    &command_team,   &command_import, &command_undo,      NULL,
};

const Command *command_named(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    return NULL;
}

const Action *command_action(const Command *command, const char *name)
{
    for (const Action *action = command->actions; action && action->name; action++)
        if (g_ascii_strcasecmp(action->name, name) == 0)
            return action;
    return NULL;
}

static char *action_names(const Command *command)
{
    GString *names = g_string_new(NULL);
    for (const Action *action = command->actions; action->name; action++)
        g_string_append_printf(names, "%s%s", names->len ? "|" : "", action->name);
    if (!command->least)
        g_string_append_c(g_string_prepend_c(names, '['), ']');
    return g_string_free(names, FALSE);
}

char *command_usage_line(const Command *command, const Action *action)
{
    if (action)
        return g_strjoin(" ", command->name, action->name, action->arguments, NULL);
    g_autofree char *arguments = command->actions ? action_names(command) : g_strdup(command->arguments);
    return g_strjoin(" ", command->name, arguments, NULL);
}
