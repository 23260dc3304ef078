/* Accounts and their tokens, for admins. */
#include "server/route.h"

#include "server/access/accounts.h"

static const char *name_in(const Exchange *exchange)
{
    return json_text(exchange->path, "account");
}

/* Telling the streams also makes each look at its own token again. Takes over `answer`, and returns it. */
static json_t *changed(Exchange *exchange, json_t *answer)
{
    if (answer)
        site_publish(exchange->site, SCOPE_ADMIN, json_pack("{ss}", "type", "accounts"));
    return answer;
}

static json_t *list(Exchange *exchange, GError **error)
{
    json_t *accounts = accounts_list(exchange->site->workspace, error);
    return accounts ? json_pack("{so}", "accounts", accounts) : NULL;
}

static json_t *add(Exchange *exchange, GError **error)
{
    g_autofree char *name = g_strdup(json_text(exchange->body, "name"));
    json_object_del(exchange->body, "name");
    exchange->status = MHD_HTTP_CREATED;
    return changed(exchange, accounts_put(exchange->config, name, exchange->body, TRUE, error));
}

static json_t *change(Exchange *exchange, GError **error)
{
    return changed(exchange, accounts_put(exchange->config, name_in(exchange), exchange->body, FALSE, error));
}

static json_t *remove_account(Exchange *exchange, GError **error)
{
    return accounts_remove(exchange->site->workspace, name_in(exchange), error)
               ? changed(exchange, json_object())
               : NULL;
}

static json_t *sign_out(Exchange *exchange, GError **error)
{
    return accounts_sign_out(exchange->site->workspace, name_in(exchange), error)
               ? changed(exchange, json_object())
               : NULL;
}

static json_t *issue_token(Exchange *exchange, GError **error)
{
    exchange->status = MHD_HTTP_CREATED;
    return changed(exchange, tokens_issue(exchange->site->workspace, name_in(exchange),
                                          json_text(exchange->body, "label"), error));
}

static json_t *revoke_token(Exchange *exchange, GError **error)
{
    return tokens_revoke(exchange->site->workspace, name_in(exchange), json_text(exchange->path, "token"),
                         error)
               ? changed(exchange, json_object())
               : NULL;
}

const Endpoint routes_accounts[] = {
    {"GET", "/api/accounts", ADMIN, .serve = list},
    {"POST", "/api/accounts", ADMIN, .serve = add},
    {"PATCH", "/api/accounts/{account}", ADMIN, .serve = change},
    {"DELETE", "/api/accounts/{account}", ADMIN, .serve = remove_account},
    {"DELETE", "/api/accounts/{account}/sessions", ADMIN, .serve = sign_out},
    {"POST", "/api/accounts/{account}/tokens", ADMIN, .serve = issue_token},
    {"DELETE", "/api/accounts/{account}/tokens/{token}", ADMIN, .serve = revoke_token},
    {0},
};
