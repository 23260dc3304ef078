/* exec: a shell command, in the sandbox. */
#include "tools/builtin.h"
#include "tools/script.h"

static ToolStatus run(ToolCall *call, GError **error)
{
    return script_run(call, &(Script){"/bin/bash", "script.sh", json_text(call->arguments, "command")},
                      error);
}

const Tool exec_tool = {
    .name = "exec",
    .schema = ARGUMENTS(TEXT_ARGUMENT("command"), "\"command\""),
    .effect = EFFECT_RUNS_CODE,
    .run = run,
};
