#include "base/secrets.h"

/* Local servers take placeholder keys such as "none", and masking those would mangle ordinary text. */
enum {
    SHORTEST_SECRET = 8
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

static void mask_string(json_t *string)
{
    const char *secret;
    json_t *mask;
    json_object_foreach (masks, secret, mask) {
        if (!strstr(json_string_value(string), secret))
            continue;
        g_autoptr(GString) text = g_string_new(json_string_value(string));
        g_string_replace(text, secret, json_string_value(mask), 0);
        json_string_set(string, text->str);
    }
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
    mask_in_place(copy);
    G_UNLOCK(masks);
    return copy;
}
