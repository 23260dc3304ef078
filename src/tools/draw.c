/* draw: has the configured image model draw a picture into the outbox. */
#include "base/files.h"
#include "model/picture.h"
#include "tools/builtin.h"

enum {
    DRAWING_SECONDS = 900
};

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return desk->models && picture_painter(desk->models, desk->is_private);
}

/* The server chooses the format, and a file's name must not lie about it. */
static char *true_name(const char *name, const char *extension)
{
    const char *given = strrchr(name, '.') + 1;
    gboolean agrees =
        !g_ascii_strcasecmp(given, extension) || (!g_ascii_strcasecmp(given, "jpeg") && *extension == 'j');
    return g_strdup_printf("%.*s%s", (int)(given - name), name, agrees ? given : extension);
}

static gboolean keep(ToolCall *call, const char *wanted, const Drawing *drawing, GError **error)
{
    g_autofree char *name = true_name(wanted, drawing->extension);
    g_auto(DeskFile) file = desk_file(call->desk, name, ACCESS_WRITE, error);
    if (!file.path || !files_write(file.path, g_bytes_get_data(drawing->bytes, NULL),
                                   (gssize)g_bytes_get_size(drawing->bytes), error))
        return FALSE;
    phrase_append(call->text, call->desk->language, "model.drawn", "path", file.name, NULL);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Desk *desk = call->desk;
    g_auto(DeskFile) file = desk_file(desk, json_text(call->arguments, "output"), ACCESS_WRITE, error);
    if (!file.path ||
        (!picture_has_name(file.name) && !fail(error, CADRE_ERROR_INPUT, "output must end in .png.")))
        return TOOL_FAILED;
    Route route = {picture_painter(desk->models, desk->is_private), desk->is_private, .cancel = desk->cancel};
    g_autoptr(json_t) wish = json_copy((json_t *)call->arguments);
    json_object_del(wish, "output");
    int seconds = (int)MAX((call->deadline - g_get_monotonic_time()) / G_TIME_SPAN_SECOND, 1);
    g_auto(Drawing) drawing = {0};
    if (!picture_draw(desk->models, &route, wish, seconds, &drawing, error))
        return TOOL_FAILED;
    json_set_text(drawing.record, "type", "drawn");
    return call->port->record(call->port, drawing.record, error) && keep(call, file.name, &drawing, error)
               ? TOOL_DONE
               : TOOL_FAILED;
}

#define SIZE_ARGUMENT "\"size\":{\"type\":\"string\",\"pattern\":\"^[0-9]{2,4}x[0-9]{2,4}$\"}"

const Tool draw_tool = {
    .name = "draw",
    .schema = ARGUMENTS(TEXT_ARGUMENT("prompt") "," TEXT_ARGUMENT("output") "," SIZE_ARGUMENT,
                        "\"prompt\",\"output\""),
    .effect = EFFECT_WRITES,
    .run = run,
    .timeout = DRAWING_SECONDS,
    .is_available = is_available,
};
