#include "board/remote/kit.h"

#include "base/error.h"
#include "tools/levels.h"
#include "tools/registry.h"

json_t *tool_describe(const Tool *tool, const Desk *desk)
{
    g_autoptr(json_t) schema = tool_schema(tool, desk);
    g_autofree char *text = json_to_text(schema);
    return json_pack("{ss ss ss* si ss sb sb}", "name", tool->name, "schema", text, "description",
                     tool->description, "effect", tool->effect, "level", level_name(tool->level),
                     "is_idempotent", tool->is_idempotent, "is_remote", tool->is_remote);
}

static ToolStatus refuse(ToolCall *call, GError **error)
{
    fail(error, CADRE_ERROR_FAILED, "%s is on another machine.", call->tool->name);
    return TOOL_FAILED;
}

Stub *stub_new(json_t *described)
{
    Stub stub = {{.name = json_text_or_empty(described, "name"),
                  .schema = json_text_or_empty(described, "schema"),
                  .effect = (Effect)json_int(described, "effect"),
                  .run = refuse,
                  .description = json_text(described, "description"),
                  .level = level_from_name(json_text(described, "level")),
                  .is_idempotent = json_flag(described, "is_idempotent"),
                  .is_remote = json_flag(described, "is_remote")},
                 json_incref(described)};
    return g_memdup2(&stub, sizeof stub);
}

void stub_free(Stub *stub)
{
    json_decref(stub->described);
    g_free(stub);
}

const char *stub_server(const Tool *tool)
{
    return tool->run == refuse ? json_text(((const Stub *)tool)->described, "server") : NULL;
}

const Tool *tool_among(const GPtrArray *tools, const char *name)
{
    for (guint i = 0; tools && i < tools->len; i++)
        if (g_strcmp0(((const Tool *)tools->pdata[i])->name, name) == 0)
            return tools->pdata[i];
    return NULL;
}

json_t *traits_describe(const ModelTraits *traits)
{
    return json_pack("{sI sb ss? sb sb sI}", "window", (json_int_t)traits->window, "small", traits->small,
                     "identity", traits->identity, "vision", traits->vision, "continues", traits->continues,
                     "max_tokens", (json_int_t)traits->max_tokens);
}

ModelTraits traits_from(const json_t *described)
{
    return (ModelTraits){(gsize)json_int(described, "window"),
                         json_flag(described, "small"),
                         g_intern_string(json_text_or_empty(described, "identity")),
                         json_flag(described, "vision"),
                         json_flag(described, "continues"),
                         (gsize)json_int(described, "max_tokens")};
}
