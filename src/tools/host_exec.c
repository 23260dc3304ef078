/* host_exec: a shell command on the real machine, as the user. A person approves the exact command, unless
 * the role's allow list covers every stage of it. No level in config.toml can waive that. */
#include "config/policy.h"
#include "tools/allow_list.h"
#include "tools/builtin.h"
#include "tools/folder/grant.h"
#include "tools/script.h"

/* What programs need in order to find the user's session. Any other variable may hold a key. */
#define PASSED_ON                                                                                            \
    "^(PATH|HOME|USER|LOGNAME|SHELL|TZ|LANG|LC_\\w+|XDG_\\w+|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_"    \
    "BUS_ADDRESS)="

static char *allowed_script(const ToolCall *call)
{
    return call->desk->role ? allow_list_script(call->desk->role, json_text(call->arguments, "command"))
                            : NULL;
}

static gboolean rehearse(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    g_autofree char *script = allowed_script(call);
    call->level = script ? LEVEL_WRITE : LEVEL_APPROVAL;
    phrase_append(call->text, call->desk->language, "tools.host_exec.ask", "folder", g_get_home_dir(),
                  "command", json_text(call->arguments, "command"), NULL);
    return TRUE;
}

static GStrv environment_without_keys(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **variable = all; *variable; variable++)
        if (g_regex_match_simple(PASSED_ON, *variable, G_REGEX_RAW, 0))
            g_strv_builder_add(kept, *variable);
    return g_strv_builder_end(kept);
}

static ToolStatus run_command(ToolCall *call, GError **error)
{
    g_autofree char *script = allowed_script(call);
    const char *argv[] = {"/bin/bash", "-c", "--", script ? script : json_text(call->arguments, "command"),
                          NULL};
    g_auto(GStrv) environment = environment_without_keys();
    Process process = {
        .argv = argv,
        .environment = (const char *const *)environment,
        .folder = g_get_home_dir(),
        .deadline = call->deadline,
        .cancel = call->desk->cancel,
        .output_cap = (gsize)SANDBOX_MOST_PRINTED_MB << 20,
        .merge_errors = TRUE,
    };
    g_autoptr(ProcessResult) result = process_run(&process, error);
    if (!result)
        return TOOL_FAILED;
    Limit limit = result->end == PROCESS_TIMED_OUT ? LIMIT_TIME
                  : result->end == PROCESS_FLOODED ? LIMIT_PRINTED
                                                   : LIMIT_NONE;
    return script_tell(call, result, limit, error);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    return grant_watch(call, run_command, error);
}

const Tool host_exec_tool = {
    .name = HOST_TOOL,
    .schema = ARGUMENTS(TEXT_ARGUMENT("command"), "\"command\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_remote = TRUE,
    .rehearse = rehearse,
};
