#include "journal/vault.h"

#include "base/error.h"
#include "base/files.h"
#include "journal/journal.h"
#include "journal/personal.h"

#include <sodium.h>

#define OPENING "[masked:"

enum {
    DIGITS = 8,
    SHORTEST_KNOWN = 3, /* bytes of a declared value that is also looked for in other text */
};

struct Vault {
    GMutex lock;
    char *workspace, *path, *key;
    json_t *fields;
    json_t *values;  /* a placeholder, to its value */
    json_t *known;   /* the first bytes of declared values, to {value: placeholder} */
    json_t *unsaved; /* the part of `values` that is not on disk yet */
    GError *trouble; /* with the key, while masking */
};

char *vault_key(const char *workspace, const char *name, GError **error)
{
    G_LOCK_DEFINE_STATIC(making);
    g_autofree char *folder = g_build_filename(workspace, "private", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    guchar random[32];
    char made[2 * sizeof random + 1];
    G_LOCK(making);
    gboolean exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!exists && sodium_init() >= 0 && files_make_folder(folder, 0700, error)) {
        randombytes_buf(random, sizeof random);
        exists = g_file_set_contents_full(path, sodium_bin2hex(made, sizeof made, random, sizeof random), -1,
                                          G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600,
                                          error);
    }
    G_UNLOCK(making);
    char *key = NULL;
    if (exists && g_file_get_contents(path, &key, NULL, error) && !*g_strstrip(key)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is empty. Remove it, and a new key is made."), path);
        g_clear_pointer(&key, g_free);
    }
    return key;
}

/* The length of the placeholder that starts at `at`, or 0. */
static gsize placeholder_length(const char *at)
{
    if (strncmp(at, OPENING, strlen(OPENING)) != 0)
        return 0;
    gsize length = 1 + strcspn(at + 1, "[]\n");
    return at[length] == ']' ? length + 1 : 0;
}

static char *kind_of(const char *placeholder)
{
    return g_strndup(placeholder + strlen(OPENING), strcspn(placeholder + strlen(OPENING), ":"));
}

static void remember(Vault *vault, const char *placeholder, json_t *value)
{
    json_object_set(vault->values, placeholder, value);
    g_autofree char *kind = kind_of(placeholder);
    const char *text = json_string_value(value);
    if (!text || strlen(text) < SHORTEST_KNOWN || !json_has_text(vault->fields, kind))
        return;
    if (!json_object_getn(vault->known, text, SHORTEST_KNOWN))
        json_object_setn_new_nocheck(vault->known, text, SHORTEST_KNOWN, json_object());
    json_set_text(json_object_getn(vault->known, text, SHORTEST_KNOWN), text, placeholder);
}

Vault *vault_open(const char *workspace, const char *task, const json_t *fields, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/private/masked/%s.jsonl", workspace, task);
    g_autoptr(json_t) events = journal_read(path, error);
    if (!events)
        return NULL;
    Vault *vault = g_new(Vault, 1);
    *vault = (Vault){.workspace = g_strdup(workspace),
                     .path = g_steal_pointer(&path),
                     .fields = json_deep_copy(fields),
                     .values = json_object(),
                     .known = json_object(),
                     .unsaved = json_object()};
    g_mutex_init(&vault->lock);
    const char *placeholder;
    json_t *value;
    json_each (event, events)
        json_object_foreach (json_object_get(event, "values"), placeholder, value)
            remember(vault, placeholder, value);
    return vault;
}

void vault_close(Vault *vault)
{
    json_t *values[] = {vault->fields, vault->values, vault->known, vault->unsaved};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_mutex_clear(&vault->lock);
    g_free(vault->workspace);
    g_free(vault->path);
    g_free(vault->key);
    g_free(vault);
}

/* The digits are keyed, or anyone could try every phone number. Two values never share a placeholder. */
static char *placeholder_for(Vault *vault, const char *kind, json_t *value)
{
    if (!vault->key &&
        (vault->trouble || !(vault->key = vault_key(vault->workspace, "mask.key", &vault->trouble))))
        return g_strdup("");
    g_autofree char *text = json_to_text(value);
    g_autofree char *digits = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)vault->key,
                                                        strlen(vault->key), text, -1);
    for (int length = DIGITS;; length++) {
        g_autofree char *placeholder = g_strdup_printf(OPENING "%s:%.*s]", kind, length, digits);
        if (!json_object_get(vault->values, placeholder)) {
            remember(vault, placeholder, value);
            json_object_set(vault->unsaved, placeholder, value);
        }
        if (json_equal(json_object_get(vault->values, placeholder), value))
            return g_steal_pointer(&placeholder);
    }
}

