/* cadre search */
#include "memory/search.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "memory/topic.h"

enum {
    USUAL_HITS = 5,
    SHOWN_TOKENS = 160,
};

static void say_progress(const char *sentence, G_GNUC_UNUSED gpointer unused)
{
    terminal_say("%s\n", sentence);
}

static gboolean hear(const json_t *notice, G_GNUC_UNUSED gpointer unused)
{
    if (json_text(notice, "text"))
        say_progress(json_text(notice, "text"), NULL);
    return TRUE;
}

/* Keywords need no host. An embedding model is the host's to start. */
static json_t *find(const Cli *cli, const Mounts *mounts, const char *query, gsize most, GError **error)
{
    g_autoptr(Models) models = models_new(cli->config);
    if (!models_embedder(models))
        return search_run(&(Search){cli->config, mounts, .progress = say_progress}, query, most, error);
    json_t *request = json_pack("{ss ss sI}", "do", "search", "query", query, "limit", (json_int_t)most);
    return host_request(cli->host, request, &(Listener){hear, NULL}, error);
}

static void print_hits(const Cli *cli, const char *query)
{
    g_autoptr(json_t) topic = topic_of(query);
    json_each (hit, json_object_get(cli->document, "hits")) {
        const char *title = json_text(hit, "title");
        g_autofree char *excerpt = topic_excerpt(topic, json_text(hit, "text"), SHOWN_TOKENS);
        cli_print(cli, "%s:%ld%s%s\n    %s\n", json_text(hit, "path"), (long)json_int(hit, "line"),
                  *title ? "  " : "", title, excerpt);
    }
    if (!json_array_size(json_object_get(cli->document, "hits")))
        terminal_say("%s\n", _("Nothing in knowledge/ matches."));
}

static gboolean search(Cli *cli, GError **error)
{
    g_autofree char *query = g_strjoinv(" ", cli->arguments);
    if (!g_utf8_validate(query, -1, NULL) || text_is_blank(query))
        return fail(error, CADRE_ERROR_INPUT, _("Say what to search for, as UTF-8 text."));
    guint64 most = USUAL_HITS;
    if (cli->limit && !g_ascii_string_to_unsigned(cli->limit, 10, 1, SEARCH_MOST_HITS, &most, NULL))
        return fail(error, CADRE_ERROR_INPUT, _("--limit must be a number from 1 to %d."), SEARCH_MOST_HITS);
    g_autoptr(Mounts) mounts = mounts_new();
    search_mount_knowledge(mounts, cli->config);
    if (!(cli->document = find(cli, mounts, query, most, error)))
        return FALSE;
    if (!mounts->len)
        terminal_say(_("Put the documents to search in %s/knowledge.\n"), cli->config->workspace);
    json_each (note, json_object_get(cli->document, "notes"))
        terminal_say("cadre: %s\n", json_string_value(note));
    if (!cli->json)
        print_hits(cli, query);
    return TRUE;
}

const Command command_search = {
    .name = "search",
    .arguments = "QUERY",
    .summary = N_("Search the documents in knowledge/"),
    .least = 1,
    .most = G_MAXUINT,
    .options = "limit",
    .needs_workspace = TRUE,
    .run = search,
};
