/* mail_list: the newest messages of a folder, or those that match, a line each. */
#include "tools/mail/imap.h"
#include "tools/mail/message.h"
#include "tools/outside.h"

enum {
    USUAL_LIMIT = 15,
    FIELD_TOKENS = 40,
};

static gboolean add_date(GString *criteria, const char *key, const char *text, GError **error)
{
    g_autofree char *midnight = text ? g_strconcat(text, "T00:00:00Z", NULL) : NULL;
    g_autoptr(GDateTime) date = text ? g_date_time_new_from_iso8601(midnight, NULL) : NULL;
    if (date)
        g_string_append_printf(
            criteria, " %s %d-%.3s-%d", key, g_date_time_get_day_of_month(date),
            &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * (gsize)(g_date_time_get_month(date) - 1)],
            g_date_time_get_year(date));
    return date || !text || fail(error, CADRE_ERROR_INPUT, "%s is not a date such as 2026-03-31.", text);
}

static json_t *search_command(const json_t *arguments, GError **error)
{
    static const char *const words[][2] = {{"from", " FROM "}, {"text", " TEXT "}};
    g_autoptr(json_t) pieces = json_array();
    gboolean is_ascii = g_str_is_ascii(json_text_or_empty(arguments, "from")) &&
                        g_str_is_ascii(json_text_or_empty(arguments, "text"));
    g_autoptr(GString) piece = g_string_new(is_ascii ? "UID SEARCH" : "UID SEARCH CHARSET UTF-8");
    g_string_append(piece, json_flag(arguments, "unread") ? " UNSEEN" : " ALL");
    if (!add_date(piece, "SENTSINCE", json_text(arguments, "since"), error) ||
        !add_date(piece, "SENTBEFORE", json_text(arguments, "before"), error))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        if (text_is_blank(json_text(arguments, words[i][0])))
            continue;
        json_append_text(pieces, g_string_append(piece, words[i][1])->str);
        json_append_text(pieces, json_text(arguments, words[i][0]));
        g_string_truncate(piece, 0);
    }
    json_append_text(pieces, piece->str);
    return g_steal_pointer(&pieces);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    guint32 first = *(const guint32 *)a, second = *(const guint32 *)b;
    return (first < second) - (first > second);
}

static GArray *found_uids(const json_t *responses)
{
    GArray *uids = g_array_new(FALSE, FALSE, sizeof(guint32));
    json_each (response, responses) {
        const char *line = json_text(response, "line");
        char *at = g_str_has_prefix(line, "* SEARCH") ? (char *)line + strlen("* SEARCH") : NULL;
        for (guint32 uid; at && (uid = (guint32)g_ascii_strtoull(at, &at, 10));)
            g_array_append_val(uids, uid);
    }
    g_array_sort(uids, newest_first);
    return uids;
}

static void append_summary(GString *out, const ToolCall *call, const char *uid, const json_t *fetched)
{
    const json_t *literal = json_object_get(fetched, "literal");
    MIME_OWNED GMimeMessage *message = message_parse(json_string_value(literal), json_string_length(literal));
    const char *folder = json_text(call->arguments, "folder");
    g_string_append_printf(out, "\n%s%s%s", folder ?: "", folder ? "/" : "", uid);
    static const char *const fields[] = {"Date", "From", "Subject"};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *whole = message_header(message, fields[i]);
        g_autofree char *value = text_clip(whole, FIELD_TOKENS);
        g_string_append_printf(out, " | %s", value);
    }
    if (!strstr(json_text(fetched, "line"), "\\Seen"))
        g_string_append_printf(out, " | %s", phrase_lookup(call->desk->language, "outside.unread"));
}

static gboolean show_newest(ToolCall *call, Imap *imap, const GArray *uids, GError **error)
{
    g_autoptr(json_t) newest = json_array();
    for (guint i = 0; i < uids->len && i < (json_int(call->arguments, "limit") ?: USUAL_LIMIT); i++)
        json_append_text(newest, NUMBER_TEXT(g_array_index(uids, guint32, i)));
    g_autofree char *set = json_join(newest, ",");
    g_autoptr(json_t) fetched = imap_fetch(imap, set, "HEADER.FIELDS (DATE FROM SUBJECT)", error);
    if (!fetched)
        return FALSE;
    g_autoptr(GString) out = g_string_new(NULL);
    phrase_append(out, call->desk->language, "outside.mail_listed", "shown",
                  NUMBER_TEXT(json_object_size(fetched)), "total", NUMBER_TEXT(uids->len), NULL);
    json_each (uid, newest)
        if (json_object_get(fetched, json_string_value(uid)))
            append_summary(out, call, json_string_value(uid),
                           json_object_get(fetched, json_string_value(uid)));
    more_show(call, out->str);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_autoptr(json_t) command = search_command(call->arguments, error);
    g_autoptr(Imap) imap =
        command ? imap_open(call, json_text(call->arguments, "folder") ?: "INBOX", error) : NULL;
    g_autoptr(json_t) responses = imap ? imap_command(imap, command, error) : NULL;
    if (!responses)
        return TOOL_FAILED;
    g_autoptr(GArray) uids = found_uids(responses);
    call->empty = uids->len == 0;
    if (call->empty)
        phrase_append(call->text, call->desk->language, "outside.no_mail", NULL);
    return call->empty || show_newest(call, imap, uids, error) ? TOOL_DONE : TOOL_FAILED;
}

gboolean mail_can_be_read(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return json_text(outside_settings(desk, "mail"), "imap") != NULL;
}

#define FILTER_ARGUMENTS "\"unread\":{\"type\":\"boolean\"}," TEXT_ARGUMENT("from") "," TEXT_ARGUMENT("text")
#define RANGE_ARGUMENTS TEXT_ARGUMENT("since") "," TEXT_ARGUMENT("before") "," TEXT_ARGUMENT("folder")
#define LIMIT_ARGUMENT "\"limit\":{\"type\":\"integer\",\"minimum\":1,\"maximum\":200}"

const Tool mail_list_tool = {
    .name = "mail_list",
    .schema = ARGUMENTS(FILTER_ARGUMENTS "," RANGE_ARGUMENTS "," LIMIT_ARGUMENT, ""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = mail_can_be_read,
    .level = LEVEL_READ,
};
