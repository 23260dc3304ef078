#include "tools/mail/imap.h"

#include "base/error.h"
#include "tools/mail/account.h"
#include "tools/mcp/wire.h"

#include <unicode/ucnv.h>

#define TAG "cadre "
#define MAILBOX_NAMES "IMAP-mailbox-name"

enum {
    LARGEST_REPLY_MIB = 64
};

struct Imap {
    Account account;
    const ToolCall *call;
    curl_socket_t socket;
    GString *input; /* of the command under way */
    gsize taken;
};

static gboolean fail_lost(const Imap *imap, GError **error)
{
    return fail(error, CADRE_ERROR_FAILED, _("%s closed the connection."), imap->account.url);
}

static gboolean wait_for(const Imap *imap, gushort events, GError **error)
{
    return rpc_wait(imap->socket, events, imap->call->deadline, imap->call->desk->cancel, error);
}

static gboolean send_text(Imap *imap, const char *text, GError **error)
{
    for (size_t left = strlen(text), sent = 0; left; text += sent, left -= sent) {
        CURLcode result = curl_easy_send(imap->account.curl, text, left, &sent);
        if (result == CURLE_AGAIN ? !wait_for(imap, G_IO_OUT, error) : result && !fail_lost(imap, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_more(Imap *imap, GError **error)
{
    char block[1 << 16];
    size_t size = 0;
    CURLcode result = curl_easy_recv(imap->account.curl, block, sizeof block, &size);
    if (result == CURLE_AGAIN)
        return wait_for(imap, G_IO_IN, error);
    if (result || !size)
        return fail_lost(imap, error);
    return g_string_append_len(imap->input, block, (gssize)size)->len <= LARGEST_REPLY_MIB << 20 ||
           fail(error, CADRE_ERROR_FAILED, _("A message is over the limit of %d MiB."), LARGEST_REPLY_MIB);
}

static gboolean append_line(Imap *imap, GString *line, GError **error)
{
    const GString *input = imap->input;
    const char *end;
    for (gsize seen = imap->taken; !(end = memchr(input->str + seen, '\n', input->len - seen));) {
        seen = input->len;
        if (!read_more(imap, error))
            return FALSE;
    }
    const char *start = input->str + imap->taken;
    g_string_append_len(line, start, end - start - (end > start && end[-1] == '\r'));
    imap->taken = (gsize)(end + 1 - input->str);
    return TRUE;
}

/* A line that ends with {SIZE} goes on after that many bytes. */
static json_t *read_response(Imap *imap, GError **error)
{
    g_autoptr(json_t) response = json_object();
    g_autoptr(GString) line = g_string_new(NULL);
    for (gsize from = 0; append_line(imap, line, error); from = line->len) {
        if (!g_regex_match_simple("\\{\\d{1,9}\\}$", line->str + from, G_REGEX_RAW, 0)) {
            json_set_text(response, "line", line->str);
            return g_steal_pointer(&response);
        }
        gsize size = g_ascii_strtoull(strrchr(line->str + from, '{') + 1, NULL, 10);
        while (imap->input->len - imap->taken < size)
            if (!read_more(imap, error))
                return NULL;
        json_object_set_new(response, "literal", json_stringn_nocheck(imap->input->str + imap->taken, size));
        imap->taken += size;
    }
    return NULL;
}

/* Reads up to the server's go-ahead for a literal, or the command's end. */
static gboolean read_until(Imap *imap, const char *wanted, json_t *responses, GError **error)
{
    for (;;) {
        g_autoptr(json_t) response = read_response(imap, error);
        const char *line = json_text(response, "line");
        if (!line || g_str_has_prefix(line, wanted))
            return line != NULL;
        if (g_str_has_prefix(line, TAG))
            return fail(error, CADRE_ERROR_INPUT, _("The mail server refused: %s"), line + strlen(TAG));
        json_array_append(responses, response);
    }
}

json_t *imap_command(Imap *imap, const json_t *pieces, GError **error)
{
    g_string_erase(imap->input, 0, (gssize)imap->taken);
    imap->taken = 0;
    g_autoptr(json_t) responses = json_array();
    g_autoptr(GString) out = g_string_new(TAG);
    json_each (piece, pieces) {
        if (piece_index % 2) {
            g_string_append_printf(out, "{%zu}\r\n", json_string_length(piece));
            if (!send_text(imap, out->str, error) || !read_until(imap, "+", responses, error))
                return NULL;
            g_string_truncate(out, 0);
        }
        g_string_append(out, json_string_value(piece));
    }
    return send_text(imap, g_string_append(out, "\r\n")->str, error) &&
                   read_until(imap, TAG "OK", responses, error)
               ? g_steal_pointer(&responses)
               : NULL;
}

/* Takes over `pieces`. */
static json_t *command(Imap *imap, json_t *pieces, GError **error)
{
    g_autoptr(json_t) owned = pieces;
    return imap_command(imap, owned, error);
}

static char *convert(const char *text, const char *to, const char *from)
{
    gsize room = 5 * strlen(text) + 1;
    char *converted = g_malloc0(room);
    ucnv_convert(to, from, converted, (int)room - 1, text, -1, &(UErrorCode){U_ZERO_ERROR});
    return converted;
}

static char *list_folders(Imap *imap)
{
    g_autoptr(json_t) responses = command(imap, json_pack("[s]", "LIST \"\" *"), NULL);
    g_autoptr(GRegex) around = g_regex_new("^\\* LIST \\(.*?\\) \\S+ \"?|\"$", 0, 0, NULL);
    g_autoptr(json_t) names = json_array();
    json_each (response, responses) {
        g_autofree char *bare =
            g_regex_replace_literal(around, json_text(response, "line"), -1, 0, "", 0, NULL);
        g_autofree char *name = convert(json_text(response, "literal") ?: bare, "UTF-8", MAILBOX_NAMES);
        json_append_text(names, name);
    }
    return json_join(names, ", ");
}

static gboolean examine(Imap *imap, const char *folder, GError **error)
{
    /* Some providers open no folder for a client that has not named itself. Others refuse the command. */
    json_decref(
        command(imap, json_pack("[s]", "ID (\"name\" \"cadre\" \"version\" \"" CADRE_VERSION "\")"), NULL));
    g_autofree char *name = convert(folder, MAILBOX_NAMES, "UTF-8");
    g_autoptr(GString) quoted = g_string_new(name);
    g_string_replace(quoted, "\\", "\\\\", 0);
    g_string_replace(quoted, "\"", "\\\"", 0);
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) opened = command(imap, json_pack("[s++]", "EXAMINE \"", quoted->str, "\""), &failure);
    g_autofree char *folders =
        g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_INPUT) ? list_folders(imap) : NULL;
    if (folders)
        return fail(error, CADRE_ERROR_INPUT, _("%s The folders are: %s."), failure->message, folders);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return opened != NULL;
}

Imap *imap_open(const ToolCall *call, const char *folder, GError **error)
{
    g_autoptr(Imap) imap = g_new0(Imap, 1);
    imap->call = call;
    imap->input = g_string_new(NULL);
    if (!account_set_up(&imap->account, call, "imap", error))
        return NULL;
    curl_easy_setopt(imap->account.curl, CURLOPT_CONNECT_ONLY, 1L);
    if (!account_perform(&imap->account, error))
        return NULL;
    curl_easy_getinfo(imap->account.curl, CURLINFO_ACTIVESOCKET, &imap->socket);
    return examine(imap, folder, error) ? g_steal_pointer(&imap) : NULL;
}

void imap_close(Imap *imap)
{
    account_clear(&imap->account);
    g_string_free(imap->input, TRUE);
    g_free(imap);
}

json_t *imap_fetch(Imap *imap, const char *uids, const char *section, GError **error)
{
    g_autoptr(json_t) responses = command(
        imap, json_pack("[s++++]", "UID FETCH ", uids, " (UID FLAGS BODY.PEEK[", section, "])"), error);
    json_t *messages = responses ? json_object() : NULL;
    json_each (response, responses) {
        const char *uid = strstr(json_text(response, "line"), "UID ");
        g_autofree char *digits = uid ? g_strndup(uid + 4, strspn(uid + 4, G_CSET_DIGITS)) : NULL;
        if (digits && json_object_get(response, "literal"))
            json_object_set(messages, digits, response);
    }
    return messages;
}

GBytes *imap_message(const ToolCall *call, const char *id, const char *section, GError **error)
{
    const char *slash = strrchr(id, '/');
    const char *uid = slash ? slash + 1 : id;
    g_autofree char *folder = slash ? g_strndup(id, (gsize)(slash - id)) : g_strdup("INBOX");
    if (!g_ascii_string_to_unsigned(uid, 10, 1, G_MAXUINT32, NULL, NULL)) {
        fail(error, CADRE_ERROR_INPUT, "A message's id is as mail_list shows it, such as 12 or Sent/12.");
        return NULL;
    }
    g_autoptr(Imap) imap = imap_open(call, folder, error);
    g_autoptr(json_t) messages = imap ? imap_fetch(imap, uid, section, error) : NULL;
    const json_t *literal = json_object_get(json_object_get(messages, uid), "literal");
    if (messages && !literal)
        fail(error, CADRE_ERROR_INPUT, "There is no message %s. mail_list shows the ids.", id);
    return literal ? g_bytes_new(json_string_value(literal), json_string_length(literal)) : NULL;
}
