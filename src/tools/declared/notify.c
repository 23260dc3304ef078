#include "tools/declared/notify.h"

#include "base/http.h"
#include "base/phrases.h"
#include "tools/builtin.h"
#include "tools/declared/transport.h"

enum {
    TIMEOUT_SECONDS = 10,
    MOST_BYTES = 2000, /* WeCom takes 2,048 */
};

/* All members are borrowed, and `secret` may be NULL. */
typedef struct {
    const ToolCall *call;
    const char *text, *secret;
    GString *url;
} Message;

char *webhook_signature(const char *secret, const void *bytes, gsize size)
{
    g_autofree char *digits =
        g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)secret, strlen(secret), bytes, size);
    return g_strconcat("sha256=", digits, NULL);
}

static char *base64_hmac(const char *key, const char *text)
{
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key));
    guint8 digest[32];
    gsize size = sizeof digest;
    g_hmac_update(hmac, (const guchar *)text, -1);
    g_hmac_get_digest(hmac, digest, &size);
    return g_base64_encode(digest, size);
}

static json_t *for_any(const Message *message)
{
    return json_pack("{ss ss ss}", "id", message->call->key, "task", message->call->desk->task, "text",
                     message->text);
}

static json_t *for_wecom(const Message *message)
{
    return json_pack("{ss s{ss}}", "msgtype", "text", "text", "content", message->text);
}

static json_t *for_dingtalk(const Message *message)
{
    const char *time = NUMBER_TEXT(g_get_real_time() / 1000);
    if (message->secret) {
        g_autofree char *stamp = g_strjoin("\n", time, message->secret, NULL);
        g_autofree char *sign = base64_hmac(message->secret, stamp);
        g_string_append_printf(message->url,
                               "%ctimestamp=%s&sign=", strchr(message->url->str, '?') ? '&' : '?', time);
        g_string_append_uri_escaped(message->url, sign, NULL, FALSE);
    }
    return for_wecom(message);
}

/* Feishu signs an empty text, with the stamp as the key. "<at" in a text would mention people. */
static json_t *for_feishu(const Message *message)
{
    const char *time = NUMBER_TEXT(g_get_real_time() / G_USEC_PER_SEC);
    g_autofree char *stamp = g_strjoin("\n", time, message->secret, NULL);
    g_autofree char *sign = message->secret ? base64_hmac(stamp, "") : NULL;
    g_autoptr(GString) text = g_string_new(message->text);
    g_string_replace(text, "<at", "< at", 0);
    return json_pack("{ss* ss* ss s{ss}}", "timestamp", sign ? time : NULL, "sign", sign, "msg_type", "text",
                     "content", "text", text->str);
}

static json_t *for_slack(const Message *message)
{
    g_autoptr(GString) text = g_string_new(message->text);
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "<", "&lt;", 0);
    g_string_replace(text, ">", "&gt;", 0);
    return json_pack("{ss sb}", "text", text->str, "mrkdwn", FALSE);
}

typedef struct {
    const char *name;
    json_t *(*body)(const Message *message);
    const char *code; /* the member that is not 0 in a refusal, which these send with status 200 */
} Format;

static const Format formats[] = {{"json", for_any, NULL},
                                 {"wecom", for_wecom, "errcode"},
                                 {"dingtalk", for_dingtalk, "errcode"},
                                 {"feishu", for_feishu, "code"},
                                 {"slack", for_slack, NULL}};

static const Format *format_of(const json_t *target)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (json_text_is(target, "format", formats[i].name))
            return &formats[i];
    return &formats[0];
}

static gboolean post(const Message *message, const Format *format, GError **error)
{
    g_autoptr(json_t) value = format->body(message);
    g_autofree char *body = json_to_text(value);
    g_autofree char *signature =
        message->secret && format == formats ? webhook_signature(message->secret, body, strlen(body)) : NULL;
    g_autofree char *header = signature ? g_strconcat(SIGNATURE_HEADER ": ", signature, NULL) : NULL;
    HttpRequest request = {.url = message->url->str,
                           .headers = (const char *[]){header, NULL},
                           .json = body,
                           .direct = http_is_local(message->url->str),
                           .total_seconds = seconds_left(message->call),
                           .cancel = message->call->desk->cancel};
    g_auto(HttpResponse) response = {0};
    if (!http_send(&request, &response, error))
        return FALSE;
    g_autoptr(json_t) reply = reply_from_text(response.body);
    g_autofree char *status = g_strdup_printf("HTTP %ld:", response.status);
    return (http_status_is_success(response.status) && json_int(reply, format->code) == 0) ||
           fail_with_reply(error, status, response.body);
}

static char *shortened(const char *text)
{
    if (strlen(text) <= MOST_BYTES)
        return g_strdup(text);
    return g_strdup_printf("%.*s…", (int)(g_utf8_find_prev_char(text, text + MOST_BYTES) - text), text);
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const json_t *target = call->tool->data;
    const Config *config = call->desk->config;
    g_autofree char *address =
        text_with_parameters(config, json_text(target, "url"), NULL, FALSE, NULL, error);
    const char *variable = json_text(target, "secret_env");
    g_autofree char *secret = address && variable ? required_key(config, variable, error) : NULL;
    if (!address || (variable && !secret))
        return TOOL_FAILED;
    g_autoptr(GString) url = g_string_new(address);
    g_autofree char *text = shortened(json_text(call->arguments, "text"));
    return post(&(Message){call, text, secret, url}, format_of(target), error) ? TOOL_DONE : TOOL_FAILED;
}

Tool notify_tool(const json_t *target)
{
    return (Tool){.name = "notify",
                  .schema = ARGUMENTS(TEXT_ARGUMENT("text"), "\"text\""),
                  .effect = EFFECT_OUTSIDE,
                  .run = run,
                  .data = (gpointer)target,
                  .description = "",
                  .timeout = TIMEOUT_SECONDS,
                  .level = LEVEL_WRITE,
                  .is_idempotent = TRUE,
                  .is_remote = !http_is_local(json_text(target, "url"))};
}
