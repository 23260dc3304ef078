/* cadre team new: an interview in five stages. Each stage only adds to the team's file, so the user may edit
 * that during a pause, and the same command goes on after the last stage that the file holds. */
#include "cli/team.h"

#include "base/files.h"
#include "board/team_advice.h"
#include "cli/terminal.h"
#include "config/origin.h"
#include "config/team/editing.h"
#include "config/team/templates.h"

typedef struct {
    Cli *cli;
    char *place; /* as team_template takes it */
    char *path;
    char *text; /* the file as the stage found it */
    Language language;
    gboolean has_left; /* the input ended, or the user chose to stop */
} Interview;

static void interview_clear(Interview *interview)
{
    g_free(interview->place);
    g_free(interview->path);
    g_free(interview->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interview, interview_clear)

/* Never NULL. Unlike terminal_ask it keeps empty lines that were typed ahead, since they are answers. */
static char *ask(Interview *interview, const char *question)
{
    g_autofree char *line = NULL;
    gsize size = 0;
    if (!interview->has_left) {
        terminal_say("%s ", question);
        interview->has_left = getline(&line, &size, stdin) < 0;
    }
    return interview->has_left ? g_strdup("") : g_strstrip(g_utf8_make_valid(line, -1));
}

static char *ask_list(Interview *interview, const char *question)
{
    terminal_say("%s\n", question);
    GString *list = g_string_new(NULL);
    for (;;) {
        g_autofree char *item = ask(interview, "-");
        if (!*item)
            return g_string_free(list, FALSE);
        g_string_append_printf(list, "- %s\n", item);
    }
}

/* Takes over `addition`. */
static gboolean append(Interview *interview, char *addition, GError **error)
{
    g_autofree char *owned = addition;
    g_autofree char *present = typed_file(interview->path, error);
    if (!present)
        return FALSE;
    g_free(interview->text);
    interview->text = g_strconcat(present, owned, NULL);
    return files_save(interview->path, interview->text, -1, error);
}

static gboolean ask_folder(Interview *interview, GError **error)
{
    g_autofree char *name = ask(interview, _("What is the team called?"));
    g_autofree char *usual = team_folder_name(name);
    if (!interview->place) {
        g_autofree char *question =
            g_strdup_printf(_("In which folder should it be kept? [teams/%s]"), usual);
        g_autofree char *folder = ask(interview, question);
        interview->place = *folder ? config_path(interview->cli->config->workspace, folder) : g_strdup(usual);
        interview->path = template_path(interview->cli->config, interview->place);
    }
    interview->language = text_language(name) == LANGUAGE_ZH ? LANGUAGE_ZH : cli_language();
    if (interview->has_left || g_file_test(interview->path, G_FILE_TEST_EXISTS))
        return TRUE;
    return append(interview, g_strdup_printf("# %s\n", *name ? name : usual), error);
}

static gboolean ask_structure(Interview *interview, GError **error)
{
    g_autofree char *goal = ask(interview, _("What is the team for?"));
    g_autofree char *files = ask_list(
        interview, _("Which files and folders does a project deliver? One to a line, then an empty line."));
    g_autofree char *steps =
        ask_list(interview, _("Which steps does the work go through? One to a line, then an empty line."));
    g_autofree char *charter = g_strjoin("\n\n", goal, g_strchomp(files), steps, NULL);
    return interview->has_left ||
           append(interview, outline_write_section("charter", charter, interview->language), error);
}

static char *ask_member(Interview *interview, const char *name, const char *lead)
{
    static const char *const questions[][2] = {
        {"post", N_("  Post:")},
        {"level", N_("  Level, where higher is more senior (optional):")},
        {"superiors", N_("  Reports to, one or two names (Enter: the first member, who reports to you):")},
        {"duties", N_("  Duties:")},
        {"standards", N_("  What they look for in others' work:")},
        {"personality", N_("  Personality:")},
        {"tools", N_("  Tools (Enter: the usual ones for files):")},
    };
    g_autoptr(json_t) member = json_pack("{ss}", "name", name);
    g_autofree char *human = ask(interview, _("  Is this a real person? [y/N]"));
    gboolean is_human = outline_label_is("yes", human);
    json_set_text(member, "human", is_human ? human : NULL);
    for (gsize i = 0; i < (is_human ? 4 : G_N_ELEMENTS(questions)); i++) {
        g_autofree char *answer = ask(interview, _(questions[i][1]));
        gboolean takes_lead = !*answer && !is_human && g_str_equal(questions[i][0], "superiors");
        json_set_text(member, questions[i][0], takes_lead ? lead : answer);
    }
    return outline_write_member(member, interview->language);
}

/* Says what is wrong or doubtful from `first_line` on, while the user still has that member in mind. */
static void comment(const Interview *interview, int first_line)
{
    const Config *config = interview->cli->config;
    g_autoptr(GError) error = NULL;
    g_autoptr(Team) team = team_parse(config, interview->text, interview->path, &error);
    if (!team)
        terminal_say(_("To put right before the last stage:\n%s\n"), error->message);
    g_autoptr(json_t) advice = team ? team_advice(config, team) : NULL;
    json_each (warning, advice)
        if (json_int(warning, "line") >= first_line)
            terminal_say(_("Warning: %s\n"), json_text(warning, "text"));
}

static gboolean ask_members(Interview *interview, GError **error)
{
    g_autofree char *heading = outline_write_section("members", "", interview->language);
    if (!strstr(interview->text, heading) && !append(interview, g_strdup(heading), error))
        return FALSE;
    for (;;) {
        g_autoptr(json_t) known = team_role_names(interview->text);
        g_autofree char *name =
            ask(interview, json_array_size(known) ? _("The next member's name (Enter: no more):")
                                                  : _("The lead's name:"));
        if (interview->has_left || (!*name && json_array_size(known)))
            return TRUE;
        int line = line_at(interview->text, strchr(interview->text, '\0'));
        if (*name && !append(interview,
                             ask_member(interview, name, json_string_value(json_array_get(known, 0))), error))
            return FALSE;
        if (*name && json_array_size(known))
            comment(interview, line);
    }
}

static gboolean ask_rules(Interview *interview, GError **error)
{
    g_autofree char *rules =
        ask_list(interview, _("Which rules hold for every member? One to a line, then an empty line."));
    return interview->has_left ||
           append(interview, outline_write_section("rules", rules, interview->language), error);
}

static gboolean check(Interview *interview, GError **error)
{
    Cli *cli = interview->cli;
    if (!team_check(cli, interview->place, error))
        return FALSE;
    json_set_text(cli->document, "path", interview->path);
    g_autofree char *answer = ask(interview, _("Make it this workspace's team.md? [y/N]"));
    interview->has_left = FALSE;
    return !outline_label_is("yes", answer) ||
           template_copy(cli->config, interview->place, NULL, interview->language, TRUE, error);
}

static const struct {
    const char *title;
    const char *section; /* what it adds to the file */
    gboolean (*run)(Interview *interview, GError **error);
} stages[] = {
    {N_("the team's folder"), "name", ask_folder},
    {N_("project structure"), "charter", ask_structure},
    {N_("members"), "members", ask_members},
    {N_("rules"), "rules", ask_rules},
    {N_("check"), "", check},
};

static gboolean find_stage(Interview *interview, const char *section, gboolean *is_done, GError **error)
{
    g_free(interview->text);
    interview->text = interview->path ? typed_file(interview->path, error) : g_strdup("");
    if (!interview->text)
        return FALSE;
    if (text_language(interview->text) == LANGUAGE_ZH)
        interview->language = LANGUAGE_ZH;
    g_autoptr(json_t) mistakes = json_array();
    g_autoptr(json_t) outline = outline_read(interview->text, mistakes);
    *is_done = outline_has(outline, section);
    return TRUE;
}

static void pause_after(Interview *interview)
{
    if (interview->has_left)
        return;
    g_autofree char *question = g_strdup_printf(
        _("Saved in %s, which you may edit now. Enter goes on, and q stops here:"), interview->path);
    g_autofree char *answer = ask(interview, question);
    interview->has_left |= g_ascii_strcasecmp(answer, "q") == 0;
}

gboolean team_interview(Cli *cli, const char *name, GError **error)
{
    g_auto(Interview) interview = {cli, g_strdup(name), name ? template_path(cli->config, name) : NULL,
                                   .language = cli_language()};
    for (gsize i = 0; i < G_N_ELEMENTS(stages) && !interview.has_left; i++) {
        gboolean is_done;
        if (!find_stage(&interview, stages[i].section, &is_done, error))
            return FALSE;
        if (is_done)
            continue;
        terminal_say(_("\nStage %d of 5: %s\n"), (int)i + 1, _(stages[i].title));
        if (!stages[i].run(&interview, error))
            return FALSE;
        if (i + 1 < G_N_ELEMENTS(stages))
            pause_after(&interview);
    }
    if (!interview.has_left)
        return TRUE;
    cli->status = EXIT_WAITING;
    cli->document = json_pack("{ss}", "status", "waiting");
    json_set_text(cli->document, "path", interview.path);
    terminal_say(_("\nGo on with `cadre team new %s`.\n"), interview.place);
    return TRUE;
}
