/* Finds and reads skills. As the standard advises, it is lenient about all but a missing description. */
#include "memory/skills.h"

#include "base/error.h"
#include "base/files.h"
#include "base/json5.h"
#include "config/origin.h"
#include "config/yaml.h"

enum {
    LONGEST_DESCRIPTION = 1024 /* characters */
};

static const char schema_text[] =
    "{type: 'object', required: ['description'], properties: {description: {type: 'string', minLength: 1}}}";

/* The YAML between the first two rules, owned by the caller, and in *body what follows; NULL without any. */
static char *front_matter(const char *text, const char **body)
{
    g_autoptr(GRegex) rules =
        g_regex_new("\\A\\s*---[ \\t]*(\\n.*?)^---[ \\t]*$\\n*", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(rules, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    *body = text + end;
    return end ? g_match_info_fetch(match, 1) : NULL;
}

const char *skill_body(const char *text)
{
    const char *body;
    g_free(front_matter(text, &body));
    return body;
}

/* Many published skills have a colon in a value with no quotes, which is not YAML. */
static json_t *load_leniently(const char *yaml, const char *path, GError **error)
{
    g_autoptr(json_t) schema = json5_parse(schema_text, NULL, NULL);
    g_autoptr(GRegex) slips = g_regex_new("^([\\w-]+): +([^\\s\"'|>{].*:\\s.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *mended = g_regex_replace(slips, yaml, -1, 0, "\\1: >-\\n  \\2", 0, NULL);
    return yaml_load(mended, schema, path, 1, NULL) ?: yaml_load(yaml, schema, path, 1, error);
}

json_t *skill_load(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SKILL_FILE, NULL);
    g_autofree char *name = g_path_get_basename(folder);
    g_autofree char *text = typed_file(path, error);
    const char *body;
    g_autofree char *yaml = text ? front_matter(text, &body) : NULL;
    if (text && (!yaml || !g_utf8_validate(folder, -1, NULL))) {
        fail_at(error, path, 1,
                _("A skill starts with a name and a description, between two lines of \"---\"."));
        return NULL;
    }
    g_autoptr(json_t) front = yaml ? load_leniently(yaml, path, error) : NULL;
    if (!front)
        return NULL;
    const char *whole = json_text(front, "description");
    g_autofree char *description =
        g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), LONGEST_DESCRIPTION));
    return json_pack("{ss ss ss}", "name", name, "description",
                     g_strstrip(g_strdelimit(description, "\n", ' ')), "folder", folder);
}

json_t *skill_folders_in(const char *parent)
{
    json_t *folders = json_array();
    g_autoptr(GDir) dir = g_dir_open(parent, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        g_autofree char *path = g_build_filename(folder, SKILL_FILE, NULL);
        if (*name != '.' && g_file_test(path, G_FILE_TEST_EXISTS))
            json_append_text(folders, folder);
    }
    return folders;
}

static gboolean append_value(G_GNUC_UNUSED gpointer name, gpointer skill, gpointer skills)
{
    json_array_append_new(skills, skill);
    return FALSE;
}

static void find_in(GTree *by_name, const char *parent, json_t *problems)
{
    g_autoptr(json_t) folders = skill_folders_in(parent);
    json_each (folder, folders) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(json_t) skill = skill_load(json_string_value(folder), &problem);
        const json_t *first = skill ? g_tree_lookup(by_name, json_text(skill, "name")) : NULL;
        if (first)
            fail(&problem, CADRE_ERROR_INPUT, _("%s is not used, because %s has the same name."),
                 json_string_value(folder), json_text(first, "folder"));
        if (problem)
            json_append_text(problems, problem->message);
        else
            g_tree_insert(by_name, (gpointer)json_text(skill, "name"), json_incref(skill));
    }
}

json_t *skills_find(const Config *config, json_t *problems)
{
    static const char *const places[] = {"skills", ".agents/skills"};
    g_autoptr(GTree) by_name = g_tree_new((GCompareFunc)strcmp);
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *parent = g_build_filename(config->workspace, places[i], NULL);
        find_in(by_name, parent, problems);
    }
    json_t *skills = json_array();
    g_tree_foreach(by_name, append_value, skills);
    return skills;
}

json_t *skill_files(const char *folder)
{
    json_t *files = json_array();
    g_autoptr(GPtrArray) paths = files_list(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (*path != '.' && !strstr(path, "/.") && !g_str_equal(path, SKILL_FILE))
            json_append_text(files, path);
    }
    return files;
}

gboolean skill_is_script(const char *path)
{
    return g_regex_match_simple("(^|/)scripts/|\\.(py|sh|m?js)$", path, 0, 0);
}