static char *stand_in(const char *kind, const char *found, gpointer vault)
{
    g_autoptr(json_t) value = json_string(found);
    return placeholder_for(vault, kind, value);
}

/* The longest declared value that stands at `at` as a whole word, or NULL. */
static const char *known_at(const Vault *vault, const char *text, const char *at)
{
    if (strnlen(at, SHORTEST_KNOWN) < SHORTEST_KNOWN ||
        (at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(*at)))
        return NULL;
    const char *longest = NULL;
    const char *value;
    json_t *placeholder;
    json_object_foreach (json_object_getn(vault->known, at, SHORTEST_KNOWN), value, placeholder) {
        gsize length = strlen(value);
        if (strncmp(at, value, length) == 0 &&
            !(g_ascii_isalnum(at[length - 1]) && g_ascii_isalnum(at[length])) &&
            (!longest || length > strlen(longest)))
            longest = value;
    }
    return longest;
}

static void append_masked(Vault *vault, GString *out, const char *from, const char *until)
{
    g_autofree char *plain = g_strndup(from, (gsize)(until - from));
    g_autofree char *masked = personal_replace(plain, stand_in, vault);
    g_string_append(out, masked);
}

static char *mask_text(Vault *vault, const char *text)
{
    GString *out = g_string_new(NULL);
    const char *rest = text;
    const char *at = text;
    while (*at) {
        gsize length = placeholder_length(at);
        const char *known = length ? NULL : known_at(vault, text, at);
        if (!length && !known) {
            at = g_utf8_next_char(at);
            continue;
        }
        g_autofree char *placeholder =
            known ? g_strdup(json_text(json_object_getn(vault->known, at, SHORTEST_KNOWN), known))
                  : g_strndup(at, length);
        length = known ? strlen(known) : length;
        append_masked(vault, out, rest, at);
        g_string_append(out, placeholder);
        rest = at += length;
    }
    append_masked(vault, out, rest, at);
    return g_string_free(out, FALSE);
}

/* A new value for a key, a string or a number. `field` is the declared field that it is in, or NULL. */
typedef json_t *Change(Vault *vault, json_t *value, const char *field, gconstpointer data);

static json_t *changed(Vault *vault, json_t *value, const char *field, Change *change, gconstpointer data)
{
    if (json_is_string(value) || json_is_number(value))
        return change(vault, value, field, data);
    json_t *copy = json_is_object(value) ? json_object() : json_is_array(value) ? json_array() : value;
    json_each (item, value)
        json_array_append_new(copy, changed(vault, item, field, change, data));
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        g_autoptr(json_t) name = json_string(key);
        g_autoptr(json_t) other = json_has_text(vault->fields, key) ? NULL : change(vault, name, NULL, data);
        json_object_set_new(copy, json_is_string(other) ? json_string_value(other) : key,
                            changed(vault, member, field || other ? field : key, change, data));
    }
    return copy;
}

static json_t *taken_string(char *text)
{
    g_autofree char *owned = text;
    return json_string_nocheck(owned);
}

static json_t *mask_declared(Vault *vault, json_t *value, const char *field,
                             G_GNUC_UNUSED gconstpointer unused)
{
    const char *text = json_string_value(value);
    if (!field || (text && placeholder_length(text) == strlen(text)))
        return json_incref(value);
    return taken_string(placeholder_for(vault, field, value));
}

static char *stand_in_for_number(const char *kind, const char *found, gpointer vault)
{
    g_autoptr(json_t) value = json_integer(g_ascii_strtoll(found, NULL, 10));
    return placeholder_for(vault, kind, value);
}

static json_t *mask_found(Vault *vault, json_t *value, G_GNUC_UNUSED const char *field,
                          G_GNUC_UNUSED gconstpointer unused)
{
    if (json_is_string(value))
        return taken_string(mask_text(vault, json_string_value(value)));
    g_autofree char *digits = g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    g_autofree char *masked = personal_replace(digits, stand_in_for_number, vault);
    return placeholder_length(masked) ? json_string(masked) : json_incref(value);
}

static gboolean save(Vault *vault, GError **error)
{
    if (vault->trouble) {
        g_propagate_error(error, g_steal_pointer(&vault->trouble));
        return FALSE;
    }
    if (json_object_size(vault->unsaved) == 0)
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(vault->path);
    g_autoptr(json_t) event = json_pack("{ss sO}", "type", "masked", "values", vault->unsaved);
    g_autoptr(Journal) journal =
        files_make_folder(folder, 0700, error) ? journal_open(vault->path, error) : NULL;
    g_autoptr(json_t) written = journal ? journal_append(journal, event, error) : NULL;
    return written && journal_sync(journal, error) && json_object_clear(vault->unsaved) == 0;
}

