/* Completes a command line from the tables of commands and options. The scripts in data/completions only pass
 * the words in and the candidates out, so every shell gets the same. It changes nothing, and starts no host.
 */
#include "board/setup/examples.h"
#include "board/workspace.h"
#include "cli/commands.h"
#include "model/catalogue.h"
#include "tools/registry.h"

/* What has been typed. All is borrowed. */
typedef struct {
    const char *directory;
    const Command *command;
    const Action *action;
    guint count;          /* of the arguments after the command or its action */
    const Option *option; /* which awaits its value */
    const char *word;     /* the one at the cursor */
    int kept;             /* the length of its "--option=" */
} Line;

static const Option *option_with_value(const char *word, gsize length)
{
    for (const Option *option = options; option->entry.long_name; option++) {
        g_autofree char *name = g_strconcat("--", option->entry.long_name, NULL);
        gboolean is_short = length == 2 && word[0] == '-' && word[1] == option->entry.short_name;
        if (option->entry.arg_description &&
            (is_short || (strlen(name) == length && g_str_has_prefix(word, name))))
            return option;
    }
    return NULL;
}

static void read_word(Line *line, const char *word)
{
    if (line->option && g_str_equal(word, "=")) /* bash makes it a word */
        return;
    if (line->option) {
        line->directory = line->option->entry.short_name == 'C' ? word : line->directory;
        line->option = NULL;
    } else if (*word == '-')
        line->option = option_with_value(word, strlen(word));
    else if (!line->command)
        line->command = command_named(word);
    else if (line->count || line->action || !(line->action = command_action(line->command, word)))
        line->count++;
}

static Line read_line(char **words)
{
    Line line = {0};
    for (; words[1]; words++)
        read_word(&line, *words);
    line.word = *words;
    gsize length = strcspn(line.word, "=");
    if (!line.option && line.word[length] && (line.option = option_with_value(line.word, length)))
        line.kept = (int)length + 1;
    return line;
}

static void offer(const Line *line, const char *word, const char *meaning)
{
    if (g_str_has_prefix(word, line->word + line->kept) && !strpbrk(word, "\t\n"))
        printf("%.*s%s\t%s\n", line->kept, line->word, word, meaning ? _(meaning) : "");
}

static void offer_each(const Line *line, const char *const *words)
{
    for (; words && *words; words++)
        offer(line, *words, NULL);
}

/* The shell has not expanded ~ yet. */
static char *workspace_of(const Line *line)
{
    g_autofree char *folder = line->directory && g_str_has_prefix(line->directory, "~/")
                                  ? g_build_filename(g_get_home_dir(), line->directory + 2, NULL)
                                  : g_strdup(line->directory);
    return workspace_find(folder, NULL);
}

static void offer_tasks(const Line *line)
{
    g_autofree char *workspace = workspace_of(line);
    g_auto(GStrv) tasks = workspace ? workspace_tasks(workspace) : NULL;
    offer_each(line, (const char *const *)tasks);
}

static void offer_roles(const Line *line)
{
    g_autofree char *workspace = workspace_of(line);
    g_autoptr(Config) config = workspace ? config_load(workspace, tool_names(), NULL) : NULL;
    for (guint i = 0; config && i < config->roles->len; i++)
        offer(line, ((const Role *)config->roles->pdata[i])->name, NULL);
}

static void offer_tools(const Line *line)
{
    offer_each(line, tool_names());
}

static void offer_models(const Line *line)
{
    for (const CatalogueEntry *entry = catalogue; entry->name; entry++)
        offer(line, entry->name, NULL);
}

static void offer_examples(const Line *line)
{
    g_autoptr(json_t) examples = examples_list();
    json_each (example, examples)
        offer(line, json_text(example, "name"), NULL);
}

static void offer_choices(const Line *line, const char *placeholder)
{
    g_auto(GStrv) choices = strchr(placeholder, '|') ? g_strsplit(placeholder, "|", -1) : NULL;
    offer_each(line, (const char *const *)choices);
}

static void complete_placeholder(const Line *line, const char *placeholder)
{
    static const struct {
        const char *placeholder, *kind;
        void (*offer)(const Line *line);
    } known[] = {
        {"FILE", "files", NULL},
        {"PATH", "files", NULL},
        {"PLACE", "files", NULL},
        {"TEMPLATE", "files", NULL},
        {"DIR", "folders", NULL},
        {"FOLDER", "folders", NULL},
        {"TASK", "words", offer_tasks},
        {"ROLE", "words", offer_roles},
        {"TOOL", "words", offer_tools},
        {"MODEL", "words", offer_models},
        {"EXAMPLE", "words", offer_examples},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(known); i++) {
        if (!g_str_equal(placeholder, known[i].placeholder))
            continue;
        puts(known[i].kind);
        if (known[i].offer)
            known[i].offer(line);
        return;
    }
    puts("words");
    offer_choices(line, placeholder);
}

/* The placeholder for the next argument, without its brackets and dots, owned by the caller. */
static char *next_placeholder(const Line *line)
{
    const char *usage = line->action ? line->action->arguments : line->command->arguments;
    guint most = line->action ? line->action->most : line->command->most;
    if (!usage || line->count >= most)
        return g_strdup("");
    g_auto(GStrv) placeholders = g_strsplit(usage, " ", -1);
    char *placeholder = placeholders[MIN(line->count, g_strv_length(placeholders) - 1)];
    return g_strdup(g_strstrip(g_strdelimit(placeholder, "[].", ' ')));
}

static void complete_option(const Line *line)
{
    puts("words");
    for (const Option *option = options; option->entry.long_name; option++) {
        g_autofree char *name = g_strconcat("--", option->entry.long_name, NULL);
        if (command_takes(line->command, option))
            offer(line, name, option->entry.description);
    }
    offer(line, "--help", NULL);
}

static void complete_command(const Line *line)
{
    puts("words");
    for (const Command *const *command = commands; *command; command++)
        offer(line, (*command)->name, (*command)->summary);
}

static void complete_action(const Line *line)
{
    puts("words");
    for (const Action *action = line->command->actions; action->name; action++)
        offer(line, action->name, action->summary);
}

void commands_print_completions(char **words)
{
    Line line = read_line(words);
    if (line.option)
        complete_placeholder(&line, line.option->entry.arg_description);
    else if (*line.word == '-')
        complete_option(&line);
    else if (!line.command)
        complete_command(&line);
    else if (line.command->actions && !line.action && !line.count)
        complete_action(&line);
    else {
        g_autofree char *placeholder = next_placeholder(&line);
        complete_placeholder(&line, placeholder);
    }
}
