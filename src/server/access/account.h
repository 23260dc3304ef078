/* Who is calling, and what they may do. Rights are over the scopes of board/scope.h. */
#pragma once

#include "base/json.h"
#include "board/scope.h"

/* The admin that the link signs in. It has no password, and is in no file. */
#define OWNER "owner"

typedef enum {
    ADMIN = 1 << 0,
    OPERATOR = 1 << 1, /* works in its workflows and projects, and talks to its roles */
    VIEWER = 1 << 2,   /* sees everything but conversations, and changes nothing */
    DEVICE = 1 << 3,   /* talks to its roles */
    STRANGER = 1 << 4, /* is not signed in */

    WORKERS = ADMIN | OPERATOR,
    READERS = ADMIN | OPERATOR | VIEWER,
    TALKERS = ADMIN | OPERATOR | DEVICE,
    SIGNED_IN = READERS | DEVICE,
    ANYONE = SIGNED_IN | STRANGER,
} Kinds;

typedef enum {
    RIGHT_SEE,
    RIGHT_CHANGE, /* of a role: to talk to it; of a workflow: to run it, and steer its instances */
} Right;

/* It owns its members. */
typedef struct {
    char *name;
    Kinds kind;
    json_t *record; /* {"name", "kind", "workflows": [], "projects": [], "roles": []} */
} Account;

/* `record` is borrowed. */
Account *account_new(const json_t *record);
void account_free(Account *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Account, account_free)

/* "admin" and so on, for one kind. */
const char *kind_name(Kinds kind);

gboolean account_may(const Account *account, Right right, const char *scope);

/* The same for `prefix` (SCOPE_WORKFLOW, SCOPE_PROJECT or SCOPE_ROLE) and a name. */
gboolean account_may_named(const Account *account, Right right, const char *prefix, const char *name);
