/* Signing in and out of a browser. */
#include "server/route.h"

#include "server/access/accounts.h"
#include "server/access/attempts.h"
#include "server/guard.h"

#include <netinet/in.h>
#include <sodium.h>

static void set_cookie(Exchange *exchange, const char *token)
{
    g_autofree char *cookie = guard_cookie(exchange, token);
    json_set_text(exchange->headers, MHD_HTTP_HEADER_SET_COOKIE, cookie);
}

/* Returns the account's record. */
static json_t *begin_session(Exchange *exchange, const char *name, GError **error)
{
    g_autoptr(json_t) session = tokens_issue(exchange->site->workspace, name, NULL, error);
    if (!session)
        return NULL;
    g_autoptr(Account) account = accounts_identify(exchange->site->accounts, json_text(session, "token"));
    set_cookie(exchange, json_text(session, "token"));
    return account ? json_incref(account->record)
                   : refuse(error, MHD_HTTP_UNAUTHORIZED, _("The name or the password is wrong."));
}

/* It leaves at once, so that the key is not in the address bar. With a wrong key, the panel asks who it is.
 */
static json_t *follow_link(Exchange *exchange, GError **error)
{
    const char *given = json_text(exchange->query, "key");
    g_autofree char *key = owner_key(exchange->site->workspace, error);
    if (!key)
        return NULL;
    gboolean is_right = strlen(given) == strlen(key) && sodium_memcmp(given, key, strlen(key)) == 0;
    gboolean is_signed_in = exchange->account && g_str_equal(exchange->account->name, OWNER);
    g_autoptr(json_t) record =
        is_right && !is_signed_in ? begin_session(exchange, OWNER, error) : json_null();
    if (!record)
        return NULL;
    exchange->status = MHD_HTTP_SEE_OTHER;
    json_set_text(exchange->headers, MHD_HTTP_HEADER_LOCATION, "/");
    return answer_with(exchange, MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

/* One IPv6 network is one guesser, since a machine there can take any address in it. */
static char *peer_of(const Exchange *exchange)
{
    struct sockaddr *peer =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    if (peer->sa_family == AF_INET)
        return g_base64_encode((const guchar *)&((struct sockaddr_in *)peer)->sin_addr,
                               sizeof(struct in_addr));
    const struct in6_addr *address = &((struct sockaddr_in6 *)peer)->sin6_addr;
    return g_base64_encode(address->s6_addr, sizeof *address / (IN6_IS_ADDR_V4MAPPED(address) ? 1 : 2));
}

static gpointer make_attempts(G_GNUC_UNUSED Site *site)
{
    return attempts_new();
}

static gboolean check_password(Exchange *exchange, const char *name, GError **error)
{
    Attempts *attempts = site_state(exchange->site, make_attempts, (GDestroyNotify)attempts_free);
    g_autofree char *peer = peer_of(exchange);
    int wait = (int)attempts_begin(attempts, name, peer, g_get_monotonic_time() / G_USEC_PER_SEC);
    if (wait) {
        json_object_set_new(exchange->headers, MHD_HTTP_HEADER_RETRY_AFTER, json_sprintf("%d", wait));
        return !!refuse(error, MHD_HTTP_TOO_MANY_REQUESTS,
                        _("Too many wrong passwords. Try again in %d seconds."), wait);
    }
    if (!accounts_password_is(exchange->site->workspace, name, json_text(exchange->body, "password")))
        return !!refuse(error, exchange->account ? MHD_HTTP_FORBIDDEN : MHD_HTTP_UNAUTHORIZED,
                        _("The name or the password is wrong."));
    attempts_forgive(attempts, name, peer);
    return TRUE;
}

static json_t *sign_in(Exchange *exchange, GError **error)
{
    g_autofree char *name = g_strstrip(g_strdup(json_text(exchange->body, "name")));
    return check_password(exchange, name, error) ? begin_session(exchange, name, error) : NULL;
}

static json_t *sign_out(Exchange *exchange, GError **error)
{
    g_autofree char *id = token_id(guard_token(exchange));
    set_cookie(exchange, NULL);
    return tokens_revoke(exchange->site->workspace, exchange->account->name, id, error) ? json_object()
                                                                                        : NULL;
}

static json_t *me(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_incref(exchange->account->record);
}

static json_t *change_password(Exchange *exchange, GError **error)
{
    const char *name = exchange->account->name;
    g_autoptr(json_t) changes = json_pack("{ss}", "password", json_text(exchange->body, "new_password"));
    g_autoptr(json_t) record = check_password(exchange, name, error)
                                   ? accounts_put(exchange->config, name, changes, FALSE, error)
                                   : NULL;
    return record ? begin_session(exchange, name, error) : NULL;
}

const Endpoint routes_session[] = {
    {"GET", "/sign-in", ANYONE, .serve = follow_link},
    {"POST", "/api/session", ANYONE, .serve = sign_in},
    {"DELETE", "/api/session", SIGNED_IN, .serve = sign_out},
    {"GET", "/api/me", SIGNED_IN, .serve = me},
    {"PUT", "/api/me/password", SIGNED_IN, .serve = change_password},
    {0},
};
