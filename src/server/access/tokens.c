/* Sessions and API tokens. Both are 256 random bits, of which only a hash is kept. */
#include "server/access/accounts.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "server/access/roll.h"

#include <sodium.h>

enum {
    MOST_SESSIONS = 50, /* of one account */
    MOST_TOKENS = 100,
    LONGEST_LABEL = 100,
    ID_LENGTH = 12,
};

struct Accounts {
    const char *workspace;
    GMutex lock;
    char *identity;  /* of the file when it was read */
    json_t *holders; /* a token's hash, to {"record", "expires"?} */
};

char *token_id(const char *token)
{
    g_autofree char *hash = hash_text(token);
    return g_strndup(hash, ID_LENGTH);
}

/* One session too many takes the place of the oldest. */
static gboolean make_room(Roll *roll, const char *name, gboolean is_session, GError **error)
{
    const char *oldest = NULL;
    int count = 0;
    const char *hash;
    json_t *token;
    json_object_foreach (roll->tokens, hash, token)
        if (json_text_is(token, "account", name) && is_session == !json_text(token, "label") && !count++)
            oldest = hash;
    if (is_session && count >= MOST_SESSIONS)
        json_object_del(roll->tokens, oldest);
    return is_session || count < MOST_TOKENS ||
           fail(error, CADRE_ERROR_INPUT, _("An account may have %d tokens. Revoke one first."), MOST_TOKENS);
}

json_t *tokens_issue(const char *workspace, const char *name, const char *label, GError **error)
{
    if (label && (!g_utf8_validate(label, -1, NULL) || text_is_blank(label) ||
                  text_characters(label) > LONGEST_LABEL)) {
        fail(error, CADRE_ERROR_INPUT, _("A token's label has 1 to %d characters."), LONGEST_LABEL);
        return NULL;
    }
    g_auto(Roll) roll = ROLL_CLOSED;
    g_autoptr(json_t) record = roll_open(&roll, workspace, error) ? roll_record(&roll, name, error) : NULL;
    if (!record || !make_room(&roll, name, !label, error))
        return NULL;
    guchar random[32];
    char digits[2 * sizeof random + 1];
    randombytes_buf(random, sizeof random);
    g_autofree char *token =
        g_strconcat("cadre_", sodium_bin2hex(digits, sizeof digits, random, sizeof random), NULL);
    g_autofree char *hash = hash_text(token);
    g_autofree char *id = token_id(token);
    json_object_set_new(roll.tokens, hash,
                        json_pack("{ss ss sI ss*}", "id", id, "account", name, "created",
                                  (json_int_t)(g_get_real_time() / G_USEC_PER_SEC), "label", label));
    return roll_save(&roll, error) ? json_pack("{ss ss}", "id", id, "token", token) : NULL;
}

gboolean tokens_revoke(const char *workspace, const char *name, const char *id, GError **error)
{
    g_auto(Roll) roll = ROLL_CLOSED;
    if (!roll_open(&roll, workspace, error))
        return FALSE;
    const char *hash;
    json_t *token;
    json_object_foreach (roll.tokens, hash, token)
        if (json_text_is(token, "account", name) && json_text_is(token, "id", id))
            return json_object_del(roll.tokens, hash) == 0 && roll_save(&roll, error);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("%s has no token %s."), name, id);
    return FALSE;
}

Accounts *accounts_new(const char *workspace)
{
    Accounts *accounts = g_memdup2(&(Accounts){.workspace = workspace}, sizeof(Accounts));
    g_mutex_init(&accounts->lock);
    return accounts;
}

void accounts_free(Accounts *accounts)
{
    g_mutex_clear(&accounts->lock);
    g_free(accounts->identity);
    json_decref(accounts->holders);
    g_free(accounts);
}

/* A damaged file lets nobody in: an older copy might hold an account that the user meant to remove. */
static void refresh(Accounts *accounts)
{
    g_autofree char *path = roll_path(accounts->workspace);
    g_autofree char *identity = files_identity(path);
    if (g_strcmp0(identity, accounts->identity) == 0)
        return;
    g_clear_pointer(&accounts->identity, g_free);
    json_decref(accounts->holders);
    accounts->holders = json_object();
    g_auto(Roll) roll = ROLL_CLOSED;
    if (!roll_open(&roll, accounts->workspace, NULL))
        return;
    accounts->identity = g_steal_pointer(&identity);
    const char *hash;
    json_t *token;
    json_object_foreach (roll.tokens, hash, token) {
        json_int_t expires =
            json_text(token, "label") ? G_MAXINT64 : json_int(token, "created") + (json_int_t)SESSION_SECONDS;
        json_object_set_new(accounts->holders, hash,
                            json_pack("{so sI}", "record",
                                      roll_record(&roll, json_text_or_empty(token, "account"), NULL),
                                      "expires", expires));
    }
}

Account *accounts_identify(Accounts *accounts, const char *token)
{
    if (!token)
        return NULL;
    g_autofree char *hash = hash_text(token);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&accounts->lock);
    refresh(accounts);
    const json_t *holder = json_object_get(accounts->holders, hash);
    gboolean is_current = json_int(holder, "expires") > g_get_real_time() / G_USEC_PER_SEC;
    return is_current ? account_new(json_object_get(holder, "record")) : NULL;
}
