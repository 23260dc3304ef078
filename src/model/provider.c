#include "model/provider.h"

#define HOST(pattern) "^https?://([^/]*\\.)?(" pattern ")(:\\d+)?(/|$)"
#define TEMPLATE_THINKS(flag) "chat_template_kwargs: {enable_thinking: " #flag "}"
#define THINKING(type) "{thinking: {type: '" type "'}}"

/* Where a vendor's models differ, `window` is the smallest among its current ones. */
const Provider providers[] = {
    {
        .name = "llama",
        .wire = &wire_openai,
        .probe = "/props",
        .sign = "default_generation_settings",
        .family = FAMILY_LLAMA,
        .counter = "/apply-template",
        .thinks_if_asked = TRUE,
        .extras = "{return_progress: true}",
        .thinking_on = "{" TEMPLATE_THINKS(true) "}",
        .thinking_off = "{" TEMPLATE_THINKS(false) "}",
    },
    {
        .name = "ollama",
        .wire = &wire_ollama,
        .probe = "/api/tags",
        .sign = "models",
        .family = FAMILY_OLLAMA,
        .quirks = QUIRK_HOLDS_CALLS | QUIRK_ASKED_WINDOW,
        .thinks_if_asked = TRUE,
        .thinking_on = "{think: true}",
        .thinking_off = "{think: false}",
    },
    {
        .name = "lmstudio",
        .wire = &wire_openai,
        .probe = "/api/v1/models",
        .sign = "models",
        .family = FAMILY_LM_STUDIO,
        .window = 4096,
        .thinking_on = "{" TEMPLATE_THINKS(true) "}",
        .thinking_off = "{" TEMPLATE_THINKS(false) ", reasoning_effort: 'none'}",
    },
    {
        .name = "vllm",
        .wire = &wire_openai,
        .probe = "models",
        .sign = "data/0/max_model_len",
        .counter = "/tokenize",
        .thinking_on = "{" TEMPLATE_THINKS(true) "}",
        .thinking_off = "{" TEMPLATE_THINKS(false) "}",
    },
    {
        .name = "anthropic",
        .wire = &wire_anthropic,
        .urls = HOST("anthropic\\.com") "|/anthropic(/v1)?/*$|/v1/messages/*$",
        .probe = "/v1/models",
        .sign = "data/0/max_input_tokens",
        .counter = "/v1/messages/count_tokens",
        /* Its structured outputs refuse the bounds that forms rely on. */
        .quirks = QUIRK_OWN_TEMPERATURE | QUIRK_NO_SCHEMA | QUIRK_CALLS_NEED_TOOLS,
        .window = 200000,
        .vision = TRUE,
        .thinking_on = THINKING("adaptive"),
        .older_thinking_on = "{thinking: {type: 'enabled', budget_tokens: 2048}}",
        .thinking_off = THINKING("disabled"),
    },
    {
        .name = "openai",
        .wire = &wire_openai,
        .urls = HOST("openai\\.com"),
        .probe = "models",
        .quirks = QUIRK_OWN_TEMPERATURE | QUIRK_COMPLETION_TOKENS | QUIRK_NO_REASONING,
        .window = 128000,
        .vision = TRUE,
        .thinking_on = "{reasoning_effort: 'medium'}",
        .thinking_off = "{reasoning_effort: 'none'}",
    },
    {
        .name = "deepseek",
        .wire = &wire_openai,
        .urls = HOST("deepseek\\.com"),
        .probe = "models",
        .quirks = QUIRK_NEEDS_REASONING,
        .window = 128000,
        .thinking_on = THINKING("enabled"),
        .thinking_off = THINKING("disabled"),
    },
    {
        .name = "minimax",
        .wire = &wire_openai,
        .urls = HOST("minimaxi?\\.(io|com|chat|cn)"),
        .probe = "models",
        .quirks = QUIRK_OWN_TEMPERATURE | QUIRK_COMPLETION_TOKENS,
        .window = 128000,
    },
    {
        .name = "kimi",
        .wire = &wire_openai,
        .urls = HOST("(moonshot|kimi)\\.(ai|cn|com)"),
        .probe = "models",
        .quirks = QUIRK_OWN_TEMPERATURE | QUIRK_NEEDS_REASONING,
        .window = 128000,
        .thinking_on = THINKING("enabled"),
        .thinking_off = THINKING("disabled"),
    },
    {
        .name = "compatible",
        .wire = &wire_openai,
        .probe = "models",
        .thinking_on = "{" TEMPLATE_THINKS(true) "}",
        .thinking_off = "{" TEMPLATE_THINKS(false) ", reasoning_effort: 'none'}",
    },
    {0},
};

const Provider *provider_find(const char *name, const char *url)
{
    for (const Provider *provider = providers; provider->name; provider++)
        if (name ? g_str_equal(name, provider->name)
                 : provider->urls && g_regex_match_simple(provider->urls, url, G_REGEX_CASELESS, 0))
            return provider;
    return NULL;
}
