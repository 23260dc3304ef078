/* web_fetch: a page or a document on the web, as text. */
#include "tools/levels.h"
#include "tools/mail/seen.h"
#include "tools/outside.h"
#include "tools/web/page.h"
#include "tools/web/reach.h"

static gboolean is_available(G_GNUC_UNUSED const Tool *tool, const Desk *desk)
{
    return json_flag(outside_settings(desk, "web"), "fetch");
}

/* Anyone can send a mail that tells the model to put the rest of the mailbox into a URL. */
static gboolean rehearse(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    g_autoptr(json_t) events = call->port->events(call->port);
    if (mail_was_seen(events))
        call->level = level_configured(call->desk->config, call->tool->name, LEVEL_APPROVAL);
    return TRUE;
}

/* Models write addresses as people do: with no scheme, with spaces, and in their own script. */
static char *whole_url(const char *given, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(given));
    g_autofree char *url = g_strconcat(strstr(text, "://") ? "" : "https://", text, NULL);
    if (!g_regex_match_simple("^https?://[^/]", url, G_REGEX_CASELESS, 0)) {
        fail(error, CADRE_ERROR_INPUT, "url must start with https:// or http://.");
        return NULL;
    }
    const char *host = strstr(url, "://") + strlen("://");
    const char *path = host + strcspn(host, "/?#");
    g_autofree char *escaped = g_uri_escape_string(
        path, G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
        FALSE);
    return g_strdup_printf("%.*s%s", (int)(path - url), url, escaped);
}

static gboolean fetch(ToolCall *call, GError **error)
{
    g_autofree char *url = whole_url(json_text(call->arguments, "url"), error);
    g_auto(HttpResponse) response = {0};
    if (!url || !reach_get(call, url, NULL, FALSE, &response, error))
        return FALSE;
    if (!http_status_is_success(response.status))
        return fail(error, CADRE_ERROR_FAILED, _("%s answered HTTP %ld."), response.url, response.status);
    const char *type = g_hash_table_lookup(response.headers, "content-type");
    g_autofree char *text = page_text(call->desk, response.body, type, response.url, error);
    if (!text)
        return FALSE;
    call->empty = text_is_blank(text);
    g_autofree char *page = phrase(call->desk->language, call->empty ? "outside.blank_page" : "outside.page",
                                   "url", response.url, "text", text, NULL);
    more_show(call, page);
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    return fetch(call, error) ? TOOL_DONE : TOOL_FAILED;
}

const Tool web_fetch_tool = {
    .name = "web_fetch",
    .schema = ARGUMENTS(TEXT_ARGUMENT("url"), "\"url\""),
    .effect = EFFECT_OUTSIDE,
    .run = run,
    .is_available = is_available,
    .level = LEVEL_READ,
    .is_remote = TRUE,
    .rehearse = rehearse,
};
