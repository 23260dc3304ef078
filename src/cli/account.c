/* cadre account: who may use `cadre serve` */
#include "cli/serve.h"
#include "cli/terminal.h"
#include "server/access/accounts.h"
#include "server/server.h"

#include <unistd.h>

enum {
    LONGEST_LINE = 2048
};

static const char *const lists[] = {"workflows", "projects", "roles", NULL};

static gboolean print_account(const Cli *cli, const json_t *account)
{
    if (!account)
        return FALSE;
    cli_print(cli, "%s (%s)\n", json_text(account, "name"), json_text(account, "kind"));
    for (const char *const *list = lists; *list; list++) {
        g_autofree char *names = json_join(json_object_get(account, *list), ", ");
        if (*names)
            cli_print(cli, "    %s: %s\n", *list, names);
    }
    json_each (token, json_object_get(account, "tokens"))
        cli_print(cli, _("    token %s: %s\n"), json_text(token, "id"), json_text(token, "label"));
    return TRUE;
}

static gboolean list(Cli *cli, G_GNUC_UNUSED char **words, GError **error)
{
    cli->document = json_pack("{so}", "accounts", accounts_list(cli->config->workspace, error));
    json_each (account, json_object_get(cli->document, "accounts"))
        print_account(cli, account);
    return cli->document != NULL;
}

/* `words` are a kind, and then grants such as role=writer. */
static json_t *changes_from(char **words, GError **error)
{
    g_autoptr(json_t) changes = json_pack("{ss s[] s[] s[]}", "kind", *words, lists[0], lists[1], lists[2]);
    for (char **grant = words + 1; *grant; grant++) {
        g_auto(GStrv) parts = g_strsplit(*grant, "=", 2);
        g_autofree char *list = g_strconcat(parts[0], "s", NULL);
        if (!list || !parts[1] || !g_strv_contains(lists, list)) {
            fail(error, CADRE_ERROR_INPUT,
                 _("“%s” is no grant. Write workflow=NAME, project=NAME or role=NAME."), *grant);
            return NULL;
        }
        json_append_text(json_object_get(changes, list), parts[1]);
    }
    return g_steal_pointer(&changes);
}

static gboolean put(Cli *cli, char **words, gboolean is_new, GError **error)
{
    g_autoptr(json_t) changes = changes_from(words + 1, error);
    cli->document = changes ? accounts_put(cli->config, words[0], changes, is_new, error) : NULL;
    return print_account(cli, cli->document);
}

static gboolean add(Cli *cli, char **words, GError **error)
{
    if (!put(cli, words, TRUE, error))
        return FALSE;
    terminal_say(_("Let it in with `cadre account password %s` or `cadre account token %s LABEL`.\n"),
                 words[0], words[0]);
    return TRUE;
}

static gboolean set(Cli *cli, char **words, GError **error)
{
    return put(cli, words, FALSE, error);
}

/* A password is never an argument, which other users of the machine could see. */
static char *read_password(GError **error)
{
    if (!terminal_can_ask()) {
        char line[LONGEST_LINE] = "";
        return g_strndup(line, fgets(line, sizeof line, stdin) ? strcspn(line, "\r\n") : 0);
    }
    g_autofree char *first = g_strdup(getpass(_("New password: ")) ?: "");
    if (g_strcmp0(first, getpass(_("The same again: "))) == 0)
        return g_steal_pointer(&first);
    fail(error, CADRE_ERROR_INPUT, _("The two passwords differ."));
    return NULL;
}

static gboolean password(Cli *cli, char **words, GError **error)
{
    g_autofree char *typed = read_password(error);
    g_autoptr(json_t) changes = json_object();
    json_set_text(changes, "password", typed);
    cli->document = typed ? accounts_put(cli->config, words[0], changes, FALSE, error) : NULL;
    return cli->document != NULL;
}

static gboolean token(Cli *cli, char **words, GError **error)
{
    if ((cli->document = tokens_issue(cli->config->workspace, words[0], words[1], error)))
        cli_print(cli, "%s\n", json_text(cli->document, "token"));
    return cli->document != NULL;
}

static gboolean revoke_token(Cli *cli, char **words, GError **error)
{
    return tokens_revoke(cli->config->workspace, words[0], words[1], error);
}

static gboolean sign_out(Cli *cli, char **words, GError **error)
{
    return accounts_sign_out(cli->config->workspace, words[0], error);
}

static gboolean remove_account(Cli *cli, char **words, GError **error)
{
    return accounts_remove(cli->config->workspace, words[0], error);
}

static gboolean print_link(Cli *cli, G_GNUC_UNUSED char **words, GError **error)
{
    g_autofree char *link = cli_take_port(cli, error) ? server_link(cli->config, error) : NULL;
    if (link) {
        cli->document = json_pack("{ss}", "link", link);
        cli_print(cli, "%s\n", link);
    }
    return link != NULL;
}

static gboolean account(Cli *cli, GError **error)
{
    g_autofree char *all = g_strjoinv(" ", cli->arguments);
    if (!g_utf8_validate(all, -1, NULL))
        return fail(error, CADRE_ERROR_INPUT, _("The arguments are not valid UTF-8."));
    gboolean is_done = cli_run_action(cli, error);
    cli->document = cli->document ?: json_pack("{ss}", "status", "done");
    return is_done;
}

static const Action actions[] = {
    {"list", NULL, N_("List the accounts and their tokens"), 0, 0, list},
    {"add", "NAME admin|operator|viewer|device [GRANT...]",
     N_("Add an account. A grant is workflow=NAME, project=NAME or role=NAME"), 2, G_MAXUINT, add},
    {"set", "NAME admin|operator|viewer|device [GRANT...]", N_("Replace its kind and grants"), 2, G_MAXUINT,
     set},
    {"password", "NAME", N_("Set its password"), 1, 1, password},
    {"token", "NAME LABEL", N_("Print a new API token"), 2, 2, token},
    {"revoke", "NAME ID", N_("Withdraw a token"), 2, 2, revoke_token},
    {"sign-out", "NAME", N_("End its sessions"), 1, 1, sign_out},
    {"remove", "NAME", N_("Remove an account"), 1, 1, remove_account},
    {"link", NULL, N_("Print the owner's link to the panel"), 0, 0, print_link},
    {0},
};

const Command command_account = {
    .name = "account",
    .summary = N_("List, add or change who may use the panel and the API"),
    .least = 1,
    .actions = actions,
    .options = "port",
    .needs_workspace = TRUE,
    .run = account,
};
