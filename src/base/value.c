#include "base/value.h"

char *value_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
}

gboolean value_nests_beyond(const json_t *value, int levels)
{
    if (levels == 0)
        return json_is_array(value) || json_is_object(value);
    json_each (item, value)
        if (value_nests_beyond(item, levels - 1))
            return TRUE;
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if (value_nests_beyond(member, levels - 1))
            return TRUE;
    return FALSE;
}
