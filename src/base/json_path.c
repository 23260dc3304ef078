#include "base/json_path.h"

json_t *json_at(const json_t *value, const char *path)
{
    gsize length = strcspn(path, "/");
    json_t *member = json_is_array(value) && g_ascii_isdigit(*path)
                         ? json_array_get(value, g_ascii_strtoull(path, NULL, 10))
                         : json_object_getn(value, path, length);
    return member && path[length] ? json_at(member, path + length + 1) : member;
}
