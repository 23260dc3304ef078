#include "agent/chooser.h"

#include "agent/directory.h"
#include "agent/following.h"
#include "tools/builtin.h"
#include "tools/more.h"

enum {
    WINDOW_SHARE = 8, /* of which the schemas, or else the directory, may take one part */
    MOST_SHOWN = 24,
    MOST_SHOWN_IF_SMALL = 4,
    MOST_CHOSEN = 3,
    MOST_SUGGESTED = 2,
    MOST_DIRECTORY_TOKENS = 2000,
};

/* Models often leave out the server's name. */
static const Tool *tool_called(const GPtrArray *tools, const char *name)
{
    const Tool *only = NULL;
    guint matches = 0;
    for (guint i = 0; i < tools->len; i++) {
        const Tool *tool = tools->pdata[i];
        const char *joint = strstr(tool->name, "__");
        if (g_ascii_strcasecmp(tool->name, name) == 0)
            return tool;
        if (joint && g_ascii_strcasecmp(joint + 2, name) == 0 && matches++ == 0)
            only = tool;
    }
    return matches == 1 ? only : NULL;
}

static ToolStatus choose(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const Chooser *chooser = (const Chooser *)call->tool;
    g_autofree char *name = g_strstrip(g_strdup(json_text(call->arguments, "name")));
    const Tool *tool = tool_called(chooser->hidden, name);
    g_autofree char *matches =
        tool ? NULL : directory_of(chooser->hidden, name, call->desk->language, page_room(call->desk) / 2);
    phrase_append(call->text, call->desk->language, tool ? "outside.chosen" : "outside.not_chosen", "name",
                  tool ? tool->name : name, "tools", matches, NULL);
    call->data = tool ? json_pack("{ss}", "chosen", tool->name) : NULL;
    return TOOL_DONE;
}

static gboolean can_hide(const Tool *tool)
{
    return tool->description && tool->effect == EFFECT_OUTSIDE;
}

static gboolean are_too_many(const GPtrArray *tools, const ModelTraits *traits)
{
    gsize tokens = 0;
    for (guint i = 0; i < tools->len; i++) {
        const Tool *tool = tools->pdata[i];
        tokens += text_tokens(tool->description) + text_tokens(tool->schema);
    }
    return tools->len > (traits->small ? MOST_SHOWN_IF_SMALL : MOST_SHOWN) ||
           (tools->len > 1 && tokens > traits->window / WINDOW_SHARE);
}

void chooser_set_up(Chooser *chooser, const Turn *turn)
{
    *chooser = (Chooser){.hidden = g_ptr_array_new(), .tools = g_ptr_array_new()};
    for (guint i = 0; i < turn->gate.tools->len; i++) {
        const Tool *tool = turn->gate.tools->pdata[i];
        g_ptr_array_add(chooser->tools, (gpointer)tool);
        if (can_hide(tool))
            g_ptr_array_add(chooser->hidden, (gpointer)tool);
    }
    if (!are_too_many(chooser->hidden, &turn->traits))
        return;
    Language language = turn->gate.desk->language;
    const json_t *brief = json_array_get(turn->opening, json_array_size(turn->opening) - 1);
    g_autofree char *directory = directory_of(
        chooser->hidden, json_text_or_empty(brief, "content"), language,
        MIN(turn->traits.window / WINDOW_SHARE / (turn->traits.small ? 2 : 1), MOST_DIRECTORY_TOKENS));
    chooser->tool = (Tool){"choose_tool", ARGUMENTS(TEXT_ARGUMENT("name"), "\"name\""), EFFECT_READS, choose,
                           .description = phrase(language, "outside.choose_tool", "tools", directory, NULL)};
    g_ptr_array_add(chooser->tools, &chooser->tool);
    if (turn->traits.small)
        chooser->suggested =
            directory_best(chooser->hidden, json_text_or_empty(brief, "content"), MOST_SUGGESTED);
}

void chooser_clear(Chooser *chooser)
{
    g_free((char *)chooser->tool.description);
    g_ptr_array_unref(chooser->hidden);
    g_clear_pointer(&chooser->suggested, g_ptr_array_unref);
    g_ptr_array_unref(chooser->tools);
}

/* Calling a tool by its name chooses it too, so that a model that guessed its arguments sees the real ones.
 */
static void add_chosen(GPtrArray *shown, const Chooser *chooser, const json_t *events)
{
    g_autoptr(GPtrArray) chosen =
        chooser->suggested ? g_ptr_array_copy(chooser->suggested, NULL, NULL) : g_ptr_array_new();
    json_each (event, events) {
        const char *name = json_text(json_object_get(event, "data"), "chosen") ?: json_text(event, "tool");
        const Tool *tool =
            name && json_text_is(event, "type", "result") ? tool_called(chooser->hidden, name) : NULL;
        if (tool && !g_ptr_array_find(chosen, tool, NULL))
            g_ptr_array_add(chosen, (gpointer)tool);
        if (chosen->len > MOST_CHOSEN)
            g_ptr_array_remove_index(chosen, 0);
    }
    g_ptr_array_extend(shown, chosen, NULL, NULL);
}

/* If it can finish at once, a small model makes up what a suggested tool would have told it. */
static gboolean must_begin_with_suggested(const Chooser *chooser, const json_t *events)
{
    json_each (event, events)
        if (json_text_is(event, "type", "result"))
            return FALSE;
    return chooser && chooser->suggested && chooser->suggested->len;
}

GPtrArray *chooser_shown(const GPtrArray *tools, const json_t *events)
{
    const Tool *last = tools->len ? tools->pdata[tools->len - 1] : NULL;
    const Chooser *chooser = last && last->run == choose ? (const Chooser *)last : NULL;
    GPtrArray *shown = g_ptr_array_new();
    gboolean is_too_early = must_begin_with_suggested(chooser, events);
    for (guint i = 0; i < tools->len; i++) {
        const Tool *tool = tools->pdata[i];
        gboolean comes_later = tool == &finish_tool || tool == &more_tool || tool == last;
        if (!chooser || !(can_hide(tool) || (is_too_early && comes_later)))
            g_ptr_array_add(shown, (gpointer)tool);
    }
    if (chooser)
        add_chosen(shown, chooser, events);
    following_narrow(shown, events);
    return shown;
}
