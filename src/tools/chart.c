/* chart: draws a query's result as an SVG file. */
#include "documents/chart.h"
#include "base/files.h"
#include "tools/builtin.h"
#include "tools/library.h"

static ChartKind kind_of(const ToolCall *call)
{
    if (json_text_is(call->arguments, "kind", "pie"))
        return CHART_PIE;
    return json_text_is(call->arguments, "kind", "line") ? CHART_LINE : CHART_BAR;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_auto(DeskFile) file = desk_file(call->desk, json_text(call->arguments, "output"), ACCESS_WRITE, error);
    if (!file.path)
        return TOOL_FAILED;
    if (!g_str_has_suffix(file.name, ".svg")) {
        fail(error, CADRE_ERROR_INPUT, "output must end in .svg.");
        return TOOL_FAILED;
    }
    g_auto(Library) library = library_open(call->desk);
    Query query = call_query(call, json_text(call->arguments, "query"));
    g_autoptr(json_t) result = library_query_sound(&library, &query, CHART_MOST_ROWS, error);
    g_autofree char *svg =
        result ? chart_svg(kind_of(call), json_text(call->arguments, "title"), result, error) : NULL;
    if (!svg || !files_write(file.path, svg, -1, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "tools.chart.done", "path", file.name, "rows",
                  NUMBER_TEXT(json_int(result, "total")), NULL);
    return TOOL_DONE;
}

#define KIND_ARGUMENT "\"kind\":{\"type\":\"string\",\"enum\":[\"bar\",\"line\",\"pie\"]}"

const Tool chart_tool = {
    .name = "chart",
    .schema = ARGUMENTS(KIND_ARGUMENT
                        "," TEXT_ARGUMENT("query") "," TEXT_ARGUMENT("output") "," TEXT_ARGUMENT("title"),
                        "\"kind\",\"query\",\"output\""),
    .effect = EFFECT_WRITES,
    .run = run,
};
