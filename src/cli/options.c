#include "cli/options.h"

#include "cli/terminal.h"

#define MEMBER(name) G_STRUCT_OFFSET(Cli, name)

/* Values are taken as bytes, since the locale of a server or a container often cannot decode Chinese. */
static const struct {
    GOptionEntry entry;
    glong member;
    gboolean is_general;
} options[] = {
    {{"workspace", 'C', 0, G_OPTION_ARG_FILENAME, NULL, N_("Use the workspace in DIR"), "DIR"},
     MEMBER(directory),
     TRUE},
    {{"json", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Print one JSON document on standard output"), NULL},
     MEMBER(json),
     TRUE},
    {{"plan", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Show the plan and wait for your approval"), NULL},
     MEMBER(plan),
     FALSE},
    {{"yes", 'y', 0, G_OPTION_ARG_NONE, NULL, N_("Accept plans, deliveries and offers without asking"), NULL},
     MEMBER(yes),
     FALSE},
    {{"fresh", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Do every step again, reusing nothing"), NULL},
     MEMBER(fresh),
     FALSE},
    {{"thorough", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Read every passage, however long that takes"), NULL},
     MEMBER(thorough),
     FALSE},
    {{"new", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Begin a new conversation or project"), NULL},
     MEMBER(is_new),
     FALSE},
    {{"private", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Use no cloud model, for workers either"), NULL},
     MEMBER(is_private),
     FALSE},
    {{"role", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Only this role"), "ROLE"}, MEMBER(role), FALSE},
    {{"task", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("The task to work in"), "TASK"}, MEMBER(task), FALSE},
    {{"note", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Tell the team why, or what to change"), "TEXT"},
     MEMBER(note),
     FALSE},
    {{"arguments", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Run the call with these arguments instead"),
      "JSON"},
     MEMBER(edit),
     FALSE},
    {{"limit", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Show at most N"), "N"}, MEMBER(limit), FALSE},
    {{"input", 0, 0, G_OPTION_ARG_FILENAME, NULL,
      N_("The trigger's data, or a list of them; @FILE reads a file"), "JSON"},
     MEMBER(input),
     FALSE},
    {{"port", 0, 0, G_OPTION_ARG_INT, NULL, N_("Listen on this port"), "N"}, MEMBER(port), FALSE},
    {{"full", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Show prompts too, and cut nothing"), NULL},
     MEMBER(full),
     FALSE},
    {{"from", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("The member who sends"), "NAME"},
     MEMBER(mail.from),
     FALSE},
    {{"to", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("The member who receives"), "NAME"},
     MEMBER(mail.to),
     FALSE},
    {{"member", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Only messages from or to this member"), "NAME"},
     MEMBER(mail.member),
     FALSE},
    {{"kind", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("The kind of message, such as status or reject"), "KIND"},
     MEMBER(mail.kind),
     FALSE},
    {{"grep", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Only messages that hold this text"), "TEXT"},
     MEMBER(mail.grep),
     FALSE},
    {{"after", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Only messages after number N"), "N"},
     MEMBER(mail.after),
     FALSE},
    {{"unread", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Only unread messages"), NULL},
     MEMBER(mail.is_unread),
     FALSE},
    {{"follow", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Keep showing new messages until the project ends"), NULL},
     MEMBER(mail.follows),
     FALSE},
    {{"output", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Save to FILE, in the format that its name gives"),
      "FILE"},
     MEMBER(mail.output),
     FALSE},
    {{"mark-read", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_("Mark message N as read"), "N"},
     MEMBER(mail.mark_read),
     FALSE},
    {{"mark-unread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_("Mark message N as unread"), "N"},
     MEMBER(mail.mark_unread),
     FALSE},
    {{"no-wait", 0, 0, G_OPTION_ARG_NONE, NULL, N_("Leave the message, and do not run the project"), NULL},
     MEMBER(mail.leaves),
     FALSE},
    {{"team", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Start a project from this team template"), "NAME"},
     MEMBER(mail.team),
     FALSE},
    {{"folder", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Keep the new project's files in DIR"), "DIR"},
     MEMBER(mail.folder),
     FALSE},
    {{"rules", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_("Add the rules in FILE to the new project's"), "FILE"},
     MEMBER(mail.rules),
     FALSE},
    {{"check", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL,
      N_("A command that must pass before the project ends"), "COMMAND"},
     MEMBER(mail.check),
     FALSE},
    {{"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, N_("Set a limit of the new project"), "KEY=VALUE"},
     MEMBER(mail.set),
     FALSE},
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

static const Command *find_command(const Command *const *commands, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *commands; commands++) {
        if (g_str_equal((*commands)->name, word))
            return *commands;
        g_ptr_array_add(names, (gpointer)(*commands)->name);
    }
    g_ptr_array_add(names, NULL);
    fail(error, CADRE_ERROR_INPUT,
         _("There is no command “%s”. Did you mean “%s”? `cadre --help` lists them."), word,
         text_nearest(word, (const char *const *)names->pdata));
    return NULL;
}

static char *list_commands(const Command *const *commands)
{
    GString *list = g_string_new(_("An AI team that runs on your own machine.\n\nCommands:"));
    for (; *commands; commands++) {
        g_autofree char *usage = g_strjoin(" ", (*commands)->name, (*commands)->arguments, NULL);
        g_string_append_printf(list, "\n  %-28s%s", usage, _((*commands)->summary));
    }
    return g_string_free(list, FALSE);
}

static GOptionContext *context_for(Cli *cli, const Command *command, const Command *const *commands)
{
    g_autofree char *usage =
        command ? g_strjoin(" ", command->name, command->arguments, NULL) : g_strdup("COMMAND");
    g_autofree char *summary = command ? g_strdup(_(command->summary)) : list_commands(commands);
    GOptionContext *context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_auto(GStrv) taken = g_strsplit(command ? command->options : "", " ", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
        GOptionEntry entries[] = {options[i].entry, G_OPTION_ENTRY_NULL};
        entries[0].arg_data = G_STRUCT_MEMBER_P(cli, options[i].member);
        if (options[i].is_general || g_strv_contains((const char *const *)taken, entries[0].long_name))
            g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    }
    return context;
}

static gboolean take_arguments(Cli *cli, const Command *command, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *words; words++)
        if (!g_str_equal(*words, "--"))
            g_strv_builder_add(builder, *words);
    cli->arguments = g_strv_builder_end(builder);
    guint count = g_strv_length(cli->arguments);
    if (count < command->least || count > command->most)
        return fail(error, CADRE_ERROR_INPUT, _("Usage: cadre %s %s"), command->name, command->arguments);
    return TRUE;
}

const Command *options_parse(Cli *cli, const Command *const *commands, char **argv, GError **error)
{
    if (g_strcmp0(argv[1], "--version") == 0) {
        puts("cadre " CADRE_VERSION);
        exit(EXIT_DONE);
    }
    gboolean mentions_json = g_strv_contains((const char *const *)argv, "--json");
    cli->json = mentions_json;
    const char *word = command_word(argv);
    const Command *command = word ? find_command(commands, word, error) : NULL;
    if (word && !command)
        return NULL;
    g_autoptr(GOptionContext) context = context_for(cli, command, commands);
    g_auto(GStrv) words = g_strdupv(argv);
    if (!g_option_context_parse_strv(context, &words, error)) {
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
