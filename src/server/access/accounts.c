#include "server/access/accounts.h"

#include "base/error.h"
#include "board/chat/handoff.h"
#include "journal/vault.h"
#include "server/access/roll.h"

#include <sodium.h>

#define OWNER_KEY "owner.key"

enum {
    SHORTEST_PASSWORD = 8,
    LONGEST_PASSWORD = 256,
};

/* Each hash takes 64 MiB, so they are made one at a time. */
static GMutex hashing;

static char *password_hash(const char *password, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hashing);
    g_autofree char *normal = g_utf8_normalize(password, -1, G_NORMALIZE_NFKC);
    char hash[crypto_pwhash_STRBYTES];
    if (sodium_init() >= 0 &&
        crypto_pwhash_str(hash, normal, strlen(normal), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                          crypto_pwhash_MEMLIMIT_INTERACTIVE) == 0)
        return g_strdup(hash);
    fail_errno(error, "Argon2id");
    return NULL;
}

static char *hash_on_file(const char *workspace, const char *name)
{
    g_auto(Roll) roll = ROLL_CLOSED;
    return roll_open(&roll, workspace, NULL)
               ? g_strdup(json_text(json_object_get(roll.accounts, name), "password"))
               : NULL;
}

gboolean accounts_password_is(const char *workspace, const char *name, const char *password)
{
    g_autofree char *hash = hash_on_file(workspace, name);
    if (!hash) {
        g_free(password_hash(password, NULL));
        return FALSE;
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&hashing);
    g_autofree char *normal = g_utf8_normalize(password, -1, G_NORMALIZE_NFKC);
    return sodium_init() >= 0 && crypto_pwhash_str_verify(hash, normal, strlen(normal)) == 0;
}

static gboolean hash_in_place(json_t *changes, GError **error)
{
    const char *password = json_text(changes, "password");
    if (!password)
        return TRUE;
    if (g_utf8_strlen(password, -1) < SHORTEST_PASSWORD || g_utf8_strlen(password, -1) > LONGEST_PASSWORD)
        return fail(error, CADRE_ERROR_INPUT, _("A password has %d to %d characters."), SHORTEST_PASSWORD,
                    LONGEST_PASSWORD);
    g_autofree char *hash = password_hash(password, error);
    json_set_text(changes, "password", hash);
    return hash != NULL;
}

static void drop_tokens(Roll *roll, const char *name, gboolean only_sessions)
{
    const char *hash;
    json_t *token;
    void *next;
    json_object_foreach_safe (roll->tokens, next, hash, token) {
        if (json_text_is(token, "account", name) && !(only_sessions && json_text(token, "label")))
            json_object_del(roll->tokens, hash);
    }
}

/* A grant that its kind ignores would look like a limit, or like a right, and be neither. */
static gboolean check_grants(const json_t *entry, GError **error)
{
    gboolean is_operator = json_text_is(entry, "kind", kind_name(OPERATOR));
    if (!is_operator && json_array_size(json_object_get(entry, "workflows")) +
                            json_array_size(json_object_get(entry, "projects")))
        return fail(error, CADRE_ERROR_INPUT, _("Only an operator is limited to workflows and projects."));
    return is_operator || json_text_is(entry, "kind", kind_name(DEVICE)) ||
           json_array_size(json_object_get(entry, "roles")) == 0 ||
           fail(error, CADRE_ERROR_INPUT, _("Only an operator or a device is granted roles."));
}

/* The names of accounts become those of folders, which some disks compare without case. */
static gboolean check_name_is_free(const Roll *roll, const char *name, GError **error)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    const char *other;
    json_t *entry;
    json_object_foreach (roll->accounts, other, entry) {
        g_autofree char *other_folded = g_utf8_casefold(other, -1);
        if (g_str_equal(folded, other_folded))
            return fail(error, CADRE_ERROR_INPUT, _("There is an account %s already."), other);
    }
    return TRUE;
}

