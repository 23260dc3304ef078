#include "cli/options.h"

#include "cli/commands.h"
#include "cli/terminal.h"

enum {
    USAGE_WIDTH = 28
};

/* The first word that is neither an option nor the value of -C. */
static const char *command_word(char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        if (**word != '-')
            return *word;
        if ((g_str_equal(*word, "-C") || g_str_equal(*word, "--workspace")) && word[1])
            word++;
    }
    return NULL;
}

static const Command *find_command(const char *word, GError **error)
{
    if (command_named(word))
        return command_named(word);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = commands; *command; command++)
        g_ptr_array_add(names, (gpointer)(*command)->name);
    g_ptr_array_add(names, NULL);
    fail(error, CADRE_ERROR_INPUT,
         _("There is no command “%s”. Did you mean “%s”? `cadre --help` lists them."), word,
         text_nearest(word, (const char *const *)names->pdata));
    return NULL;
}

static void add_row(GString *list, const Command *command, const Action *action)
{
    g_autofree char *usage = command_usage_line(command, action);
    gboolean is_long = strlen(usage) >= USAGE_WIDTH;
    if (is_long)
        g_string_append_printf(list, "\n  %s", usage);
    g_string_append_printf(list, "\n  %-*s%s", USAGE_WIDTH, is_long ? "" : usage,
                           _(action ? action->summary : command->summary));
}

static char *describe_program(void)
{
    GString *text = g_string_new(_("An AI team that runs on your own machine.\n\nCommands:"));
    for (const Command *const *command = commands; *command; command++)
        add_row(text, *command, NULL);
    g_string_append_printf(
        text, "\n\n%s",
        _("`cadre COMMAND --help` shows a command's options, and `cadre --version` the version."));
    return g_string_free(text, FALSE);
}

static char *describe_command(const Command *command)
{
    GString *text = g_string_new(_(command->summary));
    g_string_append(text, command->actions ? "\n" : "");
    for (const Action *action = command->actions; action && action->name; action++)
        add_row(text, command, action);
    return g_string_free(text, FALSE);
}

static GOptionContext *context_for(Cli *cli, const Command *command)
{
    g_autofree char *usage = command ? command_usage_line(command, NULL) : g_strdup("COMMAND");
    g_autofree char *summary = command ? describe_command(command) : describe_program();
    GOptionContext *context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    for (const Option *option = options; option->entry.long_name; option++) {
        GOptionEntry entries[] = {option->entry, G_OPTION_ENTRY_NULL};
        entries[0].arg_data = G_STRUCT_MEMBER_P(cli, option->member);
        if (command_takes(command, option))
            g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    }
    return context;
}

static gboolean is_right_count(const Cli *cli, const Command *command)
{
    guint count = g_strv_length(cli->arguments);
    return cli->action ? count > cli->action->least && count - 1 <= cli->action->most
                       : count >= command->least && count <= command->most;
}

static gboolean take_arguments(Cli *cli, const Command *command, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *words; words++)
        if (!g_str_equal(*words, "--"))
            g_strv_builder_add(builder, *words);
    cli->arguments = g_strv_builder_end(builder);
    cli->action = *cli->arguments ? command_action(command, *cli->arguments) : NULL;
    if (is_right_count(cli, command))
        return TRUE;
    g_autofree char *usage = command_usage_line(command, cli->action);
    return fail(error, CADRE_ERROR_INPUT, _("Usage: cadre %s"), usage);
}

static void print_help(const char *word, GError **error)
{
    const Command *command = word ? find_command(word, error) : NULL;
    if (word && !command)
        return;
    Cli unused = {0};
    g_autoptr(GOptionContext) context = context_for(&unused, command);
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    terminal_write(stdout, help);
}

/* Answers a question about the program itself, and says whether `words` were one. */
static gboolean tell_of_program(char **words, GError **error)
{
    if (g_strcmp0(*words, "--version") == 0 || g_strcmp0(*words, "version") == 0)
        puts("cadre " CADRE_VERSION);
    else if (g_strcmp0(*words, "--manual") == 0)
        commands_print_manual();
    else if (g_strcmp0(*words, "--complete") == 0 && words[1])
        commands_print_completions(words + 1);
    else if (g_strcmp0(*words, "help") == 0)
        print_help(words[1], error);
    else
        return FALSE;
    return TRUE;
}

const Command *options_parse(Cli *cli, char **argv, GError **error)
{
    g_set_prgname("cadre");
    if (tell_of_program(argv + 1, error)) {
        if (*error)
            return NULL;
        exit(EXIT_DONE);
    }
    gboolean mentions_json = g_strv_contains((const char *const *)argv, "--json");
    cli->json = mentions_json;
    const char *word = command_word(argv);
    const Command *command = word ? find_command(word, error) : NULL;
    if (word && !command)
        return NULL;
    g_autoptr(GOptionContext) context = context_for(cli, command);
    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) mistake = NULL;
    if (!g_option_context_parse_strv(context, &words, &mistake)) {
        g_autofree char *program = g_strjoin(" ", "cadre", word, NULL);
        fail(error, CADRE_ERROR_INPUT, _("%s. `%s --help` lists the options."), mistake->message, program);
        cli->json = mentions_json; /* which a failed parse has cleared */
        return NULL;
    }
    if (command)
        return take_arguments(cli, command, words + 2, error) ? command : NULL;
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    terminal_write(stderr, help);
    fail(error, CADRE_ERROR_INPUT, _("Name a command."));
    return NULL;
}
