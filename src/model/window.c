#include "model/window.h"

#include "base/error.h"
#include "model/pool.h"
#include "model/refusal.h"

enum {
    TEMPLATE_TOKENS = 32, /* a default system prompt and the reply's opening */
    PICTURE_TOKENS = 1600,
    COUNT_SECONDS = 20,
    SHORTEST_REPLY = 16,
    SHORT_REPLY = 4096,
    THINKING_TOKENS = 4096,
    SMALLEST_WINDOW = 2048,
};

/* Their vocabularies hold Chinese words. Others spell most characters in two or three pieces. */
#define READS_CHINESE                                                                                        \
    "qwen|qwq|deepseek|glm|kimi|moonshot|minimax|gemma|llama-?[34]|smollm3|gpt-(4o|4\\.|[5-9]|oss)"
#define NO_MEMORY_WORDS "more system memory|out of memory|(failed|unable) to allocate"
#define STATED_WINDOW                                                                                        \
    "(?:maximum context length is |\"n_ctx\": ?|tokens > |token limit: |context length of only )(\\d{3,8})"

static gsize estimate_text(const json_t *value, gboolean reads_chinese)
{
    g_autofree char *text = json_to_text(value);
    gsize tokens = text ? text_tokens(text) : 0;
    for (const char *at = text; reads_chinese && at && *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        tokens -= g_unichar_iswide(c) && c <= 0xffff;
    }
    return tokens;
}

static gsize picture_tokens(const json_t *body)
{
    gsize tokens = 0;
    json_each (message, json_object_get(body, "messages"))
        tokens += PICTURE_TOKENS * json_array_size(json_object_get(message, "pictures"));
    return tokens;
}

/* Errs high, and asks nobody. */
static gsize estimate(const ServerFacts *facts, const json_t *body)
{
    gboolean reads_chinese = g_regex_match_simple(READS_CHINESE, facts->model, G_REGEX_CASELESS, 0);
    gsize tokens =
        TEMPLATE_TOKENS + picture_tokens(body) + estimate_text(json_object_get(body, "tools"), reads_chinese);
    json_each (message, json_object_get(body, "messages")) {
        g_autoptr(json_t) words = json_copy(message);
        json_object_del(words, "pictures");
        json_object_del(words, "reasoning_details");
        tokens += estimate_text(words, reads_chinese);
    }
    return tokens;
}

/* A token holds two words or numbers at most, or three Chinese characters, on average. */
gint64 window_fewest_tokens(const json_t *messages)
{
    gint64 words = 0, characters = 0;
    json_each (message, messages) {
        gboolean is_in_word = FALSE;
        for (const char *at = json_text_or_empty(message, "content"); *at; at = g_utf8_next_char(at)) {
            gunichar c = g_utf8_get_char(at);
            gboolean is_wide = g_unichar_iswide(c);
            gboolean is_letter = !is_wide && (g_unichar_isalnum(c) || g_unichar_ismark(c));
            characters += is_wide && g_unichar_isalpha(c);
            words += is_letter && !is_in_word;
            is_in_word = is_letter;
        }
    }
    return words / 2 + characters / 3;
}

/* llama-server renders the prompt in one call and counts it in another, without its pictures. */
static gsize count_rendered(const Attempt *attempt, const json_t *rendered, const json_t *body)
{
    g_autoptr(json_t) text = json_pack("{ss sb ss}", "content", json_text(rendered, "prompt"), "add_special",
                                       TRUE, "model", attempt->facts.model);
    g_autoptr(json_t) counted =
        server_call(attempt->server, attempt->route, "/tokenize", text, COUNT_SECONDS, NULL);
    gsize tokens = json_array_size(json_object_get(counted, "tokens"));
    return tokens ? tokens + picture_tokens(body) : 0;
}

