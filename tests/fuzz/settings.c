/* The files that people write. */
#include "fuzz.h"

#include "board/flow/flow.h"
#include "config/import/import.h"
#include "config/import/sections.h"
#include "config/keys.h"
#include "config/request.h"
#include "config/settings.h"
#include "config/team.h"
#include "config/team/outline.h"
#include "memory/skills.h"
#include "tools/declared/mapping.h"

/* Takes over `value`, which is NULL where there is an error. */
static void assert_result(json_t *value, GError **error)
{
    assert_outcome(value != NULL, *error);
    assert_sound(value);
    json_decref(value);
    g_clear_error(error);
}

/* Makes a fresh folder in the workspace that holds the input as `name`. The caller owns its path. */
static char *folder_with(const Input *input, const char *name)
{
    char *folder = bench_path(input->bench, "folder");
    g_assert_true(files_remove(folder, NULL));
    g_autofree char *relative = g_build_filename("folder", name, NULL);
    g_free(input_save(input, relative));
    return folder;
}

void fuzz_config(const Input *input)
{
    g_autofree char *folder = folder_with(input, "config.toml");
    GError *error = NULL;
    g_autoptr(Config) config = config_load(folder, tool_names(), &error);
    assert_result(config ? json_incref(config->settings) : NULL, &error);
}

void fuzz_keys(const Input *input)
{
    g_autofree char *folder = folder_with(input, "private/keys");
    GError *error = NULL;
    assert_result(keys_load(folder, &error), &error);
}

/* Whatever the request says, one that is sent as private is read as private. */
void fuzz_request(const Input *input)
{
    GError *error = NULL;
    assert_result(request_parse(input->text, "request.md", &error), &error);
    g_autofree char *composed = request_compose(input->text, TRUE, FALSE, NULL);
    g_autoptr(json_t) request = composed ? request_parse(composed, "request.md", NULL) : NULL;
    g_assert_true(!composed || json_flag(request, "private"));
}

/* No text in a member's fields can become another member, or another field, when it is written. */
static void assert_stays_text(const char *typed)
{
    g_autofree char *text = typed_text(typed, strlen(typed), TEAM_FILE, NULL);
    g_autoptr(json_t) outline = json_pack("{ss ss s[{ss ss}]}", "name", "Team", "charter", text, "members",
                                          "name", "Ada", "duties", text);
    g_autofree char *written = outline_write(outline, LANGUAGE_EN);
    g_autoptr(json_t) mistakes = json_array();
    g_autoptr(json_t) read = outline_read(written, mistakes);
    const json_t *members = json_object_get(read, "members");
    g_assert_cmpuint(json_array_size(mistakes), ==, 0);
    g_assert_cmpuint(json_array_size(members), ==, 1);
    g_assert_null(json_object_get(json_array_get(members, 0), "tools"));
}

void fuzz_team(const Input *input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Team) team = team_parse(input->bench->config, input->text, TEAM_FILE, &error);
    assert_outcome(team != NULL, error);
    assert_stays_text(input->text);
}

void fuzz_skill(const Input *input)
{
    g_autofree char *folder = folder_with(input, SKILL_FILE);
    GError *error = NULL;
    assert_result(skill_load(folder, &error), &error);
}

void fuzz_workflow(const Input *input)
{
    g_autofree char *path = bench_path(input->bench, "workflows/a.yaml");
    GError *error = NULL;
    assert_result(template_parse(input->bench->config, path, input->text, NULL, &error), &error);
}

/* As a template's text, and as a value: one that is filled in is never read as SQL or as a reference. */
void fuzz_expression(const Input *input)
{
    g_autoptr(json_t) none = json_object();
    g_autoptr(Reference) reference = reference_open(input->bench->config, none, NULL);
    g_autoptr(json_t) names =
        json_pack("{s{ss si s[{ss}]}}", "trigger", "text", input->text, "count", 3, "items", "sku", "12");
    Scope scope = {reference, NULL, names};
    g_autoptr(json_t) text = json_string(input->text);
    GError *error = NULL;
    assert_result(expression_fill(&scope, text, &error), &error);
    g_autoptr(json_t) joining = json_string("${'<' || trigger.text}>");
    g_autoptr(json_t) joined = expression_fill(&scope, joining, NULL);
    g_autofree char *expected = g_strconcat("<", input->text, ">", NULL);
    g_assert_cmpstr(json_string_value(joined), ==, expected);
}

void fuzz_mapping(const Input *input)
{
    g_autofree char *path = input_save(input, "fields.csv");
    GError *error = NULL;
    assert_result(mapping_read(&input->bench->desk.reading, path, NULL, &error), &error);
    files_remove(input->bench->cache, NULL);
}

/* What an import writes can be loaded. */
void fuzz_openclaw(const Input *input)
{
    g_autofree char *source = folder_with(input, "claw/openclaw.json");
    g_autofree char *path = g_build_filename(source, "claw", NULL);
    g_autofree char *workspace = g_build_filename(source, "workspace", NULL);
    /* An agent's workspace, or an include, may be any path on this machine. */
    if (g_regex_match_simple("workspace|Dirs|\\$include|\\\\|\\.\\.", input->text, G_REGEX_RAW, 0))
        return;
    g_assert_true(files_make_folder(workspace, 0700, NULL));
    g_autoptr(Config) empty = config_load(workspace, tool_names(), NULL);
    GError *error = NULL;
    assert_result(import_openclaw(empty, path, FALSE, &error), &error);
    g_autoptr(Config) imported = config_load(workspace, tool_names(), &error);
    g_assert_no_error(error);
    g_assert_nonnull(imported);
}

void fuzz_sections(const Input *input)
{
    g_autofree char *path = input_save(input, "teamsoul.md");
    GError *error = NULL;
    assert_result(sections_read(path, &error), &error);
}
