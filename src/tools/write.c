/* write: makes or replaces a whole file. A document's references are filled in, and it is laid out as its
 * name asks. */
#include "tools/builtin.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/references.h"

static char *filled_in(const ToolCall *call, const char *path, const char *content, GError **error)
{
    if (deliverable_is_page(path, content) && (strstr(content, "{{sql ") || strstr(content, "{{quote "))) {
        fail(error, CADRE_ERROR_INPUT,
             "References work in Markdown only. Write Markdown to %s, and it becomes HTML.", path);
        return NULL;
    }
    return desk_is_prose(path) && !deliverable_is_page(path, content)
               ? references_expand(call, content, error)
               : g_strdup(content);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const char *content = json_text(call->arguments, "content");
    g_auto(DeskFile) file = desk_file(call->desk, json_text(call->arguments, "path"), ACCESS_WRITE, error);
    g_autofree char *text = file.path ? filled_in(call, file.name, content, error) : NULL;
    if (!text || !deliverable_write(call->desk, file.name, text, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "tools.write.done", "path", file.name, "characters",
                  NUMBER_TEXT(text_characters(text)), NULL);
    return TOOL_DONE;
}

const Tool write_tool = {
    .name = "write",
    .schema = ARGUMENTS(TEXT_ARGUMENT("path") "," TEXT_ARGUMENT("content"), "\"path\",\"content\""),
    .effect = EFFECT_WRITES,
    .run = run,
};
