/* read: a file as text, or a folder's files, one page at a time. A page ends with a line, unless one line
 * alone overfills it; then `column` says where to go on. */
#include "model/picture.h"
#include "tools/builtin.h"

static char *list_folder(const DeskFile *folder)
{
    g_autoptr(GPtrArray) names = desk_files_in(folder);
    g_ptr_array_add(names, NULL);
    g_autofree char *lines = g_strjoinv("\n", (char **)names->pdata);
    return g_utf8_make_valid(lines, -1);
}

static const char *next_line(const char *at)
{
    at += strcspn(at, "\n");
    return at + (*at == '\n');
}

static gint64 count_lines(const char *at, const char *end)
{
    gint64 lines = 0;
    for (; at < end; at = next_line(at))
        lines++;
    return lines;
}

static void add_page(ToolCall *call, const char *start, gint64 line, gint64 column, gint64 total)
{
    const char *end = start + text_prefix_within(start, page_room(call->desk));
    const char *last_break = *end ? g_strrstr_len(start, end - start, "\n") : NULL;
    g_string_append_len(call->text, start, (last_break ? last_break + 1 : end) - start);
    if (last_break)
        phrase_append(call->text, call->desk->language, "tools.read.more", "line",
                      NUMBER_TEXT(line + count_lines(start, last_break + 1)), "total", NUMBER_TEXT(total),
                      NULL);
    else if (*end)
        phrase_append(g_string_append_c(call->text, '\n'), call->desk->language, "tools.read.more_of_line",
                      "line", NUMBER_TEXT(line), "column",
                      NUMBER_TEXT(column + g_utf8_strlen(start, end - start)), NULL);
}

static gboolean show(ToolCall *call, const char *text, GError **error)
{
    gint64 line = MAX(json_int(call->arguments, "line"), 1);
    gint64 column = MAX(json_int(call->arguments, "column"), 1);
    gint64 total = count_lines(text, text + strlen(text));
    if (line > total)
        return fail(error, CADRE_ERROR_FAILED, "The last line is %" G_GINT64_FORMAT ".", total);
    for (gint64 i = 1; i < line; i++)
        text = next_line(text);
    glong length = g_utf8_strlen(text, (gssize)strcspn(text, "\n"));
    if (column > length + 1)
        return fail(error, CADRE_ERROR_FAILED, "That line has only %ld characters.", length);
    add_page(call, g_utf8_offset_to_pointer(text, column - 1), line, column, total);
    return TRUE;
}

/* The journal keeps only its name, and the turn adds the picture itself to each prompt. */
static gboolean show_picture(ToolCall *call, const DeskFile *file, GError **error)
{
    g_autoptr(json_t) picture = picture_load(file->path, error);
    if (!picture)
        return FALSE;
    call->data = json_pack("{ss}", "picture", file->name);
    phrase_append(call->text, call->desk->language, "model.picture_follows", "path", file->name, NULL);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const Desk *desk = call->desk;
    g_auto(DeskFile) file = desk_file(desk, json_text(call->arguments, "path"), ACCESS_READ, error);
    if (!file.path)
        return TOOL_FAILED;
    if (desk->sees && picture_has_name(file.name))
        return show_picture(call, &file, error) ? TOOL_DONE : TOOL_FAILED;
    g_autofree char *text = desk_file_is_folder(&file)
                                ? list_folder(&file)
                                : document_text(&desk->reading, file.path, file.name, error);
    if (!text)
        return TOOL_FAILED;
    call->empty = text_is_blank(text);
    if (call->empty)
        phrase_append(call->text, desk->language, "tools.read.empty", "path", file.name, NULL);
    return call->empty || show(call, text, error) ? TOOL_DONE : TOOL_FAILED;
}

const Tool read_tool = {
    .name = "read",
    .schema =
        ARGUMENTS(TEXT_ARGUMENT("path") "," COUNT_ARGUMENT("line") "," COUNT_ARGUMENT("column"), "\"path\""),
    .effect = EFFECT_READS,
    .run = run,
};
