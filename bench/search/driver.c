/* Indexes a workspace's knowledge/ and answers each line of standard input: driver WORKSPACE open|whole
 * "open" ranks by keywords in an index that stays open, as a library does. "whole" is all that a step does.
 */
#include "memory/search.h"
#include "tools/registry.h"

#include <stdio.h>

enum {
    HITS = 5
};

typedef struct {
    gint64 wall;
    clock_t cpu;
} Start;

static Start now(void)
{
    return (Start){g_get_monotonic_time(), clock()};
}

static void report(Start start, const json_t *hits)
{
    g_autoptr(json_t) line =
        json_pack("{sf sf s[]}", "wall", (double)(now().wall - start.wall) / G_USEC_PER_SEC, "cpu",
                  (double)(now().cpu - start.cpu) / CLOCKS_PER_SEC, "paths");
    json_each (hit, hits)
        json_array_append(json_object_get(line, "paths"), json_object_get(hit, "path"));
    g_autofree char *text = json_to_text(line);
    puts(text);
}

static gboolean answer(Index *index, const Search *search, const char *query, GError **error)
{
    Start start = now();
    g_autoptr(json_t) found =
        search ? search_run(search, query, HITS, error) : index_keywords(index, query, HITS, error);
    json_each (note, json_object_get(found, "notes"))
        g_error("%s", json_string_value(note));
    report(start, search ? json_object_get(found, "hits") : found);
    return found != NULL;
}

static gboolean run(const Config *config, gboolean is_whole, GError **error)
{
    g_autofree char *folder = g_build_filename(config->workspace, "knowledge", NULL);
    Start start = now();
    g_autoptr(Index) index =
        index_open(&(Shelf){config, "knowledge", folder, .cutting = CUT_DOCUMENT}, error);
    report(start, NULL);
    g_autoptr(Mounts) mounts = mounts_new();
    g_autoptr(Models) models = models_new(config);
    search_mount_knowledge(mounts, config);
    Search search = {config, mounts, .models = models};
    for (char query[4096]; index && fgets(query, sizeof query, stdin);)
        if (!answer(index, is_whole ? &search : NULL, g_strchomp(query), error))
            return FALSE;
    return index != NULL;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = argc == 3 ? config_load(argv[1], tool_names(), &error) : NULL;
    if (config && run(config, g_str_equal(argv[2], "whole"), &error))
        return 0;
    g_printerr("%s\n", error ? error->message : "usage: driver WORKSPACE open|whole");
    return 1;
}