static gboolean check_roles(const Config *config, const json_t *names, GError **error)
{
    json_each (name, names) {
        g_autoptr(Role) role = rights_role(config, json_string_value(name), NULL, NULL, error);
        if (!role)
            return FALSE;
    }
    return TRUE;
}

/* Grants belong to a kind, so a new kind keeps only the password. */
static void keep_the_rest(json_t *entry, json_t *stored)
{
    if (!json_text(entry, "kind") || json_text_is(stored, "kind", json_text(entry, "kind")))
        json_object_update_missing(entry, stored);
    else if (!json_text(entry, "password"))
        json_set_text(entry, "password", json_text(stored, "password"));
}

json_t *accounts_put(const Config *config, const char *name, const json_t *changes, gboolean is_new,
                     GError **error)
{
    g_autoptr(json_t) entry = json_deep_copy(changes);
    g_auto(Roll) roll = ROLL_CLOSED;
    if (!hash_in_place(entry, error) || !roll_open(&roll, config->workspace, error))
        return NULL;
    g_autoptr(json_t) before = is_new ? NULL : roll_record(&roll, name, error);
    if (is_new ? !check_name_is_free(&roll, name, error) : !before)
        return NULL;
    keep_the_rest(entry, json_object_get(roll.accounts, name));
    if (!roll_check_entry(name, entry, error) || !check_grants(entry, error) ||
        !check_roles(config, json_object_get(changes, "roles"), error))
        return NULL;
    if (json_text(changes, "password"))
        drop_tokens(&roll, name, TRUE);
    json_object_set(roll.accounts, name, entry);
    return roll_save(&roll, error) ? roll_record(&roll, name, error) : NULL;
}

gboolean accounts_remove(const char *workspace, const char *name, GError **error)
{
    g_auto(Roll) roll = ROLL_CLOSED;
    g_autoptr(json_t) record = roll_open(&roll, workspace, error) ? roll_record(&roll, name, error) : NULL;
    if (!record || !roll_check_entry(name, json_object_get(roll.accounts, name), error))
        return FALSE;
    drop_tokens(&roll, name, FALSE);
    json_object_del(roll.accounts, name);
    return roll_save(&roll, error);
}

gboolean accounts_sign_out(const char *workspace, const char *name, GError **error)
{
    g_auto(Roll) roll = ROLL_CLOSED;
    g_autoptr(json_t) record = roll_open(&roll, workspace, error) ? roll_record(&roll, name, error) : NULL;
    g_autofree char *key = g_build_filename(workspace, "private", OWNER_KEY, NULL);
    if (!record || (g_str_equal(name, OWNER) && !files_remove(key, error)))
        return FALSE;
    drop_tokens(&roll, name, TRUE);
    return roll_save(&roll, error);
}

char *owner_key(const char *workspace, GError **error)
{
    return vault_key(workspace, OWNER_KEY, error);
}

static json_t *listed(const Roll *roll, const char *name)
{
    json_t *record = roll_record(roll, name, NULL);
    json_t *tokens = json_array();
    json_int_t sessions = 0;
    const char *hash;
    json_t *token;
    json_object_foreach (roll->tokens, hash, token) {
        if (json_text_is(token, "account", name) && json_text(token, "label"))
            json_array_append(tokens, token);
        else
            sessions += json_text_is(token, "account", name);
    }
    json_object_update_new(record, json_pack("{so sI}", "tokens", tokens, "sessions", sessions));
    return record;
}

json_t *accounts_list(const char *workspace, GError **error)
{
    g_auto(Roll) roll = ROLL_CLOSED;
    if (!roll_open(&roll, workspace, error))
        return NULL;
    json_t *list = json_pack("[o]", listed(&roll, OWNER));
    const char *name;
    json_t *entry;
    json_object_foreach (roll.accounts, name, entry)
        json_array_append_new(list, listed(&roll, name));
    return list;
}
