#include "config/keys.h"

#include "base/error.h"
#include "base/secrets.h"
#include "config/origin.h"

json_t *keys_load(const char *workspace, GError **error)
{
    g_autofree char *path = g_build_filename(workspace, "private", "keys", NULL);
    g_autofree char *text = typed_file(path, error);
    if (!text)
        return NULL;
    g_autoptr(GRegex) assignment = g_regex_new(
        "^(?:export\\s+)?([A-Za-z_][A-Za-z0-9_]*)\\s*=\\s*([\"']?)([!#-&(-~]*)\\2(?:\\s+#.*)?$", 0, 0, NULL);
    g_autoptr(json_t) keys = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        g_autoptr(GMatchInfo) match = NULL;
        if (!*line || *line == '#')
            continue;
        if (!g_regex_match(assignment, line, 0, &match)) {
            fail_at(error, path, i + 1,
                    _("Write each key as NAME=value, in plain ASCII and without spaces."));
            return NULL;
        }
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        json_set_text(keys, parts[1], parts[3]);
        secrets_add(parts[1], parts[3]);
    }
    return g_steal_pointer(&keys);
}

char *keys_find(const json_t *keys, const char *name)
{
    if (!name)
        return NULL;
    const char *variable = g_getenv(name);
    g_autofree char *key = g_strdup(variable && *variable ? variable : json_text_or_empty(keys, name));
    secrets_add(name, g_strstrip(key));
    return *key ? g_steal_pointer(&key) : NULL;
}

static void find_under(const json_t *keys, json_t *value, gboolean names_keys)
{
    if (names_keys)
        g_free(keys_find(keys, json_string_value(value)));
    json_each (item, value)
        find_under(keys, item, names_keys);
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member)
        find_under(keys, member, names_keys || g_str_has_suffix(name, "_env"));
}

void keys_find_all(const json_t *keys, json_t *settings)
{
    find_under(keys, settings, FALSE);
}
