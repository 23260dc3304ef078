#include "base/json.h"

const char *json_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_text_or_empty(const json_t *object, const char *key)
{
    const char *text = json_text(object, key);
    return text ? text : "";
}

gint64 json_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

gboolean json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

gboolean json_text_is(const json_t *object, const char *key, const char *value)
{
    return g_strcmp0(json_text(object, key), value) == 0;
}

gboolean json_has_text(const json_t *array, const char *value)
{
    json_each (item, array)
        if (g_strcmp0(json_string_value(item), value) == 0)
            return TRUE;
    return FALSE;
}

static json_t *valid_string(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

void json_set_text(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(object, key, valid_string(value));
}

void json_append_text(json_t *array, const char *value)
{
    if (value)
        json_array_append_new(array, valid_string(value));
}

json_t *json_from_strv(const char *const *strings)
{
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_append_text(array, *strings);
    return array;
}

GStrv json_to_strv(const json_t *strings)
{
    GStrv copy = g_new0(char *, json_array_size(strings) + 1);
    json_each (item, strings)
        copy[item_index] = g_strdup(json_string_value(item));
    return copy;
}

char *json_join(const json_t *strings, const char *separator)
{
    GString *joined = g_string_new(NULL);
    json_each (item, strings)
        g_string_append_printf(joined, "%s%s", item_index ? separator : "", json_string_value(item));
    return g_string_free(joined, FALSE);
}

char *json_to_text(const json_t *value)
{
    /* Fifteen digits print 0.1 as people wrote it. GLib allocates with malloc, so g_free is right. */
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}
