/* mail_read: one message as text. It stays unread on the server, and nothing that it links to is fetched. */
#include "tools/mail/imap.h"
#include "tools/mail/message.h"
#include "tools/outside.h"
#include "tools/web/page.h"

enum {
    MOST_NESTING = 20,
    MOST_PARTS = 500,
};

typedef struct {
    ToolCall *call;
    GString *body, *attachments;
    int parts;
    gboolean is_cut; /* some were past a limit */
    GError **error;
} Reader;

static gboolean append_object(Reader *reader, GMimeObject *object, int depth);

static GBytes *content_of(GMimePart *part)
{
    MIME_OWNED GMimeStream *stream = g_mime_stream_mem_new();
    if (g_mime_part_get_content(part))
        g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(part), stream);
    return stream_bytes(stream);
}

static gboolean append_attachment(Reader *reader, GMimePart *part)
{
    const Desk *desk = reader->call->desk;
    g_autoptr(GBytes) bytes = content_of(part);
    const char *name = g_mime_part_get_filename(part) ?: "attachment";
    gboolean saves = json_flag(reader->call->arguments, "save_attachments");
    g_autofree char *path = saves ? outside_save(desk, "attachments", name, bytes, reader->error) : NULL;
    phrase_append(reader->attachments, desk->language, "outside.attachment", "name", path ?: name, "bytes",
                  NUMBER_TEXT(g_bytes_get_size(bytes)), NULL);
    g_string_append_c(reader->attachments, '\n');
    return path || !saves;
}

/* A part that cannot be read says why, and does not hide the others. */
static void append_text(Reader *reader, GMimePart *part)
{
    g_autoptr(GBytes) bytes = content_of(part);
    g_autoptr(GString) content =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    g_autofree char *type =
        g_mime_content_type_encode(g_mime_object_get_content_type(GMIME_OBJECT(part)), NULL);
    g_autoptr(GError) failure = NULL;
    g_autofree char *text = page_text(reader->call->desk, content, type, NULL, &failure);
    for (const char *at = text ? g_strchomp(text) : failure->message; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(reader->body, *at);
    g_string_append(reader->body, "\n\n");
}

static gboolean is_type(GMimeObject *object, const char *type, const char *subtype)
{
    return g_mime_content_type_is_type(g_mime_object_get_content_type(object), type, subtype);
}

static gboolean is_body(GMimeObject *object)
{
    return GMIME_IS_PART(object) && !g_mime_part_get_filename(GMIME_PART(object)) &&
           is_type(object, "text", "*") && !is_type(object, "text", "calendar");
}

/* Of the versions of one text, the first is the plainest. */
static gboolean append_parts(Reader *reader, GMimeMultipart *parts, int depth)
{
    gboolean are_versions = is_type(GMIME_OBJECT(parts), "multipart", "alternative");
    gsize start = reader->body->len;
    for (int i = 0; i < g_mime_multipart_get_count(parts) && reader->parts <= MOST_PARTS; i++) {
        gsize before = reader->body->len;
        gboolean is_repeat = are_versions && !text_is_blank(reader->body->str + start);
        if (!append_object(reader, g_mime_multipart_get_part(parts, i), depth + 1))
            return FALSE;
        if (is_repeat)
            g_string_truncate(reader->body, before);
    }
    return TRUE;
}

static void append_headers(GString *out, GMimeMessage *message)
{
    static const char *const names[] = {"From", "Reply-To", "To", "Cc", "Date", "Subject"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *value = message_header(message, names[i]);
        if (*value)
            g_string_append_printf(out, "%s: %s\n", names[i], value);
    }
}

static gboolean append_object(Reader *reader, GMimeObject *object, int depth)
{
    gboolean fits = depth <= MOST_NESTING && ++reader->parts <= MOST_PARTS;
    reader->is_cut |= !fits;
    if (!object || !fits)
        return TRUE;
    if (GMIME_IS_MULTIPART(object))
        return append_parts(reader, GMIME_MULTIPART(object), depth);
    GMimeMessage *inner =
        GMIME_IS_MESSAGE_PART(object) ? g_mime_message_part_get_message(GMIME_MESSAGE_PART(object)) : NULL;
    if (inner) {
        append_headers(reader->body, inner);
        g_string_append_c(reader->body, '\n');
        return append_object(reader, g_mime_message_get_mime_part(inner), depth + 1);
    }
    if (is_body(object))
        append_text(reader, GMIME_PART(object));
    return is_body(object) || !GMIME_IS_PART(object) || append_attachment(reader, GMIME_PART(object));
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_autoptr(GBytes) bytes = imap_message(call, json_text(call->arguments, "id"), "", error);
    if (!bytes)
        return TOOL_FAILED;
    MIME_OWNED GMimeMessage *message = message_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) head = g_string_new(NULL);
    append_headers(head, message);
    Reader reader = {call, body, head, .error = error};
    if (!append_object(&reader, g_mime_message_get_mime_part(message), 0))
        return TOOL_FAILED;
    if (reader.is_cut)
        phrase_append(head, call->desk->language, "outside.parts_left_out", "parts", NUMBER_TEXT(MOST_PARTS),
                      "levels", NUMBER_TEXT(MOST_NESTING), NULL);
    g_autofree char *text =
        phrase(call->desk->language, "outside.mail", "headers", head->str, "text", body->str, NULL);
    more_show(call, text);
    return TOOL_DONE;
}

const Tool mail_read_tool = {
    .name = "mail_read",
    .schema = ARGUMENTS(TEXT_ARGUMENT("id") ",\"save_attachments\":{\"type\":\"boolean\"}", "\"id\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = mail_can_be_read,
    .level = LEVEL_READ,
};
