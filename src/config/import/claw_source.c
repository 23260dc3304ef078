/* Reading openclaw.json, and telling its keys from its settings. */
#include "config/import/claw.h"

#include "base/secrets.h"

enum {
    MOST_INCLUDE_DEPTH = 10,
    MOST_INCLUDES = 100,
};

#define KEY_WORD "(?:key|token|secret|passw|pwd|auth|bearer|credential|cookie)"
#define RANDOM_RUN "(?=[\\w+=-]{0,200}[0-9])(?=[\\w+=-]{0,200}[A-Za-z])[A-Za-z0-9_+=-]"
#define VARIABLE "\\$\\{([A-Z_][A-Z0-9_]*)\\}"

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

json_t *claw_at(const json_t *value, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    return (json_t *)value;
}

void claw_use(json_t *value, const char *paths)
{
    g_auto(GStrv) each = g_strsplit(paths, " ", -1);
    for (char **path = each; *path; path++) {
        const char *dot = strrchr(*path, '.');
        g_autofree char *table = g_strndup(*path, dot ? (gsize)(dot - *path) : 0);
        json_object_del(claw_at(value, table), dot ? dot + 1 : *path);
    }
}

json_t *claw_setting(const Claw *claw, const Agent *agent, const char *path)
{
    json_t *own = claw_at(agent->entry, path);
    return own ? own : claw_at(claw_at(claw->original, "agents.defaults"), path);
}

json_t *claw_table(Claw *claw, const char *group, const char *name)
{
    json_object_update_missing_new(claw->tables, json_pack("{s{}}", group));
    json_t *table = json_object_get(claw->tables, group);
    if (name)
        json_object_update_missing_new(table, json_pack("{s{}}", name));
    return name ? json_object_get(table, name) : table;
}

/* Later values win, but nothing that was denied is forgotten. */
static void merge(json_t *into, json_t *later)
{
    const char *key;
    json_t *value;
    json_object_foreach (later, key, value) {
        json_t *present = json_object_get(into, key);
        if (json_is_object(present) && json_is_object(value))
            merge(present, value);
        else if (!g_str_equal(key, "deny") || json_array_extend(present, value) != 0)
            json_object_set(into, key, value);
    }
}

static gboolean expand(json_t *value, const char *folder, int depth, int *count, GError **error);

static gboolean include(json_t *into, const char *name, const char *folder, int depth, int *count,
                        GError **error)
{
    g_autofree char *path = config_path(folder, name ? name : "");
    if (depth > MOST_INCLUDE_DEPTH || ++*count > MOST_INCLUDES)
        return fail(error, CADRE_ERROR_INPUT,
                    _("%s: $include goes more than %d deep, or names more than %d files."), path,
                    MOST_INCLUDE_DEPTH, MOST_INCLUDES);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, CADRE_ERROR_INPUT, _("There is no file %s."), path);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(json_t) file = import_read_json(path, error);
    if (!file || !expand(file, parent, depth + 1, count, error))
        return FALSE;
    merge(into, file);
    return TRUE;
}

static gboolean expand(json_t *value, const char *folder, int depth, int *count, GError **error)
{
    json_each (item, value)
        if (!expand(item, folder, depth, count, error))
            return FALSE;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (!expand(member, folder, depth, count, error))
            return FALSE;
    json_t *given = json_object_get(value, "$include");
    g_autoptr(json_t) names = json_is_array(given) ? json_incref(given) : json_pack("[O*]", given);
    g_autoptr(json_t) whole = json_object();
    json_each (name, names)
        if (!include(whole, json_string_value(name), folder, depth, count, error))
            return FALSE;
    if (json_object_del(value, "$include") == 0) {
        merge(whole, value);
        json_object_update(value, whole);
    }
    return TRUE;
}

gboolean claw_names_key(const char *name)
{
    return matches(KEY_WORD "|(^|_)pat$", name);
}

static gboolean claw_may_hold_key(const char *text)
{
    g_autoptr(json_t) value = json_string(text);
    g_autoptr(json_t) masked = secrets_mask(value);
    return !json_equal(value, masked) ||
           matches("^-[\\w-]*" KEY_WORD "|" KEY_WORD
                   "\\w*[\"']?[=:]|bearer |://[^/\\s]*@|://\\S*\\?|(?<![\\w-])sk-\\w",
                   text) ||
           matches("(?=[a-z]{0,40}[0-9])(?=[0-9]{0,40}[a-z])[a-z0-9]{20}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-",
                   text);
}

