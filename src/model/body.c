#include "model/body.h"

#include "base/phrases.h"
#include "base/schema.h"
#include "base/secrets.h"
#include "model/grammar.h"
#include "model/history.h"
#include "model/markers.h"

static void extend_system_prompt(json_t *messages, const char *text)
{
    json_t *first = json_array_get(messages, 0);
    if (json_text_is(first, "role", "system"))
        json_object_set_new(first, "content", json_sprintf("%s\n\n%s", json_text(first, "content"), text));
    else
        json_array_insert_new(messages, 0, json_pack("{ss ss}", "role", "system", "content", text));
}

static json_t *parameters_of(const json_t *tool)
{
    const json_t *parameters = json_object_get(tool, "parameters");
    return parameters ? schema_simplify(parameters) : json_pack("{ss s{}}", "type", "object", "properties");
}

static json_t *native_tools(const json_t *tools)
{
    json_t *list = json_array();
    json_each (tool, tools)
        json_array_append_new(list, json_pack("{ss s{ss ss so}}", "type", "function", "function", "name",
                                              json_text(tool, "name"), "description",
                                              json_text_or_empty(tool, "description"), "parameters",
                                              parameters_of(tool)));
    return list;
}

static void append_signature(GString *out, const json_t *tool)
{
    const json_t *parameters = json_object_get(tool, "parameters");
    const char *separator = "";
    const char *name;
    json_t *property;
    g_string_append_printf(out, "- %s(", json_text(tool, "name"));
    json_object_foreach (json_object_get(parameters, "properties"), name, property) {
        gboolean is_required = json_has_text(json_object_get(parameters, "required"), name);
        g_autofree char *choices = json_to_text(json_object_get(property, "enum"));
        g_string_append_printf(out, "%s%s%s%s%s", separator, name, is_required ? "" : "?",
                               choices ? ": " : "", choices ? choices : "");
        separator = ", ";
    }
    g_string_append_printf(out, "): %s\n", json_text_or_empty(tool, "description"));
}

static void describe_tools(json_t *messages, const json_t *tools, Language language)
{
    g_autoptr(GString) signatures = g_string_new(NULL);
    json_each (tool, tools)
        append_signature(signatures, tool);
    g_autofree char *text = phrase(language, "model.tools", "tools", g_strchomp(signatures->str), NULL);
    extend_system_prompt(messages, text);
}

static json_t *schema_of_one_call(const json_t *tools)
{
    json_t *choices = json_array();
    json_each (tool, tools)
        json_array_append_new(choices,
                              json_pack("{ss s{s{ss} so} s[ss] sb}", "type", "object", "properties", "name",
                                        "const", json_text(tool, "name"), "arguments", parameters_of(tool),
                                        "required", "name", "arguments", "additionalProperties", FALSE));
    return json_pack("{so}", "anyOf", choices);
}

/* Returns FALSE if the server can enforce no schema. */
static gboolean constrain(json_t *body, const json_t *schema, guint quirks)
{
    g_autoptr(json_t) masked = secrets_mask(schema);
    g_autofree char *grammar = quirks & QUIRK_NO_GRAMMAR ? NULL : grammar_from_schema(masked);
    if (grammar)
        json_set_text(body, "grammar", grammar);
    else if (quirks & QUIRK_NO_SCHEMA)
        return FALSE;
    else
        json_object_set_new(body, "response_format",
                            json_pack("{ss s{ss sO}}", "type", "json_schema", "json_schema", "name", "reply",
                                      "schema", masked));
    return TRUE;
}

static void ask_for_shape(json_t *body, const Chat *chat, guint quirks, Language language)
{
    json_t *messages = json_object_get(body, "messages");
    if (chat->schema) {
        g_autoptr(json_t) schema = schema_simplify(chat->schema);
        if (constrain(body, schema, quirks))
            return;
        g_autofree char *shape = json_to_text(schema);
        g_autofree char *text = phrase(language, "model.schema", "schema", shape, NULL);
        extend_system_prompt(messages, text);
    } else if (json_array_size(chat->tools) && quirks & QUIRK_NO_TOOLS) {
        g_autoptr(json_t) schema = schema_of_one_call(chat->tools);
        describe_tools(messages, chat->tools, language);
        constrain(body, schema, quirks);
    } else if (json_array_size(chat->tools)) {
        json_object_set_new(body, "tools", native_tools(chat->tools));
    }
}

