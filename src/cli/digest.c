/* cadre digest */
#include "board/digest.h"
#include "cli/cli.h"

static gboolean digest(Cli *cli, GError **error)
{
    g_autofree char *date = cli->arguments[0] ? g_strdup(cli->arguments[0]) : digest_today();
    if (!digest_check_date(date, error))
        return FALSE;
    g_autoptr(json_t) days = digest_days(cli->config->workspace);
    json_t *metas = json_object_get(days, date);
    g_autofree char *page = digest_page(date, metas);
    cli->document = json_pack("{ss so}", "date", date, "runs", metas ? json_incref(metas) : json_array());
    if (metas)
        cli_print(cli, "%s", page);
    else
        cli_print(cli, _("Nothing finished in the background on %s.\n"), date);
    return TRUE;
}

const Command command_digest = {
    .name = "digest",
    .arguments = "[DATE]",
    .summary = N_("List what finished in the background on a day"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = digest,
};
