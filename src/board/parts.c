#include "board/parts.h"

#include "base/error.h"
#include "base/hash.h"
#include "board/share.h"
#include "memory/passages.h"
#include "memory/rank.h"
#include "tools/desk.h"
#include "tools/reading/choice.h"

enum {
    MOST_PARTS = 3000,
    FAN_IN = 9,
    OBJECTION_TOKENS = 1, /* the best one, whatever its length */
};

typedef struct {
    Job *job;
    const char *brief; /* the parts' */
    Share share;
    json_t *steps;
    json_t *leaves; /* [{"id", "key"}], where the key is a hash that places the leaf in the tree */
} Spread;

static json_t *add_part(Spread *spread, json_t *own)
{
    const json_t *whole = spread->job->step->spec;
    json_t *part =
        json_pack("{so ss ss ss ss sO}", "id",
                  json_sprintf("%s.%zu", spread->job->step->id, json_array_size(spread->steps) + 1), "kind",
                  KIND_WORK, "part_of", spread->job->step->id, "role", spread->job->role->name, "brief",
                  spread->brief, "after", json_object_get(whole, "after"));
    json_object_set(part, "model", json_object_get(whole, "model"));
    json_object_update_new(part, own);
    json_array_append_new(spread->steps, part);
    return part;
}

static void add_leaf(Spread *spread, const char *path, gsize number, json_t *own)
{
    json_t *part = add_part(spread, own);
    json_object_set_new(part, "inputs", json_pack("[s]", path));
    g_autofree char *name = g_strdup_printf("%s#%zu", path, number);
    g_autofree char *key = hash_text(name);
    json_array_append_new(spread->leaves,
                          json_pack("{sO ss}", "id", json_object_get(part, "id"), "key", key));
}

static gsize tokens_of(const json_t *passages)
{
    gsize tokens = 0;
    json_each (passage, passages)
        tokens += text_tokens(json_text(passage, "text"));
    return tokens;
}

static json_t *in_reading_order(const json_t *passages, const json_t *chosen)
{
    g_autoptr(GHashTable) set = g_hash_table_new(NULL, NULL);
    json_each (passage, chosen)
        g_hash_table_add(set, passage);
    json_t *ordered = json_array();
    json_each (passage, passages)
        if (g_hash_table_contains(set, passage))
            json_array_append(ordered, passage);
    return ordered;
}

/* Each stretch of the file is ranked apart, so that its commonest topic does not crowd the others out. */
static json_t *best_throughout(const Spread *spread, const json_t *passages, GError **error)
{
    gsize stretches = MAX(spread->share.share / MAX(spread->share.chunk, 1), 1);
    gsize count = json_array_size(passages);
    g_autoptr(json_t) best = json_array();
    for (gsize i = 0; i < stretches; i++) {
        g_autoptr(json_t) stretch = json_array();
        for (gsize at = count * i / stretches; at < count * (i + 1) / stretches; at++)
            json_array_append(stretch, json_array_get(passages, at));
        g_autoptr(json_t) chosen =
            rank_best(stretch, spread->brief, NULL, spread->share.share / stretches, error);
        if (!chosen)
            return NULL;
        json_array_extend(best, chosen);
    }
    return g_steal_pointer(&best);
}

/* Disagreement is what ranking by topic most easily misses, so a file's clearest objection is always read. */
static json_t *choose_passages(const Spread *spread, const json_t *passages, GError **error)
{
    g_autoptr(json_t) objections =
        rank_best(passages, spread->brief, "reading.objection_pattern", OBJECTION_TOKENS, error);
    if (!objections)
        return NULL;
    json_each (objection, objections)
        json_object_set_new(objection, "disputed", json_true());
    if (tokens_of(passages) <= spread->share.share)
        return json_incref((json_t *)passages);
    g_autoptr(json_t) best = best_throughout(spread, passages, error);
    json_array_extend(best, objections);
    return best ? in_reading_order(passages, best) : NULL;
}

static void add_chunks(Spread *spread, const char *path, const json_t *chosen, gsize size)
{
    for (gsize next = 0, number = 0; number == 0 || next < json_array_size(chosen); number++) {
        json_t *chunk = json_array();
        for (gsize tokens = 0; next < json_array_size(chosen) && tokens < spread->share.chunk; next++) {
            g_autofree char *line = passage_line(json_array_get(chosen, next));
            json_array_append(chunk, json_array_get(chosen, next));
            tokens += text_tokens(line) + 3;
        }
        add_leaf(spread, path, number,
                 json_pack("{ss sI sI s{ss so sb}}", "form", "notes", "share",
                           (json_int_t)spread->share.share, "size", (json_int_t)size, "material", "file",
                           path, "passages", chunk, "whole", tokens_of(chunk) == size));
    }
}

static gboolean add_file(Spread *spread, const char *path, GError **error)
{
    if (json_text_is(spread->job->step->spec, "for_each", EACH_FILE)) {
        add_leaf(spread, path, 0, json_object());
        return TRUE;
    }
    g_autoptr(GError) unreadable = NULL;
    g_autofree char *text = desk_text(&spread->job->desk, path, &unreadable);
    if (!text) {
        add_leaf(spread, path, 0, json_pack("{ss}", "unreadable", unreadable->message));
        return TRUE;
    }
    g_autoptr(json_t) passages = passages_of(text);
    g_autoptr(json_t) chosen = choose_passages(spread, passages, error);
    if (chosen)
        add_chunks(spread, path, chosen, tokens_of(passages));
    return chosen && not_cancelled(spread->job->desk.cancel, error);
}

