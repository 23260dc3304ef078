#include "board/org/rules.h"

#include "base/phrases.h"
#include "board/org/round.h"
#include "config/origin.h"
#include "memory/terms.h"

char *rules_in_full(const Job *job, const char *name)
{
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    if (g_str_equal(name, RULES_COMMON))
        return g_strdup(project->rules);
    const Member *member = team_member(project_team(project), name, NULL);
    const Role *role = member && member->role ? member->role : job->role;
    return g_strstrip(g_strdup(role->system_prompt));
}

char *rules_condensed_path(const Task *task, const char *name)
{
    return g_strconcat(task->folder, "/condensed/", name, ".md", NULL);
}

char *rules_full_folder(const Task *task)
{
    return task_path(task, "logs/rules");
}

gsize rules_room(const ModelTraits *traits, const char *name)
{
    /* A small model follows a short prompt better, and reads it much sooner. */
    gsize common = MIN(traits->window, LARGEST_WINDOW) / (traits->small ? 12 : 6);
    return g_str_equal(name, RULES_COMMON) ? common : common * 2 / 3;
}

static gboolean is_too_long(const Job *job, const char *name)
{
    g_autofree char *text = rules_in_full(job, name);
    return text_tokens(text) > rules_room(&job->traits, name);
}

gboolean rules_are_condensed(Job *job)
{
    return is_too_long(job, RULES_COMMON) || is_too_long(job, round_member(job));
}

char *rules_text(Job *job, const char *name)
{
    g_autofree char *full = rules_in_full(job, name);
    if (!is_too_long(job, name))
        return g_steal_pointer(&full);
    g_autofree char *path = rules_condensed_path(job->ledger->task, name);
    g_autofree char *condensed = typed_file(path, NULL);
    gsize room = rules_room(&job->traits, name);
    /* What the person adds to the file has some room of its own. */
    return text_is_blank(condensed) ? rules_extract(full, room) : rules_extract(condensed, room * 3 / 2);
}

void rules_mount(Job *job)
{
    g_autofree char *folder = rules_full_folder(job->ledger->task);
    if (rules_are_condensed(job))
        mounts_add_aside(job->mounts, "rules", folder, TRUE);
}

/* [{"text", "rank"}]. The opening sentence, which says who or what this is, ranks with the prohibitions. */
static json_t *ranked_sentences(const char *text)
{
    g_autoptr(GRegex) forbids = phrase_pattern("project.forbids_pattern");
    g_autoptr(GRegex) obliges = phrase_pattern("project.obliges_pattern");
    g_autoptr(GArray) ends = sentence_ends(text);
    g_autoptr(json_t) seen = json_object();
    json_t *sentences = json_array();
    for (gsize i = 0, start = 0; i < ends->len; start = g_array_index(ends, gsize, i++)) {
        g_autofree char *sentence =
            g_strstrip(g_strndup(text + start, g_array_index(ends, gsize, i) - start));
        if (text_words(sentence) < 2 || json_object_get(seen, sentence))
            continue;
        int rank = json_array_size(sentences) == 0 || g_regex_match(forbids, sentence, 0, NULL) ? 0
                   : g_regex_match(obliges, sentence, 0, NULL)                                  ? 1
                                                                                                : 2;
        json_object_set_new(seen, sentence, json_true());
        json_array_append_new(sentences, json_pack("{ss si}", "text", sentence, "rank", rank));
    }
    return sentences;
}

char *rules_extract(const char *text, gsize tokens)
{
    if (text_tokens(text) <= tokens)
        return g_strstrip(g_strdup(text));
    g_autoptr(json_t) sentences = ranked_sentences(text);
    gsize left = tokens;
    for (int rank = 0; rank <= 2; rank++) {
        json_each (sentence, sentences) {
            gsize size =
                json_int(sentence, "rank") == rank ? text_tokens(json_text(sentence, "text")) + 1 : G_MAXSIZE;
            if (size > left)
                continue;
            left -= size;
            json_object_set_new(sentence, "kept", json_true());
        }
    }
    g_autoptr(json_t) kept = json_array();
    json_each (sentence, sentences)
        if (json_flag(sentence, "kept"))
            json_array_append(kept, json_object_get(sentence, "text"));
    return json_array_size(kept) ? json_join(kept, "\n") : text_clip(text, tokens);
}
