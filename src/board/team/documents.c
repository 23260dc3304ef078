#include "board/team/documents.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/team/roster.h"
#include "board/team_advice.h"
#include "config/settings.h"
#include "config/team/editing.h"
#include "config/team/templates.h"

#define FOLDER "([^./\\n][^/\\n]{0,80})"

static GMutex saving;

/* The folder's name, where `path` fits the pattern. */
static char *folder_in(const char *pattern, const char *path)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, path, 0, 0);
    return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

static char *task_of(const char *path)
{
    return folder_in("^tasks/" FOLDER "/(?:team|rules)\\.md\\z", path);
}

/* template_path would take a name that ends so for a path. */
static char *template_of(const char *path)
{
    return folder_in("^teams/" FOLDER "(?<!\\.md)/team\\.md\\z", path);
}

static char *real_path(const Config *config, const char *path, GError **error)
{
    g_autofree char *task = task_of(path);
    g_autofree char *name = template_of(path);
    g_autofree char *team = task ? g_build_filename(config->workspace, "tasks", task, TEAM_FILE, NULL) : NULL;
    if (name || g_str_equal(path, TEAM_FILE) || (team && g_file_test(team, G_FILE_TEST_EXISTS)))
        return g_build_filename(config->workspace, path, NULL);
    fail(error, CADRE_ERROR_INPUT,
         _("%s is not team.md, teams/NAME/team.md, or a project's team.md or rules.md."), path);
    return NULL;
}

/* The error has a mistake on each line, most of them after "PATH:LINE: ". */
static void add_mistakes(json_t *mistakes, const GError *error, const char *real)
{
    g_autofree char *prefix = g_strconcat(real, ":", NULL);
    g_auto(GStrv) lines = g_strsplit(error ? error->message : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        char *rest = *line;
        gint64 number =
            g_str_has_prefix(rest, prefix) ? g_ascii_strtoll(rest + strlen(prefix), &rest, 10) : 0;
        mistakes_add(mistakes, (int)number, "%s", rest + strspn(rest, ": "));
    }
}

/* config.toml may name the workspace's members, so that team is checked together with it. */
static Config *config_with(const Config *config, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(config->workspace, "config.toml", NULL);
    g_autofree char *settings = typed_file(path, error);
    return settings
               ? config_parse(config->workspace, settings, text, (const char *const *)config->tools, error)
               : NULL;
}

static json_t *outline_of(const char *text)
{
    g_autoptr(json_t) mistakes = json_array();
    return outline_read(text, mistakes);
}

static void add_team(json_t *document, const Config *config, const char *real, const char *text)
{
    g_autoptr(GError) error = NULL;
    gboolean is_own = json_text_is(document, "path", TEAM_FILE);
    g_autoptr(Config) whole = is_own ? config_with(config, text, &error) : NULL;
    g_autoptr(Team) alone = is_own ? NULL : team_parse(config, text, real, &error);
    const Team *team = whole ? whole->team : alone;
    add_mistakes(json_object_get(document, "mistakes"), error, real);
    json_t *outline = outline_of(text);
    json_t *stages = json_array();
    for (const char *const *part = (const char *[]){"name", "charter", "members", "rules", NULL}; *part;
         part++)
        json_array_append_new(stages, json_boolean(outline_has(outline, *part)));
    json_array_append_new(stages, json_boolean(team && outline_has(outline, "rules")));
    json_object_update_new(document, json_pack("{so so}", "outline", outline, "stages", stages));
    if (team)
        json_object_update_new(document, json_pack("{so so}", "members", roster_members(team), "warnings",
                                                   team_advice(whole ?: config, team)));
}

json_t *team_document_check(const Config *config, const char *path, const char *text, GError **error)
{
    g_autofree char *real = real_path(config, path, error);
    g_autofree char *typed = real ? typed_text(text, strlen(text), path, error) : NULL;
    if (!typed || !typed_fits(typed, path, error))
        return NULL;
    g_autofree char *version = hash_text(typed);
    json_t *document = json_pack("{ss ss ss sb s[] s[]}", "path", path, "text", typed, "version", version,
                                 "exists", g_file_test(real, G_FILE_TEST_EXISTS), "mistakes", "warnings");
    if (g_str_has_suffix(path, TEAM_FILE))
        add_team(document, config, real, typed);
    return document;
}

static char *text_at(const Config *config, const char *path, Language language, GError **error)
{
    g_autofree char *real = real_path(config, path, error);
    g_autofree char *name = template_of(path);
    return !real ? NULL : (name ? team_template(config, name, language, NULL) : NULL) ?: typed_file(real, error);
}

json_t *team_document(const Config *config, const char *path, Language language, GError **error)
{
    g_autofree char *text = text_at(config, path, language, error);
    return text ? team_document_check(config, path, text, error) : NULL;
}

static gboolean has_no_mistakes(const json_t *document, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    json_each (mistake, json_object_get(document, "mistakes"))
        g_string_append_printf(lines, "%s%s:%d: %s", lines->len ? "\n" : "", json_text(document, "path"),
                               (int)MAX(json_int(mistake, "line"), 1), json_text(mistake, "text"));
    return !lines->len || fail(error, CADRE_ERROR_INPUT, "%s", lines->str);
}

static json_t *write_document(const Config *config, const char *path, const char *text, GError **error)
{
    g_autoptr(json_t) document = team_document_check(config, path, text, error);
    g_autofree char *name = template_of(path);
    g_autofree char *real = g_build_filename(config->workspace, path, NULL);
    if (!document || !(name || has_no_mistakes(document, error)) ||
        !files_save(real, json_text(document, "text"), -1, error))
        return NULL;
    json_object_set_new(document, "exists", json_true());
    return g_steal_pointer(&document);
}

json_t *team_document_save(const Config *config, const char *path, const json_t *request, Language language,
                           GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&saving);
    g_autofree char *old = text_at(config, path, language, error);
    if (!old)
        return NULL;
    g_autofree char *version = hash_text(old);
    if (json_text(request, "version") && !json_text_is(request, "version", version)) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                    _("%s has changed since you opened it. Load it again."), path);
        return NULL;
    }
    Language labels = text_is_blank(old) ? language : text_language(old);
    g_autofree char *text = json_text(request, "text")
                                ? g_strdup(json_text(request, "text"))
                                : team_edit(old, json_object_get(request, "change"), labels, error);
    return text ? write_document(config, path, text, error) : NULL;
}

json_t *team_document_new(const Config *config, const char *title, Language language, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&saving);
    g_autoptr(json_t) taken = template_names(config);
    g_autofree char *usual = team_folder_name(title);
    g_autoptr(GString) name = g_string_new(usual);
    for (int number = 2; json_has_text(taken, name->str); number++)
        g_string_printf(name, "%s_%d", usual, number);
    g_autofree char *path = g_build_filename("teams", name->str, TEAM_FILE, NULL);
    g_autoptr(json_t) change = json_pack("{ss}", "name", title);
    g_autofree char *text = team_edit("", change, language, error);
    return text ? write_document(config, path, text, error) : NULL;
}

gboolean team_use(const Config *config, const char *name, Language language, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&saving);
    g_autofree char *path = g_strconcat("teams/", name, "/" TEAM_FILE, NULL);
    g_autofree char *real = real_path(config, path, error);
    g_autofree char *text = real ? team_template(config, name, language, error) : NULL;
    g_autoptr(json_t) document = text ? team_document_check(config, TEAM_FILE, text, error) : NULL;
    return document && has_no_mistakes(document, error) &&
           template_copy(config, name, NULL, language, TRUE, error);
}
