#include "tools/mail/compose.h"

#include "base/hash.h"
#include "tools/mail/imap.h"
#include "tools/outside.h"

#define ADDRESS "[-\\w.!#$%&'*+/=?^`{|}~]+@[A-Za-z0-9](?:[-A-Za-z0-9.]*[A-Za-z0-9])?"

enum {
    MOST_ATTACHED_MIB = 25
};

void letter_clear(Letter *letter)
{
    g_object_unref(letter->message);
    json_decref(letter->recipients);
    g_string_free(letter->preview, TRUE);
}

/* A name may hold no address of its own, which could pass for the real one. */
static gboolean add_recipient(Letter *letter, GMimeAddressType type, const char *text, GError **error)
{
    g_autoptr(GRegex) form =
        g_regex_new("\\A *(?|\"?([^<>@\"\\p{C}]*?)\"? *<(" ADDRESS ")>|()(" ADDRESS ")) *\\z", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *address = g_regex_match(form, text, 0, &match) ? g_match_info_fetch(match, 2) : NULL;
    if (!address || !g_str_is_ascii(address))
        return fail(error, CADRE_ERROR_INPUT,
                    "\"%s\" is not one address such as ada@example.org or Ada <ada@example.org>.", text);
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_mime_message_add_mailbox(letter->message, type, *name ? name : NULL, address);
    json_append_text(letter->recipients, address);
    return TRUE;
}

static gboolean add_recipients(Letter *letter, const json_t *arguments, GError **error)
{
    json_each (text, json_object_get(arguments, "to"))
        if (!add_recipient(letter, GMIME_ADDRESS_TYPE_TO, json_string_value(text), error))
            return FALSE;
    json_each (text, json_object_get(arguments, "cc"))
        if (!add_recipient(letter, GMIME_ADDRESS_TYPE_CC, json_string_value(text), error))
            return FALSE;
    return TRUE;
}

/* These headers put it in the other message's thread. */
static gboolean set_thread(Letter *letter, const ToolCall *call, GError **error)
{
    const char *id = json_text(call->arguments, "in_reply_to");
    if (text_is_blank(id))
        return TRUE;
    if (!mail_can_be_read(NULL, call->desk))
        return fail(error, CADRE_ERROR_INPUT, "No mailbox is set up, so leave out in_reply_to.");
    g_autoptr(GBytes) bytes = imap_message(call, id, "HEADER", error);
    if (!bytes)
        return FALSE;
    MIME_OWNED GMimeMessage *original = message_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *own_id = message_header(original, "Message-Id");
    g_autofree char *earlier = message_header(original, "References");
    g_autofree char *references = g_strstrip(g_strjoin(" ", earlier, own_id, NULL));
    if (*own_id) {
        g_mime_object_set_header(GMIME_OBJECT(letter->message), "In-Reply-To", own_id, NULL);
        g_mime_object_set_header(GMIME_OBJECT(letter->message), "References", references, NULL);
    }
    return TRUE;
}

static void set_headers(Letter *letter, const ToolCall *call)
{
    const json_t *settings = outside_settings(call->desk, "mail");
    const char *address = json_text(settings, "address");
    g_mime_message_add_mailbox(letter->message, GMIME_ADDRESS_TYPE_FROM, json_text(settings, "name"),
                               address);
    g_autofree char *subject = g_strdelimit(g_strdup(json_text(call->arguments, "subject")), "\r\n", ' ');
    g_mime_message_set_subject(letter->message, subject, "utf-8");
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_mime_message_set_date(letter->message, now);
    /* The same in a second try, so that a receiver can tell that it is one message. */
    g_autofree char *id = g_strconcat(call->key, strrchr(address, '@'), NULL);
    g_mime_message_set_message_id(letter->message, id);
    static const char *const shown[] = {"From", "To", "Cc", "Subject", "In-Reply-To"};
    for (gsize i = 0; i < G_N_ELEMENTS(shown); i++) {
        g_autofree char *value = message_header(letter->message, shown[i]);
        if (*value)
            g_string_append_printf(letter->preview, "%s: %s\n", shown[i], value);
    }
}

static GMimeObject *attachment_new(const char *name, const char *bytes, gsize size)
{
    g_autofree char *guess = g_content_type_guess(name, NULL, 0, NULL);
    gboolean is_plain =
        strchr(guess, '/') && !g_str_has_prefix(guess, "message/") && !g_str_has_prefix(guess, "multipart/");
    g_auto(GStrv) type = g_strsplit(is_plain ? guess : "application/octet-stream", "/", 2);
    GMimePart *part = g_mime_part_new_with_type(type[0], type[1]);
    MIME_OWNED GMimeStream *stream = g_mime_stream_mem_new_with_buffer(bytes, size);
    MIME_OWNED GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, content);
    g_mime_part_set_content_encoding(part, GMIME_CONTENT_ENCODING_BASE64);
    g_mime_part_set_filename(part, name);
    return GMIME_OBJECT(part);
}

