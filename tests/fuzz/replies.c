/* What models, servers and other machines send. */
#include "fuzz.h"

#include "base/json_foreign.h"
#include "board/remote/packet.h"
#include "config/policy.h"
#include "model/drift.h"
#include "model/stream.h"
#include "tools/allow_list.h"

static json_t *offered_tools(void)
{
    return json5_parse("[{name: 'read', parameters: {properties: {path: {type: 'string'}, line: {}}}}]", NULL,
                       NULL);
}

static gboolean collect(const char *event, gpointer events, G_GNUC_UNUSED GError **error)
{
    g_string_append_printf(events, "<%s>", event);
    return TRUE;
}

static char *events_in_pieces(const Input *input, gsize piece)
{
    GString *events = g_string_new(NULL);
    g_autoptr(Sse) sse = sse_new(input->size + 1, collect, events);
    for (gsize at = 0; at < input->size; at += piece)
        g_assert_true(sse_feed(sse, input->text + at, MIN(piece, input->size - at), NULL));
    g_assert_true(sse_finish(sse, NULL));
    return g_string_free(events, FALSE);
}

/* The events are the same however the bytes are cut up. */
void fuzz_events(const Input *input)
{
    g_autofree char *whole = events_in_pieces(input, input->size);
    g_autofree char *cut = events_in_pieces(input, input->size % 7 + 1);
    g_assert_cmpstr(whole, ==, cut);
}

static void show(const char *text, gsize from, G_GNUC_UNUSED gpointer unused)
{
    g_assert_cmpuint(from, <=, strlen(text));
    assert_utf8(text + from);
}

static void read_stream(const Input *input, const Wire *wire, const Chat *chat)
{
    enum {
        PIECE = 40
    };
    g_autoptr(Stream) stream = stream_new(wire);
    g_autoptr(GError) error = NULL;
    for (gsize at = 0; at < input->size; at += PIECE) {
        if (!stream_feed(stream, input->text + at, MIN(PIECE, input->size - at), &error))
            break;
        stream_tell(stream, chat);
    }
    g_autoptr(json_t) reply = !error && stream_finish(stream, &error) ? stream_reply(stream, chat) : NULL;
    assert_outcome(reply != NULL, error);
    assert_sound(reply);
}

void fuzz_stream(const Input *input)
{
    g_autoptr(json_t) tools = offered_tools();
    const Wire *const wires[] = {&wire_openai, &wire_ollama, &wire_anthropic};
    for (gsize i = 0; i < G_N_ELEMENTS(wires); i++)
        read_stream(input, wires[i], &(Chat){.tools = tools, .show = show});
}

/* Only a tool that was offered is called, and the words before the call are kept as they were. */
void fuzz_drift(const Input *input)
{
    g_autoptr(json_t) tools = offered_tools();
    g_autoptr(GString) content = g_string_new(input->text), reasoning = g_string_new(NULL);
    g_autoptr(json_t) call = drift_take_call(content, tools);
    g_assert_true(!call || json_text_is(call, "name", "read"));
    g_assert_true(g_str_has_prefix(input->text, content->str));
    assert_utf8(content->str);
    g_free(drift_take_thinking(g_string_assign(content, input->text), reasoning));
    drift_keep_json(content);
    assert_utf8(content->str);
    assert_utf8(reasoning->str);
    g_assert_cmpuint(drift_plain_length(input->text), <=, input->size);
}

void fuzz_foreign(const Input *input)
{
    g_autoptr(json_t) message = json_parse_foreign(input->text);
    g_autoptr(json_t) strict = json_loads(input->text, 0, NULL);
    assert_sound(message);
    g_assert_true(!strict || !message || json_equal(strict, message));
}

void fuzz_packet(const Input *input)
{
    g_autoptr(GBytes) bytes = g_bytes_new(input->text, input->size);
    g_auto(Packet) packet = {0}, again = {0};
    if (!packet_decode(bytes, &packet))
        return;
    g_autoptr(GBytes) encoded = packet_encode(&packet);
    g_assert_true(packet_decode(encoded, &again) && g_bytes_equal(packet.body, again.body));
}

/* Whatever runs without a question is nothing but quoted words of the listed programs. */
void fuzz_command(const Input *input)
{
#define NO_OUTPUT "(?:(?:2>&1|[12]?>[ \\t]*/dev/null) )*"
#define STAGE NO_OUTPUT "env -- '(?:df|tail)' " NO_OUTPUT "(?:'(?:[^']|'\\\\'')*' " NO_OUTPUT ")*"
    g_autoptr(json_t) policy = json_pack("[{s[ss]}]", "commands", "df", "tail -n 5 /var/log/*.log");
    g_autofree char *script = allow_list_script(&(Role){.policy = policy}, input->text);
    if (script && !g_regex_match_simple("\\A" STAGE "(?:(?:&&|\\|\\|?|[;\\n]) " STAGE ")*\\z", script, 0, 0))
        g_error("This would run: %s", script);
}
