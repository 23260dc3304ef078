/* cadre digest */
#include "board/digest.h"
#include "cli/cli.h"

static gboolean digest(Cli *cli, GError **error)
{
    g_autofree char *date = cli->arguments[0] ? g_strdup(cli->arguments[0]) : digest_today();
    if (!g_regex_match_simple("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", date, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return fail(error, CADRE_ERROR_INPUT, _("Give the date as YYYY-MM-DD."));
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
    "digest", "[DATE]", N_("List what finished in the background on a day"), 0, 1, "", TRUE, digest};
