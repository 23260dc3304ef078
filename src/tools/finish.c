/* finish: ends the turn with a report. A file that it names must exist. */
#include "tools/builtin.h"
#include "tools/references.h"
#include "tools/report.h"

static json_t *existing_files(const ToolCall *call, GError **error)
{
    g_autoptr(json_t) names = json_array();
    json_each (path, json_object_get(call->arguments, "files")) {
        g_auto(DeskFile) file = desk_file(call->desk, json_string_value(path), ACCESS_READ, error);
        if (!file.path)
            return NULL;
        if (desk_file_is_folder(&file)) {
            fail(error, CADRE_ERROR_FAILED, "%s is a folder. List the files themselves.", file.name);
            return NULL;
        }
        if (!json_has_text(names, file.name))
            json_append_text(names, file.name);
    }
    return g_steal_pointer(&names);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_autofree char *result = references_expand(call, json_text(call->arguments, "result"), error);
    if (!result)
        return TOOL_FAILED;
    if (text_is_blank(result)) {
        fail(error, CADRE_ERROR_FAILED, "result is empty. Give the answer, or say what was done.");
        return TOOL_FAILED;
    }
    g_autoptr(json_t) files = existing_files(call, error);
    if (!files)
        return TOOL_FAILED;
    gboolean failed = json_text_is(call->arguments, "status", REPORT_FAILED);
    call->report = json_pack("{ss ss ss*}", "status", failed ? REPORT_FAILED : REPORT_DONE, "result", result,
                             "failed", failed ? result : NULL);
    if (json_array_size(files))
        json_object_set(call->report, "files", files);
    static const char *const notes[] = {"evidence", "next", "uncertainty"};
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++)
        if (!text_is_blank(json_text(call->arguments, notes[i])))
            json_set_text(call->report, notes[i], json_text(call->arguments, notes[i]));
    return TOOL_DONE;
}

#define STATUS_ARGUMENT                                                                                      \
    "\"status\":{\"type\":\"string\",\"enum\":[\"" REPORT_DONE "\",\"" REPORT_FAILED "\"]}"
#define FILES_ARGUMENT "\"files\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}}"
#define NOTE_ARGUMENTS TEXT_ARGUMENT("evidence") "," TEXT_ARGUMENT("next") "," TEXT_ARGUMENT("uncertainty")

const Tool finish_tool = {
    .name = "finish",
    .schema = ARGUMENTS(TEXT_ARGUMENT("result") "," STATUS_ARGUMENT "," FILES_ARGUMENT "," NOTE_ARGUMENTS,
                        "\"result\""),
    .effect = EFFECT_READS,
    .run = run,
};
