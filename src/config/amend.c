#include "config/amend.h"

#include "base/error.h"
#include "base/files.h"
#include "config/settings.h"
#include "config/team.h"
#include "config/toml.h"

/* What follows a key, up to any comment: a string, a list, or a bare word. */
#define VALUE "(\"(?:[^\"\\\\\\n]|\\\\.)*\"|'[^'\\n]*'|\\[(?:(?1)|#.*|[\\s,])*+\\]|[\\w.+-]+)"

static GMutex lock;

/* Where the pattern's `group` is in the first match from `from` on. */
static gboolean locate(const GString *text, const char *pattern, int from, int group, int *start, int *end)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, text->str, -1, from, 0, &match, NULL) &&
           g_match_info_fetch_pos(match, group, start, end);
}

/* The offset just after the table's header, which is added if need be. */
static int open_table(GString *text, const char *table)
{
    g_autofree char *name = g_regex_escape_string(table, -1);
    g_autofree char *header = g_strdup_printf("^\\h*\\[\\h*%s\\h*\\].*\\n", name);
    int start;
    int end;
    if (locate(text, header, 0, 0, &start, &end))
        return end;
    g_string_append_printf(text, "%s[%s]\n", text->len ? "\n" : "", table);
    return (int)text->len;
}

/* A string in JSON is one in TOML too. Returns where the table's next new key goes. */
static int set_key(GString *text, const char *table, const char *key, const json_t *value, int place)
{
    g_autofree char *written = json_to_text(value);
    g_autofree char *name = g_regex_escape_string(key, -1);
    g_autofree char *pattern = g_strdup_printf("\\G(?:(?!\\h*\\[).*\\n)*?\\h*%s\\h*=\\h*" VALUE, name);
    int start;
    int end;
    if (locate(text, pattern, open_table(text, table), 1, &start, &end)) {
        g_string_insert(g_string_erase(text, start, end - start), start, written);
        return place;
    }
    g_autofree char *line = g_strdup_printf("%s = %s\n", key, written);
    g_string_insert(text, place, line);
    return place + (int)strlen(line);
}

static void apply(GString *text, json_t *changes)
{
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    const char *table;
    json_t *keys;
    json_object_foreach (changes, table, keys) {
        int place = open_table(text, table);
        const char *key;
        json_t *value;
        json_object_foreach (keys, key, value)
            place = set_key(text, table, key, value, place);
    }
}

static json_t *parse(const char *text)
{
    g_autoptr(json_t) lines = json_object();
    g_autofree char *problem = NULL;
    int line;
    return toml_parse(text, lines, &line, &problem);
}

/* TOML has other ways to write a table, such as inline, which `apply` does not know. */
static gboolean says_only(const char *before, const char *after, json_t *changes)
{
    g_autoptr(json_t) expected = parse(before);
    g_autoptr(json_t) found = parse(after);
    const char *table;
    json_t *keys;
    json_object_foreach (changes, table, keys) {
        g_autoptr(json_t) nested = json_deep_copy(keys);
        g_auto(GStrv) parts = g_strsplit(table, ".", -1);
        for (guint i = g_strv_length(parts); i > 0; i--)
            nested = json_pack("{so}", parts[i - 1], nested);
        json_object_update_recursive(expected, nested);
    }
    return json_equal(expected, found);
}

gboolean config_amend(const Config *config, const json_t *changes, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *path = g_build_filename(config->workspace, "config.toml", NULL);
    g_autofree char *team_path = g_build_filename(config->workspace, TEAM_FILE, NULL);
    g_autofree char *before = typed_file(path, error);
    g_autofree char *team = before ? typed_file(team_path, error) : NULL;
    if (!team)
        return FALSE;
    g_autoptr(GString) text = g_string_new(before);
    apply(text, (json_t *)changes);
    if (!says_only(before, text->str, (json_t *)changes)) {
        g_autofree char *wanted = json_to_text(changes);
        return fail(error, CADRE_ERROR_INPUT, _("%s could not be changed safely. Set this in it by hand: %s"),
                    path, wanted);
    }
    g_autoptr(Config) amended =
        config_parse(config->workspace, text->str, team, (const char *const *)config->tools, error);
    g_autofree char *real = files_real_path(path);
    return amended && files_save(real, text->str, -1, error);
}
