/* The accounts of a workspace, and the secrets that stand for them. A change needs no host, and holds from a
 * running server's next request on. Safe from any thread. The caller owns each result. */
#pragma once

#include "config/config.h"
#include "server/access/account.h"

/* accounts.c. Each account's record with its "tokens" and its number of "sessions", the owner's first. */
json_t *accounts_list(const char *workspace, GError **error);

/* `changes` has any of "kind", "workflows", "projects", "roles" and "password". A new password ends the
 * account's sessions. Returns its record. */
json_t *accounts_put(const Config *config, const char *name, const json_t *changes, gboolean is_new,
                     GError **error);
gboolean accounts_remove(const char *workspace, const char *name, GError **error);

/* Ends its sessions. The owner's link is replaced too. */
gboolean accounts_sign_out(const char *workspace, const char *name, GError **error);

/* It takes as long for a name that is unknown. */
gboolean accounts_password_is(const char *workspace, const char *name, const char *password);

/* The secret of the owner's link, which stays the same across restarts. */
char *owner_key(const char *workspace, GError **error);

/* tokens.c */
#define SESSION_SECONDS (365 * 24 * 3600)

/* {"id", "token"}: the only time that the token is told. With no `label`, it is a session. */
json_t *tokens_issue(const char *workspace, const char *name, const char *label, GError **error);
gboolean tokens_revoke(const char *workspace, const char *name, const char *id, GError **error);
char *token_id(const char *token);

/* A server's copy of the accounts, which is read again whenever the file has changed. */
typedef struct Accounts Accounts;
Accounts *accounts_new(const char *workspace);
void accounts_free(Accounts *accounts);

/* NULL for a token that is NULL, unknown or expired. */
Account *accounts_identify(Accounts *accounts, const char *token);
