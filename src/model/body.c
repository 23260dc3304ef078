#include "model/body.h"

#include "base/json5.h"
#include "base/phrases.h"
#include "base/schema.h"
#include "base/secrets.h"
#include "model/grammar.h"
#include "model/history.h"
#include "model/markers.h"
#include "model/refusal.h"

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

/* The gate still holds a call to the whole schema. */
static json_t *outline_of(const json_t *tool)
{
    json_t *properties = json_object();
    const char *name;
    json_t *property;
    json_object_foreach (json_at(tool, "parameters/properties"), name, property)
        json_object_set_new(properties, name,
                            json_pack("{ss* ss*}", "type", json_text(property, "type"), "description",
                                      json_text(property, "description")));
    return json_pack("{ss so sO*}", "type", "object", "properties", properties, "required",
                     json_at(tool, "parameters/required"));
}

static json_t *native_tools(const json_t *tools, guint quirks)
{
    json_t *list = json_array();
    json_each (tool, tools)
        json_array_append_new(list,
                              json_pack("{ss s{ss ss so}}", "type", "function", "function", "name",
                                        json_text(tool, "name"), "description",
                                        json_text_or_empty(tool, "description"), "parameters",
                                        quirks & QUIRK_PLAIN_TOOLS ? outline_of(tool) : parameters_of(tool)));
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
        json_object_set_new(body, "tools", native_tools(chat->tools, quirks));
    }
}

/* The members, in JSON5, that switch thinking on or off; NULL leaves it to the server. */
static const char *thinking_switch(const Attempt *attempt)
{
    const Provider *provider = attempt->facts.provider;
    guint quirks = attempt->facts.quirks;
    const json_t *wish = json_object_get(attempt->sampling, "thinking");
    if (quirks & QUIRK_NO_THINKING_SWITCH)
        return NULL;
    if (json_is_false(wish) || (quirks & QUIRK_THINKS && (wish || !server_is_cloud(attempt->server))))
        return provider->thinking_off;
    if (wish)
        return quirks & QUIRK_OLDER_THINKING ? provider->older_thinking_on : provider->thinking_on;
    return provider->thinks_if_asked ? provider->thinking_off : NULL;
}

static void add_members(json_t *body, const char *members)
{
    if (members)
        json_object_update_new(body, json5_parse(members, NULL, NULL));
}

static void set_options(json_t *body, const Attempt *attempt)
{
    guint quirks = attempt->facts.quirks;
    if (!(quirks & (QUIRK_NO_SAMPLING | QUIRK_OWN_TEMPERATURE)))
        json_object_set_new(body, "temperature", json_real(attempt->chat->temperature));
    if (!(quirks & QUIRK_NO_SAMPLING))
        wire_copy(body, attempt->sampling,
                  (const char *[]){"temperature", "temperature", "top_p", "top_p", NULL});
    json_object_set(body, "stop", (json_t *)attempt->chat->stop_strings);
    add_members(body, quirks & QUIRK_NO_USAGE ? NULL : "{stream_options: {include_usage: true}}");
    add_members(body, attempt->facts.provider->extras);
    add_members(body, thinking_switch(attempt));
}

static guint quirks_for(const Attempt *attempt)
{
    guint quirks = attempt->facts.quirks;
    if (quirks & QUIRK_CALLS_NEED_TOOLS && !json_array_size(attempt->chat->tools))
        quirks |= QUIRK_NO_TOOLS;
    /* A grammar binds from the first token, and would leave no place for a thought. */
    if (json_flag(attempt->sampling, "thinking"))
        quirks |= QUIRK_NO_GRAMMAR;
    return quirks | (attempt->facts.traits.vision ? 0 : QUIRK_NO_PICTURES);
}

json_t *body_build(const Attempt *attempt)
{
    const Chat *chat = attempt->chat;
    const ServerFacts *facts = &attempt->facts;
    /* By the first message alone, so that the wording stays the same as the conversation grows. */
    Language language = text_language(json_text_or_empty(json_array_get(chat->messages, 0), "content"));
    Reader reader = {attempt->server->settings->name, quirks_for(attempt), language, facts->markers};
    g_autoptr(json_t) messages = secrets_mask(chat->messages);
    gsize last = json_array_size(messages) - 1;
    if (!facts->traits.continues && json_text_is(json_array_get(messages, last), "role", "assistant"))
        json_array_remove(messages, last);
    g_autoptr(json_t) draft = json_pack("{ss* so sb}", "model", *facts->model ? facts->model : NULL,
                                        "messages", history_render(messages, &reader), "stream", TRUE);
    ask_for_shape(draft, chat, reader.quirks, language);
    set_options(draft, attempt);
    json_t *body = secrets_mask(draft);
    markers_break(json_object_get(body, "tools"), facts->markers);
    history_seal(json_object_get(body, "messages"), &reader);
    return body;
}

#define THINKING_WORDS "chat_template_kwargs|reasoning.effort|thinking(?! mode)"

/* The first that fits is blamed. A constraint is suspected whatever the server says. */
static const struct {
    const char *field; /* that was sent, in the body or in a message */
    const char *mention;
    Quirk quirk;
} suspects[] = {
    {"max_tokens", "max_completion_tokens", QUIRK_COMPLETION_TOKENS},
    {"model", "max_(completion_)?tokens", QUIRK_SHORT_REPLIES},
    {"temperature", "temperature|top_p", QUIRK_NO_SAMPLING},
    {"top_p", "top_p", QUIRK_NO_SAMPLING},
    {"stream_options", "stream_options", QUIRK_NO_USAGE},
    {"tool_calls", "missing.*reasoning_content|reasoning_content.*(missing|must|required)",
     QUIRK_NEEDS_REASONING},
    {"reasoning_content", "reasoning_content", QUIRK_NO_REASONING},
    {"reasoning", "reasoning\\b", QUIRK_NO_REASONING},
    {"reasoning_details", "reasoning_details|signature", QUIRK_NO_REASONING},
    {"thinking", "adaptive", QUIRK_OLDER_THINKING},
    {"thinking", THINKING_WORDS, QUIRK_NO_THINKING_SWITCH},
    {"think", THINKING_WORDS, QUIRK_NO_THINKING_SWITCH},
    {"chat_template_kwargs", THINKING_WORDS, QUIRK_NO_THINKING_SWITCH},
    {"reasoning_effort", THINKING_WORDS, QUIRK_NO_THINKING_SWITCH},
    {"pictures", "image|too.large", QUIRK_NO_PICTURES},
    {"tools", "support tools|tools.*(not supported|requires)|tool.choice.*requires", QUIRK_NO_TOOLS},
    {"tools", "grammar|schema|initialize samplers", QUIRK_PLAIN_TOOLS},
    {"grammar", "", QUIRK_NO_GRAMMAR},
    {"response_format", "", QUIRK_NO_SCHEMA},
};

static gboolean was_sent(const json_t *body, const char *field)
{
    json_each (message, json_object_get(body, "messages"))
        if (json_object_get(message, field))
            return TRUE;
    return json_object_get(body, field) != NULL;
}

guint body_blame(const Attempt *attempt, const json_t *body, const char *refusal)
{
    for (gsize i = 0; i < G_N_ELEMENTS(suspects); i++)
        if (!(attempt->facts.quirks & suspects[i].quirk) && was_sent(body, suspects[i].field) &&
            refusal_mentions(refusal, suspects[i].mention))
            return suspects[i].quirk;
    return 0;
}
