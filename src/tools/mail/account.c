#include "tools/mail/account.h"

#include "tools/outside.h"

static gboolean is_on_this_machine(const char *url)
{
    g_autofree char *host = NULL;
    g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
    g_autoptr(GInetAddress) address = host ? g_inet_address_new_from_string(host) : NULL;
    return address && g_inet_address_get_is_loopback(address);
}

static int watch(void *cancel, G_GNUC_UNUSED curl_off_t to_read, G_GNUC_UNUSED curl_off_t read,
                 G_GNUC_UNUSED curl_off_t to_send, G_GNUC_UNUSED curl_off_t sent)
{
    return g_cancellable_is_cancelled(cancel);
}

static void set_security(const Account *account, const Config *config, const json_t *settings)
{
    g_autofree char *authority = config_path(config->workspace, json_text(settings, "ca_file"));
    if (authority)
        curl_easy_setopt(account->curl, CURLOPT_CAINFO, authority);
    gboolean may_be_plain = is_on_this_machine(account->url) && !authority;
    curl_easy_setopt(account->curl, CURLOPT_USE_SSL, (long)(may_be_plain ? CURLUSESSL_NONE : CURLUSESSL_ALL));
}

gboolean account_set_up(Account *account, const ToolCall *call, const char *key, GError **error)
{
    const json_t *settings = outside_settings(call->desk, "mail");
    *account = (Account){curl_easy_init(), .url = json_text(settings, key)};
    const char *key_name = json_text(settings, "password_env");
    g_autofree char *password = key_name ? outside_key(call->desk->config, key_name, error) : NULL;
    if (key_name && !password)
        return FALSE;
    CURL *curl = account->curl;
    curl_easy_setopt(curl, CURLOPT_URL, account->url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, account->reason);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)seconds_until(call->deadline));
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, watch);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, call->desk->cancel);
    curl_easy_setopt(curl, CURLOPT_USERNAME,
                     password ? json_text(settings, "user") ?: json_text(settings, "address") : NULL);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, password);
    set_security(account, call->desk->config, settings);
    return TRUE;
}

void account_clear(Account *account)
{
    curl_easy_cleanup(account->curl);
}

gboolean account_perform(Account *account, GError **error)
{
    CURLcode result = curl_easy_perform(account->curl);
    if (result == CURLE_LOGIN_DENIED)
        return fail(error, CADRE_ERROR_INPUT,
                    _("%s refused the login. Check `user` and the password under [mail]; many providers want "
                      "an app password."),
                    account->url);
    if (result == CURLE_USE_SSL_FAILED)
        return fail(error, CADRE_ERROR_INPUT, _("%s offers no TLS, so Cadre sent it nothing."), account->url);
    return result == CURLE_OK || fail(error, CADRE_ERROR_FAILED, "%s: %s", account->url,
                                      *account->reason ? account->reason : curl_easy_strerror(result));
}
