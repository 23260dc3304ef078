/* The manual page: manual.1.in, filled in from the tables of commands and options. */
#include "cli/commands.h"

static void add_text(GString *page, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append(page, escaped->str);
}

static void add_entry(GString *page, const char *term, const char *meaning)
{
    g_string_append(page, ".TP\n\\fB");
    add_text(page, term);
    g_string_append(page, "\\fR\n");
    add_text(page, meaning);
    g_string_append(page, ".\n");
}

static void add_options(GString *page, const Command *command)
{
    for (const Option *option = options; option->entry.long_name; option++) {
        const GOptionEntry *entry = &option->entry;
        if (command ? option->is_general || !command_takes(command, option) : !option->is_general)
            continue;
        g_autofree char *name = entry->short_name
                                    ? g_strdup_printf("-%c, --%s", entry->short_name, entry->long_name)
                                    : g_strconcat("--", entry->long_name, NULL);
        g_autofree char *term = g_strjoin(" ", name, entry->arg_description, NULL);
        add_entry(page, term, entry->description);
    }
}

static void add_command(GString *page, const Command *command)
{
    g_autofree char *usage = command_usage_line(command, NULL);
    add_entry(page, usage, command->summary);
    g_string_append(page, ".RS\n");
    for (const Action *action = command->actions; action && action->name; action++) {
        g_autofree char *form = command_usage_line(command, action);
        add_entry(page, form, action->summary);
    }
    add_options(page, command);
    g_string_append(page, ".RE\n");
}

void commands_print_manual(void)
{
    g_autoptr(GBytes) template = g_resources_lookup_data("/cadre/manual.1.in", 0, NULL);
    g_autoptr(GString) page = g_string_new(g_bytes_get_data(template, NULL));
    g_autoptr(GString) general = g_string_new(NULL);
    g_autoptr(GString) each = g_string_new(NULL);
    add_options(general, NULL);
    for (const Command *const *command = commands; *command; command++)
        add_command(each, *command);
    g_string_replace(page, "@VERSION@", CADRE_VERSION, 1);
    g_string_replace(page, "@OPTIONS@\n", general->str, 1);
    g_string_replace(page, "@COMMANDS@\n", each->str, 1);
    fputs(page->str, stdout);
}
