#include "base/secrets.h"

/* Local servers take placeholder keys such as "none", and masking those would mangle ordinary text. */
enum {
    SHORTEST_SECRET = 8,
    SHORTEST_PIECE = 10,
};

G_LOCK_DEFINE_STATIC(masks);
static json_t *masks; /* a secret's value, to the text that stands for it */

void secrets_add(const char *name, const char *value)
{
    if (!value || strlen(value) < SHORTEST_SECRET)
        return;
    G_LOCK(masks);
    if (!masks)
        masks = json_object();
    json_object_set_new(masks, value, json_sprintf("[secret:%s]", name));
    G_UNLOCK(masks);
}

/* A page or a clip may end inside a secret, so its start and its end are masked wherever either stands. */
static void mask_pieces(GString *text, const char *secret, const char *mask)
{
    gsize length = strlen(secret);
    g_autofree char *head = g_strndup(secret, SHORTEST_PIECE);
    const char *tail = secret + length - SHORTEST_PIECE;
    for (gsize from = 0; strstr(text->str + from, head); from += strlen(mask)) {
        from = (gsize)(strstr(text->str + from, head) - text->str);
        gsize size = SHORTEST_PIECE;
        while (size < length && text->str[from + size] == secret[size])
            size++;
        g_string_insert(g_string_erase(text, (gssize)from, (gssize)size), (gssize)from, mask);
    }
    for (gsize from = 0; strstr(text->str + from, tail); from += strlen(mask)) {
        from = (gsize)(strstr(text->str + from, tail) - text->str);
        gsize size = SHORTEST_PIECE;
        for (; size < length && from && text->str[from - 1] == secret[length - size - 1]; from--)
            size++;
        g_string_insert(g_string_erase(text, (gssize)from, (gssize)size), (gssize)from, mask);
    }
}

static void mask_string(json_t *string)
{
    g_autoptr(GString) text = g_string_new(json_string_value(string));
    const char *secret;
    json_t *mask;
    json_object_foreach (masks, secret, mask)
        g_string_replace(text, secret, json_string_value(mask), 0);
    json_object_foreach (masks, secret, mask)
        if (strlen(secret) >= 2 * (gsize)SHORTEST_PIECE && g_str_is_ascii(secret))
            mask_pieces(text, secret, json_string_value(mask));
    json_string_set(string, text->str);
}

static void mask_in_place(json_t *value)
{
    const char *key;
    json_t *member;
    if (json_is_string(value))
        mask_string(value);
    json_object_foreach (value, key, member)
        mask_in_place(member);
    json_each (item, value)
        mask_in_place(item);
}

json_t *secrets_mask(const json_t *value)
{
    json_t *copy = json_deep_copy(value);
    G_LOCK(masks);
    if (masks)
        mask_in_place(copy);
    G_UNLOCK(masks);
    return copy;
}
