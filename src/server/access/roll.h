/* private/accounts.json, which the server and `cadre account` both change:
 *
 *   {"accounts": {NAME: {"kind", "workflows", "projects", "roles", "password"?: its Argon2id hash}},
 *    "tokens": {a token's hash: {"id", "account", "created", "label"?}}}
 *
 * A token without a label is a browser's session. Nothing in the file lets its reader sign in. */
#pragma once

#include "base/files.h"
#include "base/json.h"

/* It owns its members. Other writers wait until it is cleared. */
typedef struct {
    char *path;
    Fd lock;
    json_t *accounts, *tokens;
} Roll;

#define ROLL_CLOSED                                                                                          \
    {                                                                                                        \
        .lock = -1                                                                                           \
    }

char *roll_path(const char *workspace);

/* A missing file is an empty roll. */
gboolean roll_open(Roll *roll, const char *workspace, GError **error);
gboolean roll_save(const Roll *roll, GError **error);
void roll_clear(Roll *roll);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roll, roll_clear)

/* The record of an Account, the owner's too, owned by the caller. The error is G_IO_ERROR_NOT_FOUND. */
json_t *roll_record(const Roll *roll, const char *name, GError **error);

/* Fails unless `entry` could be one of "accounts", under that name. */
gboolean roll_check_entry(const char *name, const json_t *entry, GError **error);