static gsize count_exactly(const Attempt *attempt, const json_t *body)
{
    const Provider *provider = attempt->facts.provider;
    g_autoptr(json_t) request = provider->wire->write(body);
    const char *const unwanted[] = {"stream", "stream_options", "temperature", "top_p", "stop_sequences"};
    for (gsize i = 0; i < G_N_ELEMENTS(unwanted); i++)
        json_object_del(request, unwanted[i]);
    g_autoptr(json_t) answer =
        server_call(attempt->server, attempt->route, provider->counter, request, COUNT_SECONDS, NULL);
    if (json_text(answer, "prompt"))
        return count_rendered(attempt, answer, body);
    return (gsize)CLAMP(MAX(json_int(answer, "count"), json_int(answer, "input_tokens")), 0, G_MAXINT);
}

gsize window_count(Attempt *attempt, const json_t *body)
{
    const ServerFacts *facts = &attempt->facts;
    attempt->estimate = estimate(facts, body);
    gsize tokens = attempt->estimate;
    Answered last = pool_recall(attempt->server, attempt->chat->messages);
    if (last.tokens && last.estimate <= tokens)
        tokens = tokens - last.estimate + last.tokens;
    /* On llama-server it always matters, since requests share the window. */
    gboolean matters = facts->provider->family == FAMILY_LLAMA || tokens > facts->traits.window / 2;
    gsize exact = facts->provider->counter && matters ? count_exactly(attempt, body) : 0;
    return exact ? exact : tokens;
}

/* A change makes the server load the model again, and memory goes with the size. So it only ever doubles. */
static gsize grow_asked_window(const Attempt *attempt, gsize needed)
{
    gint *shared = &attempt->server->asked_window;
    gsize asked = (gsize)g_atomic_int_get(shared), before = asked;
    while (asked < needed)
        asked *= 2;
    asked = MIN(asked, attempt->facts.traits.window);
    g_atomic_int_compare_and_exchange(shared, (gint)before, (gint)asked);
    return asked;
}

gsize window_fit(const Attempt *attempt, json_t *body, GError **error)
{
    const ServerFacts *facts = &attempt->facts;
    gsize window = facts->traits.window, prompt = attempt->prompt_tokens;
    gsize limit = attempt->chat->max_tokens ? attempt->chat->max_tokens : SHORT_REPLY;
    if (prompt + MIN(limit, SHORTEST_REPLY) > window) {
        fail(error, CADRE_ERROR_OVERFLOW, _("A prompt of %zu tokens does not fit the model's window of %zu."),
             prompt, window);
        return 0;
    }
    limit += facts->quirks & QUIRK_THINKS || json_flag(attempt->sampling, "thinking") ? THINKING_TOKENS : 0;
    limit = MIN(limit, facts->quirks & QUIRK_SHORT_REPLIES ? SHORT_REPLY : window);
    limit = MIN(MIN(limit, window - prompt), facts->traits.max_tokens ? facts->traits.max_tokens : window);
    json_object_set_new(body,
                        facts->quirks & QUIRK_COMPLETION_TOKENS ? "max_completion_tokens" : "max_tokens",
                        json_integer((json_int_t)limit));
    if (facts->quirks & QUIRK_ASKED_WINDOW)
        json_object_set_new(body, "num_ctx",
                            json_integer((json_int_t)grow_asked_window(attempt, prompt + limit)));
    return limit;
}

static gsize stated_window(const char *refusal)
{
    g_auto(GStrv) parts = g_regex_split_simple(STATED_WINDOW, refusal, G_REGEX_CASELESS, 0);
    return parts[0] && parts[1] ? g_ascii_strtoull(parts[1], NULL, 10) : 0;
}

gboolean window_learn(Attempt *attempt, const json_t *body, const char *refusal)
{
    gsize asked = (gsize)json_int(body, "num_ctx"), *window = &attempt->facts.traits.window;
    gboolean overflows = refusal_is_overflow(refusal);
    if (overflows && asked && asked < *window)
        return grow_asked_window(attempt, asked + 1) > asked;
    gboolean is_too_much = asked >= 2 * (gsize)SMALLEST_WINDOW && refusal_mentions(refusal, NO_MEMORY_WORDS);
    gsize real = is_too_much ? asked / 2 : overflows ? stated_window(refusal) : 0;
    if (!real || real >= *window)
        return FALSE;
    *window = real;
    g_atomic_int_set(&attempt->server->learnt_window, (gint)real);
    return TRUE;
}
