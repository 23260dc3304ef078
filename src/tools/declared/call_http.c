/* An HTTP call. Arguments that neither the address nor a header takes go into the query or a JSON body. */
#include "tools/declared/transport.h"

#include "base/http.h"
#include "tools/declared/mapping.h"

static gboolean add_header(GStrvBuilder *headers, const char *name, const char *value)
{
    g_autofree char *line = value ? g_strconcat(name, ": ", value, NULL) : NULL;
    if (line)
        g_strv_builder_add(headers, line);
    return line != NULL;
}

static GStrv headers_of(const Calling *calling, json_t *unused, GError **error)
{
    g_autoptr(GStrvBuilder) headers = g_strv_builder_new();
    add_header(headers, "Idempotency-Key", calling->call->level == LEVEL_READ ? NULL : calling->call->key);
    add_header(headers, "Callback-Url", calling->declared->callback_url);
    const char *name;
    json_t *text;
    json_object_foreach (json_object_get(calling->how, "headers"), name, text) {
        g_autofree char *value = text_with_parameters(calling->call->desk->config, json_string_value(text),
                                                      calling->parameters, FALSE, unused, error);
        if (!add_header(headers, name, value))
            return NULL;
    }
    return g_strv_builder_end(headers);
}

static char *with_query(const char *url, json_t *fields)
{
    GString *whole = g_string_new(url);
    const char *name;
    json_t *value;
    json_object_foreach (fields, name, value) {
        g_autofree char *text = value_text(value);
        g_string_append_c(whole, strchr(whole->str, '?') ? '&' : '?');
        g_string_append_c(g_string_append_uri_escaped(whole, name, NULL, FALSE), '=');
        g_string_append_uri_escaped(whole, text, NULL, FALSE);
    }
    return g_string_free(whole, FALSE);
}

/* A server's error may have come after the work, and so may a redirect. */
static const char *failure_of(const HttpResponse *response)
{
    if (!response->connected || response->status == 408 || response->status == 429)
        return FAILURE_UNSENT;
    return response->status / 100 == 4 ? FAILURE_REFUSED : FAILURE_UNSURE;
}

static json_t *exchange(Calling *calling, const HttpRequest *request, GError **error)
{
    g_auto(HttpResponse) response = {0};
    gboolean is_answered = http_send(request, &response, error);
    calling->failure = failure_of(&response);
    if (!is_answered)
        return NULL;
    g_autofree char *status = g_strdup_printf("HTTP %ld:", response.status);
    if (!http_status_is_success(response.status))
        fail_with_refusal(calling, status, response.body, error);
    else if (response.body->len > MOST_REPLY_BYTES)
        fail(error, CADRE_ERROR_FAILED, _("The answer is too large."));
    else
        return reply_from_text(response.body);
    return NULL;
}

json_t *call_http(Calling *calling, GError **error)
{
    const Desk *desk = calling->call->desk;
    g_autoptr(json_t) unused = json_copy((json_t *)calling->call->arguments);
    g_autofree char *address = text_with_parameters(desk->config, json_text(calling->how, "url"),
                                                    calling->parameters, TRUE, unused, error);
    g_auto(GStrv) headers = address ? headers_of(calling, unused, error) : NULL;
    if (!headers)
        return NULL;
    const char *method = json_text(calling->how, "method")
                             ?: calling->declared->tool.level == LEVEL_READ ? "GET"
                                                                            : "POST";
    g_autoptr(json_t) fields = mapping_outward(calling->declared->names, unused);
    g_autofree char *body = *method == 'P' ? json_to_text(fields) : NULL;
    g_autofree char *url = with_query(address, body ? NULL : fields);
    HttpRequest request = {.url = url,
                           .method = method,
                           .headers = (const char *const *)headers,
                           .json = body,
                           .direct = http_is_local(url),
                           .total_seconds = seconds_left(calling->call),
                           .cancel = desk->cancel};
    return exchange(calling, &request, error);
}
