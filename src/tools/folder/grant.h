/* A role's granted folder. Its mount is read-only: a call writes to a draft, and what it did there becomes a
 * "proposed" event. Whatever would delete, overwrite or rename waits for a person. A "folder_changed" event,
 * which is all that undoing needs, is on disk before the folder is touched. */
#pragma once

#include "tools/folder/changes.h"
#include "tools/tool.h"

#define QUESTION_FOLDER "folder"

extern const Tool move_tool, delete_tool;

/* Runs the call's tool. One that sets call->data to {"proposal": [changes]} proposes those instead. */
ToolStatus grant_run(ToolCall *call, GError **error);

/* Runs something that acts on the real machine, and records what it did to the folder. */
ToolStatus grant_watch(ToolCall *call, ToolStatus (*run)(ToolCall *call, GError **error), GError **error);

/* The mount of the role's folder, borrowed; NULL if it has none. */
Mount *grant_mount(const Desk *desk);
