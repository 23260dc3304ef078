#include "tools/mail/message.h"

void mime_release(gpointer variable)
{
    g_clear_object((GObject **)variable);
}

/* Chinese mail often has raw GBK in its headers, with no label. */
static gpointer start_gmime(G_GNUC_UNUSED gpointer unused)
{
    g_mime_init();
    g_mime_parser_options_set_fallback_charsets(g_mime_parser_options_get_default(),
                                                (const char *[]){"utf-8", "gb18030", "windows-1252", NULL});
    return NULL;
}

GMimeMessage *message_new(void)
{
    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_gmime, NULL);
    return g_mime_message_new(TRUE);
}

GMimeMessage *message_parse(const char *bytes, gsize size)
{
    MIME_OWNED GMimeMessage *empty = message_new();
    MIME_OWNED GMimeStream *stream = g_mime_stream_mem_new_with_buffer(bytes, size);
    MIME_OWNED GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    return g_mime_parser_construct_message(parser, NULL) ?: g_steal_pointer(&empty);
}

char *message_header(GMimeMessage *message, const char *name)
{
    if (g_str_equal(name, "Date") && g_mime_message_get_date(message)) {
        g_autoptr(GDateTime) local = g_date_time_to_local(g_mime_message_get_date(message));
        if (local)
            return g_date_time_format(local, "%F %R");
    }
    const char *value = g_mime_object_get_header(GMIME_OBJECT(message), name);
    return g_strstrip(g_strdelimit(g_utf8_make_valid(value ?: "", -1), "\r\n\t", ' '));
}

GBytes *stream_bytes(GMimeStream *stream)
{
    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    return g_bytes_new(bytes->data, bytes->len);
}
