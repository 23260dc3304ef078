/* remember: a fact or a preference, for the role's later tasks. */
#include "tools/builtin.h"
#include "tools/memory/tools.h"

Memory desk_memory(const Desk *desk)
{
    return (Memory){desk->config,
                    desk->role ? desk->role->name : desk->config->default_role,
                    desk->is_private,
                    .language = desk->language,
                    .cancel = desk->cancel,
                    .account = desk->role ? json_text(desk->role->settings, "for_account") : NULL};
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const char *text = json_text(call->arguments, "text");
    const char *kind = json_text(call->arguments, "kind");
    gboolean is_preference =
        kind ? g_str_equal(kind, "preference") : phrase_matches("memory.is_preference", text);
    Memory memory = desk_memory(call->desk);
    if (!memory_remember(&memory, text, is_preference, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "memory.remembered", "role", memory.role, "text", text,
                  NULL);
    return TOOL_DONE;
}

const Tool remember_tool = {
    .name = "remember",
    .schema =
        ARGUMENTS(TEXT_ARGUMENT("text") ",\"kind\":{\"type\":\"string\",\"enum\":[\"fact\",\"preference\"]}",
                  "\"text\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .level = LEVEL_WRITE,
    .is_idempotent = TRUE,
};