json_t *vault_mask(Vault *vault, const json_t *value, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->lock);
    /* Declared values go first, so that they are known wherever else they stand. */
    g_autoptr(json_t) declared = changed(vault, (json_t *)value, NULL, mask_declared, NULL);
    g_autoptr(json_t) masked = changed(vault, declared, NULL, mask_found, NULL);
    return save(vault, error) ? g_steal_pointer(&masked) : NULL;
}

static gboolean mask_said(Vault *vault, json_t *part, GError **error)
{
    static const char *const said[] = {"text",      "content",     "reasoning", "summary",  "note",
                                       "arguments", "reason",      "result",    "failed",   "evidence",
                                       "next",      "uncertainty", "data",      "feedback", NULL};
    json_each (item, part)
        if (!mask_said(vault, item, error))
            return FALSE;
    const char *key;
    json_t *member;
    json_object_foreach (part, key, member) {
        gboolean is_masked = g_strv_contains(said, key)
                                 ? json_object_set_new(part, key, vault_mask(vault, member, error)) == 0
                                 : mask_said(vault, member, error);
        if (!is_masked)
            return FALSE;
    }
    return TRUE;
}

json_t *vault_mask_event(Vault *vault, const json_t *event, GError **error)
{
    g_autoptr(json_t) copy = json_deep_copy(event);
    return mask_said(vault, copy, error) ? g_steal_pointer(&copy) : NULL;
}

static gboolean is_listed(const char *placeholder, const json_t *kinds)
{
    g_autofree char *kind = kind_of(placeholder);
    return json_has_text(kinds, kind) || json_has_text(kinds, "all");
}

char *vault_blank(const char *text, const json_t *kept)
{
    GString *out = g_string_new(NULL);
    for (const char *at; (at = strstr(text, OPENING));) {
        gsize length = MAX(placeholder_length(at), strlen(OPENING));
        gboolean stays = placeholder_length(at) && is_listed(at, kept);
        g_string_append_len(g_string_append_len(out, text, at - text), stays ? at : "***",
                            stays ? (gssize)length : -1);
        text = at + length;
    }
    return g_string_free(g_string_append(out, text), FALSE);
}

static json_t *restore(Vault *vault, json_t *value, const char *field, gconstpointer allowed)
{
    const char *text = json_string_value(value);
    if (!text || !strstr(text, OPENING))
        return json_incref(value);
    GString *out = g_string_new(NULL);
    for (const char *at; (at = strstr(text, OPENING));) {
        json_t *real = !allowed || is_listed(at, allowed)
                           ? json_object_getn(vault->values, at, placeholder_length(at))
                           : NULL;
        /* A declared value may itself have been made from placeholders. */
        g_autoptr(json_t) whole = real ? restore(vault, real, field, allowed) : NULL;
        if (whole && placeholder_length(at) == json_string_length(value)) {
            g_string_free(out, TRUE);
            return g_steal_pointer(&whole);
        }
        g_autofree char *number = json_is_number(whole) ? json_to_text(whole) : NULL;
        g_string_append_len(out, text, at - text);
        g_string_append(out, number ? number : whole ? json_string_value(whole) : "[");
        text = at + (whole ? placeholder_length(at) : 1);
    }
    return taken_string(g_string_free(g_string_append(out, text), FALSE));
}

json_t *vault_restore(Vault *vault, const json_t *value, const json_t *allowed)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->lock);
    return json_object_size(vault->values) ? changed(vault, (json_t *)value, NULL, restore, allowed)
                                           : json_deep_copy(value);
}

char *vault_find_placeholder(Vault *vault, const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    const char *at = strstr(text, OPENING);
    if (at || !vault)
        return at ? g_strndup(at, MAX(placeholder_length(at), strlen(OPENING))) : NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&vault->lock);
    const char *placeholder;
    json_t *real;
    json_object_foreach (vault->values, placeholder, real) {
        g_autofree char *digits = g_strndup(strrchr(placeholder, ':') + 1, DIGITS);
        /* Eight figures without a letter may be an ordinary number, so they need their colon. */
        g_autofree char *remnant = g_strconcat(strpbrk(digits, "abcdef") ? "" : ":", digits, NULL);
        if (strstr(text, remnant))
            return g_strdup(placeholder);
    }
    return NULL;
}
