#include "tools/levels.h"

#include "config/policy.h"

static const char *const names[] = {
    [LEVEL_APPROVAL] = "approval", [LEVEL_WRITE] = "write", [LEVEL_READ] = "read"};

const char *level_name(Level level)
{
    return names[level];
}

Level level_from_name(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(names[i], name) == 0)
            return (Level)i;
    return LEVEL_APPROVAL;
}

Level level_configured(const Config *config, const char *tool, Level otherwise)
{
    json_t *levels = json_object_get(config->settings, "levels");
    Level strictest = LEVEL_READ;
    gboolean is_set = FALSE;
    const char *pattern;
    json_t *level;
    json_object_foreach (levels, pattern, level) {
        if (g_ascii_strcasecmp(pattern, tool) == 0)
            return level_from_name(json_string_value(level));
        if (policy_entry_names(pattern, tool)) {
            strictest = MIN(strictest, level_from_name(json_string_value(level)));
            is_set = TRUE;
        }
    }
    return is_set ? strictest : otherwise;
}
