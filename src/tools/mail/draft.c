/* mail_draft: a message that a person reads and then sends, by approving it. No setting lowers its level. */
#include "tools/mail/account.h"
#include "tools/mail/compose.h"
#include "tools/outside.h"

typedef struct {
    const char *next;
    gsize left;
} Upload;

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return json_text(outside_settings(desk, "mail"), "smtp") != NULL;
}

static gboolean rehearse(ToolCall *call, GError **error)
{
    call->level = LEVEL_APPROVAL;
    g_auto(Letter) letter;
    if (!letter_compose(&letter, call, error))
        return FALSE;
    g_string_append(call->text, letter.preview->str);
    return TRUE;
}

static size_t give_bytes(char *buffer, G_GNUC_UNUSED size_t one, size_t room, void *data)
{
    Upload *upload = data;
    gsize size = MIN(room, upload->left);
    memcpy(buffer, upload->next, size);
    *upload = (Upload){upload->next + size, upload->left - size};
    return size;
}

static gboolean send_letter(ToolCall *call, const Letter *letter, GError **error)
{
    g_auto(Account) account;
    if (!account_set_up(&account, call, "smtp", error))
        return FALSE;
    g_autoptr(GBytes) bytes = letter_bytes(letter);
    Upload upload = {g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    struct curl_slist *recipients = NULL;
    json_each (address, letter->recipients)
        recipients = curl_slist_append(recipients, json_string_value(address));
    curl_easy_setopt(account.curl, CURLOPT_MAIL_FROM,
                     json_text(outside_settings(call->desk, "mail"), "address"));
    curl_easy_setopt(account.curl, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(account.curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(account.curl, CURLOPT_READFUNCTION, give_bytes);
    curl_easy_setopt(account.curl, CURLOPT_READDATA, &upload);
    gboolean is_sent = account_perform(&account, error);
    curl_slist_free_all(recipients);
    long last_reply = 0;
    curl_easy_getinfo(account.curl, CURLINFO_RESPONSE_CODE, &last_reply);
    /* The server has all of it, and has neither taken nor refused it. */
    call->is_unsure = !is_sent && !upload.left && last_reply < 400;
    if (!is_sent && last_reply >= 400)
        g_prefix_error(error, _("Nothing was sent (SMTP %ld). "), last_reply);
    return is_sent;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_auto(Letter) letter;
    if (!letter_compose(&letter, call, error) || !send_letter(call, &letter, error))
        return TOOL_FAILED;
    g_autofree char *recipients = json_join(letter.recipients, ", ");
    phrase_append(call->text, call->desk->language, "outside.sent", "recipients", recipients, NULL);
    call->data = json_pack("{ss}", "message_id", g_mime_message_get_message_id(letter.message));
    return TOOL_DONE;
}

#define TEXTS_ARGUMENT(name, more) "\"" name "\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}" more "}"

const Tool mail_draft_tool = {
    .name = "mail_draft",
    .schema = ARGUMENTS(
        TEXTS_ARGUMENT("to", ",\"minItems\":1") "," TEXT_ARGUMENT("subject") "," TEXT_ARGUMENT(
            "body") "," TEXTS_ARGUMENT("cc", "") "," TEXTS_ARGUMENT("attachments",
                                                                    "") "," TEXT_ARGUMENT("in_reply_to"),
        "\"to\",\"subject\",\"body\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .timeout = 300,
    .is_available = is_available,
    .is_remote = TRUE,
    .rehearse = rehearse,
};