void claw_note_keys(const char *text)
{
    g_autoptr(GRegex) keys = g_regex_new(
        "(?|\\b((?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|AKIA|AIza|hf_)" RANDOM_RUN "{16,})|"
        "(?i:" KEY_WORD "|密钥|密码|令牌)\\w{0,20}[\"'`*]{0,3}\\s{0,3}[:=： ][\\s\"'`*]{0,4}(" RANDOM_RUN
        "{20,})|"
        "PRIVATE KEY-----\\s*([A-Za-z0-9+/=\\s]+))",
        0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(keys, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *key = g_match_info_fetch(match, 1);
        secrets_add("KEY", key);
    }
}

static void note_keys_under(json_t *value, const char *name)
{
    const char *text = json_string_value(value);
    if (text && matches("(key|token|secret|password|authorization)$", name) &&
        !matches("\\$\\{|^[A-Z_]+$|^\\w+-local$|^ollama|^lm-?studio$", text))
        secrets_add("KEY", g_str_has_prefix(text, "Bearer ") ? text + strlen("Bearer ") : text);
    if (text)
        claw_note_keys(text);
    json_each (item, value)
        note_keys_under(item, name);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        note_keys_under(member, key);
}

static gboolean fill_variable(const GMatchInfo *match, GString *out, gpointer is_sound)
{
    g_autofree char *escape = g_match_info_fetch(match, 1);
    g_autofree char *name = g_match_info_fetch(match, 2);
    const char *value = claw_names_key(name) ? NULL : g_getenv(name);
    if (*escape)
        g_string_append_printf(out, "${%s}", name);
    else if (value && g_utf8_validate(value, -1, NULL))
        g_string_append(out, value);
    else
        *(gboolean *)is_sound = FALSE;
    return FALSE;
}

char *claw_plain_text(const json_t *value)
{
    gboolean is_sound = json_is_string(value);
    g_autoptr(GRegex) variable = g_regex_new("(\\$?)" VARIABLE, 0, 0, NULL);
    g_autofree char *text = is_sound ? g_regex_replace_eval(variable, json_string_value(value), -1, 0, 0,
                                                            fill_variable, &is_sound, NULL)
                                     : NULL;
    return text && is_sound && !claw_may_hold_key(text) ? g_steal_pointer(&text) : NULL;
}

char *claw_key_variable(Claw *claw, const json_t *secret, const char *otherwise, const char *place)
{
    const char *text = json_is_string(secret) ? json_string_value(secret) : "";
    g_auto(GStrv) parts =
        g_regex_split_simple("^(?|(?:Bearer )?" VARIABLE "|([A-Z][A-Z_]*_(?:KEY|TOKEN)))$", text, 0, 0);
    if (parts[0] && parts[1])
        return g_strdup(parts[1]);
    if (json_text_is(secret, "source", "env") &&
        matches("^[A-Z_][A-Z0-9_]*$", json_text_or_empty(secret, "id")))
        return g_strdup(json_text(secret, "id"));
    char *name = g_strcanon(g_ascii_strup(otherwise, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
    import_say(claw->report, NOT_IMPORTED,
               _("%s: a key is never copied. Give it as %s, in the environment or in private/keys."), place,
               name);
    return name;
}

/* The older form is a list. With neither, OpenClaw has one agent. */
static void gather_agents(json_t *file)
{
    if (!json_is_object(json_object_get(file, "agents")))
        json_object_set_new(file, "agents", json_object());
    json_t *agents = json_object_get(file, "agents");
    if (!json_is_object(json_object_get(agents, "entries")))
        json_object_set_new(agents, "entries", json_object());
    json_t *entries = json_object_get(agents, "entries");
    json_each (entry, json_object_get(agents, "list"))
        if (json_text(entry, "id") && !json_object_get(entries, json_text(entry, "id")))
            json_object_set(entries, json_text(entry, "id"), entry);
    json_object_del(agents, "list");
    if (json_object_size(entries) == 0)
        json_object_set_new(entries, "main", json_object());
}

/* An agent's folder may hold more providers. */
static gboolean gather_providers(Claw *claw, GError **error)
{
    const char *id;
    json_t *entry;
    json_object_foreach (claw_at(claw->original, "agents.entries"), id, entry) {
        g_autofree char *path = g_build_filename(claw->home, "agents", id, "agent", "models.json", NULL);
        g_autoptr(json_t) file = import_read_json(path, error);
        if (!file)
            return FALSE;
        g_autoptr(json_t) whole =
            json_pack("{s{sO}}", "models", "providers", json_object_get(file, "providers"));
        merge(whole, whole ? claw->original : NULL);
        json_object_update(claw->original, whole);
    }
    return TRUE;
}

gboolean claw_read(Claw *claw, const char *path, GError **error)
{
    int count = 0;
    claw->original = json_object();
    if (!include(claw->original, path, claw->home, 0, &count, error))
        return FALSE;
    gather_agents(claw->original);
    if (!gather_providers(claw, error))
        return FALSE;
    note_keys_under(claw->original, "");
    claw->source = json_deep_copy(claw->original);
    return TRUE;
}
