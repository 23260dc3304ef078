/* write: makes or replaces a whole text file. */
#include "base/files.h"
#include "tools/builtin.h"

static ToolStatus run(ToolCall *call, GError **error)
{
    const char *content = json_text(call->arguments, "content");
    g_auto(DeskFile) file = desk_file(call->desk, json_text(call->arguments, "path"), ACCESS_WRITE, error);
    if (!file.path || !files_write(file.path, content, -1, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "tools.write.done", "path", file.name, "characters",
                  NUMBER_TEXT(text_characters(content)), NULL);
    return TOOL_DONE;
}

const Tool write_tool = {
    .name = "write",
    .schema = ARGUMENTS(TEXT_ARGUMENT("path") "," TEXT_ARGUMENT("content"), "\"path\",\"content\""),
    .effect = EFFECT_WRITES,
    .run = run,
};
