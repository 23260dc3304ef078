/* The personal data of one task. Phone numbers, national ids, card numbers, mail addresses and the values of
 * declared fields become placeholders such as [masked:phone:3fa9c2d1]. A value has the same placeholder
 * throughout a workspace, but only a task that has met the value can restore it.
 *
 * The values are in private/masked/TASK.jsonl, and on disk before their placeholders are handed out. Safe
 * from any thread. Arguments are borrowed, and the caller owns each result. */
#pragma once

#include "base/json.h"

typedef struct Vault Vault;

/* `fields` lists the names of the declared fields, and may be NULL. Only the host may mask. */
Vault *vault_open(const char *workspace, const char *task, const json_t *fields, GError **error);
void vault_close(Vault *vault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vault, vault_close)

json_t *vault_mask(Vault *vault, const json_t *value, GError **error);

/* The same for the parts of a journal's event that hold what a person, a model or a tool said. */
json_t *vault_mask_event(Vault *vault, const json_t *event, GError **error);

/* Puts back the values whose kind or field is in the list `allowed`. NULL, or "all" in it, allows all. */
json_t *vault_restore(Vault *vault, const json_t *value, const json_t *allowed);

/* `text` with asterisks for each placeholder whose kind is not in `kept`, which may be NULL. */
char *vault_blank(const char *text, const json_t *kept);

/* A placeholder in `value`, or what a model has left of one; NULL if there is none. `vault` may be NULL. */
char *vault_find_placeholder(Vault *vault, const json_t *value);

/* The random key in private/NAME, as text. It is made on first use. */
char *vault_key(const char *workspace, const char *name, GError **error);