static gboolean attach(Letter *letter, GMimeMultipart *parts, const Desk *desk, const char *path, gsize *room,
                       GError **error)
{
    g_auto(DeskFile) file = desk_file(desk, path, ACCESS_READ, error);
    if (!file.path)
        return FALSE;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(file.path, FALSE, NULL);
    gsize size = mapped ? g_mapped_file_get_length(mapped) : 0;
    if (!mapped || size > *room)
        return fail(error, CADRE_ERROR_INPUT,
                    "%s cannot be attached: attachments must be files, of %d MiB in all.", file.name,
                    MOST_ATTACHED_MIB);
    *room -= size;
    const char *bytes = g_mapped_file_get_contents(mapped) ?: "";
    g_autofree char *name = g_path_get_basename(file.name);
    MIME_OWNED GMimeObject *part = attachment_new(name, bytes, size);
    g_mime_multipart_add(parts, part);
    g_autofree char *hash = hash_bytes(bytes, size);
    phrase_append(letter->preview, desk->language, "outside.attachment", "name", file.name, "bytes",
                  NUMBER_TEXT(size), NULL);
    g_string_append_printf(letter->preview, " [%.16s]\n", hash);
    return TRUE;
}

static gboolean set_body(Letter *letter, const ToolCall *call, GError **error)
{
    const char *body = json_text(call->arguments, "body");
    MIME_OWNED GMimeTextPart *text = g_mime_text_part_new();
    MIME_OWNED GMimeStream *stream = g_mime_stream_mem_new_with_buffer(body, strlen(body));
    MIME_OWNED GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(GMIME_PART(text), content);
    g_mime_part_set_content_encoding(GMIME_PART(text), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    g_mime_text_part_set_charset(text, "utf-8");
    MIME_OWNED GMimeMultipart *parts = g_mime_multipart_new();
    g_mime_multipart_add(parts, GMIME_OBJECT(text));
    gsize room = MOST_ATTACHED_MIB << 20;
    json_each (path, json_object_get(call->arguments, "attachments"))
        if (!attach(letter, parts, call->desk, json_string_value(path), &room, error))
            return FALSE;
    g_mime_message_set_mime_part(letter->message, g_mime_multipart_get_count(parts) > 1 ? GMIME_OBJECT(parts)
                                                                                        : GMIME_OBJECT(text));
    g_string_append_printf(letter->preview, "\n%s", body);
    return TRUE;
}

gboolean letter_compose(Letter *letter, const ToolCall *call, GError **error)
{
    *letter = (Letter){message_new(), json_array(), g_string_new(NULL)};
    if (!add_recipients(letter, call->arguments, error) || !set_thread(letter, call, error))
        return FALSE;
    set_headers(letter, call);
    return set_body(letter, call, error);
}

GBytes *letter_bytes(const Letter *letter)
{
    MIME_OWNED GMimeStream *stream = g_mime_stream_mem_new();
    GMimeFormatOptions *options = g_mime_format_options_new();
    g_mime_format_options_set_newline_format(options, GMIME_NEWLINE_FORMAT_DOS);
    g_mime_object_write_to_stream(GMIME_OBJECT(letter->message), options, stream);
    g_mime_format_options_free(options);
    return stream_bytes(stream);
}