static void set_options(json_t *body, const Attempt *attempt)
{
    const ServerFacts *facts = &attempt->facts;
    guint quirks = facts->quirks;
    gboolean thinks = json_flag(attempt->sampling, "thinking") && !(quirks & QUIRK_THINKS);
    gboolean switches = !(quirks & QUIRK_NO_THINKING_SWITCH) && !server_is_cloud(attempt->server) &&
                        (quirks & QUIRK_THINKS || json_object_get(attempt->sampling, "thinking"));
    if (!(quirks & QUIRK_NO_TEMPERATURE)) {
        json_object_set_new(body, "temperature", json_real(attempt->chat->temperature));
        json_object_set(body, "temperature", json_object_get(attempt->sampling, "temperature"));
        json_object_set(body, "top_p", json_object_get(attempt->sampling, "top_p"));
    }
    json_object_set(body, "stop", (json_t *)attempt->chat->stop_strings);
    if (!(quirks & QUIRK_NO_USAGE))
        json_object_set_new(body, "stream_options", json_pack("{sb}", "include_usage", TRUE));
    if (switches || (facts->is_llama && !(quirks & QUIRK_NO_THINKING_SWITCH)))
        json_object_set_new(body, "chat_template_kwargs", json_pack("{sb}", "enable_thinking", thinks));
    if (facts->is_llama)
        json_object_set_new(body, "return_progress", json_true());
    else if (switches && !thinks)
        json_set_text(body, "reasoning_effort", "none");
}

json_t *body_build(const Attempt *attempt)
{
    const Chat *chat = attempt->chat;
    const ServerFacts *facts = &attempt->facts;
    /* By the first message alone, so that the wording stays the same as the conversation grows. */
    Language language = text_language(json_text_or_empty(json_array_get(chat->messages, 0), "content"));
    g_autoptr(json_t) messages = secrets_mask(chat->messages);
    g_autoptr(json_t) draft =
        json_pack("{ss* so sb}", "model", *facts->model ? facts->model : NULL, "messages",
                  history_render(messages, (facts->quirks & QUIRK_NO_TOOLS) != 0, language), "stream", TRUE);
    ask_for_shape(draft, chat, facts->quirks, language);
    set_options(draft, attempt);
    json_t *body = secrets_mask(draft);
    markers_break(json_object_get(body, "messages"), facts->markers);
    markers_break(json_object_get(body, "tools"), facts->markers);
    return body;
}

void body_limit(json_t *body, const ServerFacts *facts, gsize max_tokens)
{
    const char *name = facts->quirks & QUIRK_COMPLETION_TOKENS ? "max_completion_tokens" : "max_tokens";
    json_object_set_new(body, name, json_integer((json_int_t)max_tokens));
}

guint body_blame(const json_t *body, const char *refusal)
{
    static const struct {
        const char *field;
        const char *mention; /* a pattern; a constraint is suspected whatever the server says */
        Quirk quirk;
    } suspects[] = {
        {"max_tokens", "max_completion_tokens", QUIRK_COMPLETION_TOKENS},
        {"temperature", "temperature", QUIRK_NO_TEMPERATURE},
        {"stream_options", "stream_options", QUIRK_NO_USAGE},
        {"chat_template_kwargs", "chat_template_kwargs|reasoning_effort", QUIRK_NO_THINKING_SWITCH},
        {"tools", "support tools|tools.*(not supported|requires)|tool.choice.*requires", QUIRK_NO_TOOLS},
        {"grammar", "", QUIRK_NO_GRAMMAR},
        {"response_format", "", QUIRK_NO_SCHEMA},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(suspects); i++)
        if (json_object_get(body, suspects[i].field) &&
            g_regex_match_simple(suspects[i].mention, refusal, G_REGEX_CASELESS, 0))
            return suspects[i].quirk;
    return 0;
}
