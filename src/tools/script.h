/* What run_python and exec share: a run in the sandbox, told as a tool's result. */
#pragma once

#include "tools/sandbox.h"

/* Fills call->text with the start and the end of the output. Any end but exit status 0 is a failure, and
 * one that a limit caused names the limit. */
ToolStatus script_run(ToolCall *call, const Script *script, GError **error);

/* The same for a run that has ended. */
ToolStatus script_tell(ToolCall *call, const ProcessResult *result, Limit limit, GError **error);
