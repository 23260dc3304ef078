/* search: the passages of knowledge/ that best match a question, each with its file and line. */
#include "memory/search.h"
#include "tools/builtin.h"
#include "tools/memory/tools.h"

enum {
    MOST_HITS = 5,
    LEAST_HIT_TOKENS = 200,
    NOTE_TOKENS = 60,
};

static ToolStatus run(ToolCall *call, GError **error)
{
    const char *query = json_text(call->arguments, "query");
    gsize room = page_room(call->desk);
    g_autoptr(json_t) found =
        call->port->search(call->port, query, CLAMP(room / LEAST_HIT_TOKENS, 1, MOST_HITS), error);
    if (!found)
        return TOOL_FAILED;
    call->data = json_pack("{sO}", "hits", json_object_get(found, "hits"));
    call->empty = !json_array_size(json_object_get(found, "hits"));
    g_autofree char *hits = hits_text(json_object_get(found, "hits"), query, room);
    g_string_append(call->text, call->empty ? phrase_lookup(call->desk->language, "memory.no_hits") : hits);
    g_autofree char *notes = json_join(json_object_get(found, "notes"), " ");
    g_autofree char *clipped = text_clip(notes, NOTE_TOKENS);
    if (*notes)
        g_string_append_printf(call->text, "\n[%s]", clipped);
    return TOOL_DONE;
}

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return search_has_folders(desk->mounts);
}

const Tool search_tool = {
    .name = "search",
    .schema = ARGUMENTS(TEXT_ARGUMENT("query"), "\"query\""),
    .effect = EFFECT_READS,
    .run = run,
    .is_available = is_available,
};
