#include "memory/search.h"

#include "base/error.h"
#include "config/origin.h"
#include "memory/index_vectors.h"
#include "memory/topic.h"

enum {
    CANDIDATES = 50, /* from each ranking, at least */
    NEAR_HITS = 3,
    QUERY_TOKENS = 2000,
};

/* What the nearest passage gains, where one that has every word of the query has about 1. A query in another
 * language matches few words, so meaning then decides. */
static const double MEANING_WEIGHT = 0.3;

typedef struct {
    const Search *search;
    const char *query;
    gsize candidates;
    Meaning meaning; /* its query is NULL for keywords alone */
    GPtrArray *hits; /* json_t *, owned */
    json_t *notes;
} Run;

void search_mount_knowledge(Mounts *mounts, const Config *config)
{
    g_autofree char *folder = g_build_filename(config->workspace, "knowledge", NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    const char *name = ".";
    while (dir && name && *name == '.')
        name = g_dir_read_name(dir);
    if (dir && name)
        mounts_add_aside(mounts, "knowledge", folder, TRUE);
}

gboolean search_has_folders(const Mounts *mounts)
{
    for (guint i = 0; i < mounts->len; i++)
        if (((const Mount *)mounts->pdata[i])->is_searched)
            return TRUE;
    return FALSE;
}

static double score_of(const json_t *hit)
{
    return json_number_value(json_object_get(hit, "score"));
}

static void note_keywords_only(const Run *run, const GError *cause)
{
    json_array_append_new(run->notes, json_sprintf(_("Only keywords were used. %s"), cause->message));
}

static json_t *same_passage(const json_t *hits, const json_t *wanted)
{
    json_each (hit, hits)
        if (json_int(hit, "id") == json_int(wanted, "id"))
            return hit;
    return NULL;
}

/* Each model has its own range of cosines, so they count from the least of the candidates to the best. */
static void blend(json_t *hits, const json_t *nearest)
{
    double best = score_of(json_array_get(nearest, 0));
    double least =
        json_array_size(nearest) > 1 ? score_of(json_array_get(nearest, json_array_size(nearest) - 1)) : 0;
    json_each (near, nearest) {
        double gain = best > least ? (score_of(near) - least) / (best - least) : 0;
        json_t *known = same_passage(hits, near);
        json_t *hit = known ? known : near;
        json_object_set_new(hit, "score", json_real(score_of(known) + MEANING_WEIGHT * gain));
        if (near_index < NEAR_HITS && gain > 0.5)
            json_object_set_new(hit, "is_near", json_true());
        if (!known && gain > 0)
            json_array_append(hits, hit);
    }
}

static gboolean search_folder(const Run *run, const Mount *mount, GError **error)
{
    const Search *search = run->search;
    g_autoptr(Index) index =
        index_open(&(Shelf){search->config, mount->name, mount->folder, CUT_DOCUMENT, search->cancel,
                            search->progress, .progress_data = search->progress_data},
                   error);
    g_autoptr(json_t) unread = index ? index_unread(index, error) : NULL;
    g_autoptr(json_t) hits = unread ? index_keywords(index, run->query, run->candidates, error) : NULL;
    if (!hits)
        return FALSE;
    json_array_extend(run->notes, unread);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) nearest =
        run->meaning.query ? index_nearest(index, &run->meaning, run->candidates, &cause) : NULL;
    if (cause)
        note_keywords_only(run, cause);
    blend(hits, nearest);
    json_each (hit, hits)
        g_ptr_array_add(run->hits, json_incref(hit));
    return not_cancelled(search->cancel, error);
}

static Vectors *embed_query(Run *run)
{
    const Search *search = run->search;
    const char *model = search->models ? models_embedder(search->models) : NULL;
    if (!model || !search_has_folders(search->mounts))
        return NULL;
    run->meaning = (Meaning){
        search->models,
        {.model = model, .is_private = search->is_private, .cancel = search->cancel, .meter = search->meter},
        .deadline = G_MAXINT64};
    g_autoptr(json_t) texts = json_pack("[s]", run->query);
    g_autoptr(GError) cause = NULL;
    Vectors *query = models_embed(search->models, &run->meaning.route, texts, &cause);
    if (cause)
        note_keywords_only(run, cause);
    if (search->embedding_seconds)
        run->meaning.deadline = g_get_monotonic_time() + search->embedding_seconds * G_TIME_SPAN_SECOND;
    run->meaning.query = query;
    return query;
}

static int best_first(gconstpointer a, gconstpointer b)
{
    double first = score_of(*(json_t *const *)a);
    double second = score_of(*(json_t *const *)b);
    return (first < second) - (first > second);
}

gint64 hit_line(const json_t *hit, const json_t *topic)
{
    const char *text = json_text(hit, "text");
    return json_int(hit, "first_line") +
           (strchr(text, '\n') ? line_at(text, topic_focus(topic, text)) - 1 : 0);
}

static json_t *best_of(const Run *run, gsize most)
{
    g_autoptr(json_t) topic = topic_of(run->query);
    g_ptr_array_sort(run->hits, best_first);
    json_t *best = json_array();
    for (guint i = 0; i < MIN(run->hits->len, most); i++) {
        json_t *hit = run->hits->pdata[i];
        json_object_del(hit, "id");
        json_object_set_new(hit, "line", json_integer(hit_line(hit, topic)));
        json_array_append(best, hit);
    }
    return best;
}

json_t *search_run(const Search *search, const char *query, gsize most, GError **error)
{
    g_autofree char *clipped = text_clip(query, QUERY_TOKENS);
    g_autoptr(GPtrArray) hits = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    g_autoptr(json_t) notes = json_array();
    Run run = {search, clipped, .hits = hits, .notes = notes};
    g_autoptr(Vectors) embedded = embed_query(&run);
    run.candidates = embedded ? MAX(most, CANDIDATES) : most;
    for (guint i = 0; i < search->mounts->len; i++) {
        const Mount *mount = search->mounts->pdata[i];
        if (mount->is_searched && !search_folder(&run, mount, NULL) && !search_folder(&run, mount, error))
            return NULL;
    }
    return json_pack("{so sO}", "hits", best_of(&run, most), "notes", notes);
}

/* What a short hit does not need goes to those after it. */
char *hits_text(const json_t *hits, const char *query, gsize tokens)
{
    g_autoptr(json_t) topic = topic_of(query);
    GString *text = g_string_new(NULL);
    json_each (hit, hits) {
        const char *title = json_text(hit, "title");
        g_string_append_printf(text, "%s:%" G_GINT64_FORMAT, json_text(hit, "path"), json_int(hit, "line"));
        if (!strstr(json_text(hit, "text"), title))
            g_string_append_printf(text, " (%s)", title);
        gsize left = tokens - MIN(tokens, text_tokens(text->str));
        g_autofree char *excerpt =
            topic_excerpt(topic, json_text(hit, "text"), left / (json_array_size(hits) - hit_index));
        g_string_append_printf(text, "\n%s\n\n", excerpt);
    }
    return g_strchomp(g_string_free(text, FALSE));
}
