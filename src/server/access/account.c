#include "server/access/account.h"

#include "config/roles.h"

static const char *const kind_names[] = {"admin", "operator", "viewer", "device"};

const char *kind_name(Kinds kind)
{
    return kind_names[g_bit_nth_lsf(kind, -1)];
}

static Kinds kind_of(const json_t *record)
{
    for (guint i = 0; i < G_N_ELEMENTS(kind_names); i++)
        if (json_text_is(record, "kind", kind_names[i]))
            return 1 << i;
    return STRANGER;
}

Account *account_new(const json_t *record)
{
    Account account = {g_strdup(json_text(record, "name")), kind_of(record), json_deep_copy(record)};
    return g_memdup2(&account, sizeof account);
}

void account_free(Account *account)
{
    g_free(account->name);
    json_decref(account->record);
    g_free(account);
}

/* What follows `prefix`; NULL where `text` is NULL or starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    return text && g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static gboolean has_role(const Account *account, const char *name)
{
    json_each (role, json_object_get(account->record, "roles"))
        if (name && role_names_equal(json_string_value(role), name))
            return TRUE;
    return FALSE;
}

static gboolean is_granted(const Account *account, const char *list, const char *name)
{
    return name && json_has_text(json_object_get(account->record, list), name);
}

gboolean account_may(const Account *account, Right right, const char *scope)
{
    if (account->kind & (ADMIN | STRANGER))
        return account->kind == ADMIN;
    if (account->kind == VIEWER)
        return right == RIGHT_SEE && !after(scope, SCOPE_THREAD) && !g_str_equal(scope, SCOPE_ADMIN);
    const char *role_of_own_thread = after(after(after(scope, SCOPE_THREAD), account->name), ":");
    if (has_role(account, after(scope, SCOPE_ROLE)) || has_role(account, role_of_own_thread))
        return TRUE;
    return account->kind == OPERATOR && (is_granted(account, "workflows", after(scope, SCOPE_WORKFLOW)) ||
                                         is_granted(account, "projects", after(scope, SCOPE_PROJECT)));
}

gboolean account_may_named(const Account *account, Right right, const char *prefix, const char *name)
{
    g_autofree char *scope = g_strconcat(prefix, name, NULL);
    return account_may(account, right, scope);
}