static void add_merge(Spread *spread, const json_t *group, const char *prefix, json_t *merged)
{
    json_t *after = json_array();
    json_each (node, group)
        json_array_append(after, json_object_get(node, "id"));
    json_t *merge = add_part(spread, json_pack("{ss so}", "form", "merge", "after", after));
    g_autofree char *key = hash_text(prefix);
    json_array_append_new(merged, json_pack("{sO ss}", "id", json_object_get(merge, "id"), "key", key));
}

/* Nodes are grouped by their keys, not their positions, so that a new file disturbs only its own group. */
static void merge_groups(Spread *spread, const json_t *nodes, const char *prefix, json_t *merged)
{
    if (json_array_size(nodes) <= FAN_IN) {
        if (json_array_size(nodes) > 1)
            add_merge(spread, nodes, prefix, merged);
        else
            json_array_extend(merged, (json_t *)nodes);
        return;
    }
    for (int bit = 0; bit <= 1; bit++) {
        g_autoptr(json_t) half = json_array();
        json_each (node, nodes)
            if (g_ascii_xdigit_value(json_text(node, "key")[strlen(prefix)]) % 2 == bit)
                json_array_append(half, node);
        g_autofree char *longer = g_strdup_printf("%s%d", prefix, bit);
        merge_groups(spread, half, longer, merged);
    }
}

static void add_tree(Spread *spread, const json_t *nodes)
{
    if (json_array_size(nodes) <= 1)
        return;
    g_autoptr(json_t) merged = json_array();
    merge_groups(spread, nodes, "", merged);
    add_tree(spread, merged);
}

/* Code lays a memo out, so a revision of the layout alone is no reason to read everything again. */
static char *brief_for_parts(const Job *job)
{
    GString *brief = g_string_new(json_text(job->step->spec, "brief"));
    gboolean is_memo = json_text_is(job->step->spec, "form", "memo");
    json_each (change, is_memo ? json_object_get(job->opened, "changes") : NULL)
        if (reading_is_layout(json_string_value(change)))
            g_string_replace(brief, json_string_value(change), "", 0);
    return g_strchomp(g_string_free(brief, FALSE));
}

gboolean parts_spread(Job *job, GError **error)
{
    g_autoptr(json_t) steps = json_array();
    g_autoptr(json_t) leaves = json_array();
    g_autofree char *brief = brief_for_parts(job);
    Spread spread = {job, brief, .steps = steps, .leaves = leaves};
    if (json_text_is(job->step->spec, "for_each", EACH_CHUNK)) {
        if (!share_choose(job, job->role, job->inputs, json_object_get(job->step->spec, "limits"),
                          &spread.share, error))
            return FALSE;
        g_autofree char *estimate = share_text(&spread.share, job->desk.language);
        g_autoptr(json_t) estimated = json_pack("{ss ss}", "type", "estimated", "text", estimate);
        if (!job->port.record(&job->port, estimated, error))
            return FALSE;
    }
    json_each (path, job->inputs) {
        if (!add_file(&spread, json_string_value(path), error))
            return FALSE;
        if (json_array_size(steps) > MOST_PARTS)
            return fail(error, CADRE_ERROR_INPUT,
                        _("Step %s would have more than %d parts. Split the material among several tasks."),
                        job->step->id, MOST_PARTS);
    }
    add_tree(&spread, leaves);
    if (json_array_size(leaves) > 1)
        json_object_set_new(json_array_get(steps, json_array_size(steps) - 1), "material",
                            json_pack("{sb}", "root", TRUE));
    return job->port.add_steps(&job->port, steps, error);
}

static void cover_leaf(json_t *coverage, const Step *leaf)
{
    const char *path = json_string_value(json_array_get(json_object_get(leaf->spec, "inputs"), 0));
    if (!json_object_get(coverage, path))
        json_object_set_new(coverage, path,
                            json_pack("{sI s[]}", "size", (json_int_t)json_int(leaf->spec, "size"), "notes"));
    json_t *file = json_object_get(coverage, path);
    const json_t *report = step_report(leaf);
    json_set_text(file, "result", json_text(report, "result"));
    json_set_text(file, "failed", json_text(report, "failed"));
    json_object_set(file, "by_code", json_object_get(report, "by_code"));
    gsize read = json_text(report, "failed")
                     ? 0
                     : tokens_of(json_object_get(json_object_get(leaf->spec, "material"), "passages"));
    json_object_set_new(file, "read", json_integer(json_int(file, "read") + (gint64)read));
    json_array_extend(json_object_get(file, "notes"), json_object_get(report, "data"));
}

json_t *parts_coverage(const Job *job)
{
    json_t *coverage = json_object();
    for (guint i = 0; i < job->step->parts->len; i++) {
        const Step *part = job->step->parts->pdata[i];
        if (json_object_get(part->spec, "inputs"))
            cover_leaf(coverage, part);
    }
    return coverage;
}
