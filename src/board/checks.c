#include "board/checks.h"

#include "base/phrases.h"
#include "board/granted.h"
#include "tools/desk.h"

#include <glib/gstdio.h>

static const struct {
    const char *unit;
    const char *problem;
    glong (*measure)(const char *text);
} lengths[] = {
    {"characters", "board.too_many_characters", text_characters},
    {"words", "board.too_many_words", text_words},
};

static char *check_length(const Job *job, const json_t *limits, const char *path, const char *text)
{
    for (gsize i = 0; i < G_N_ELEMENTS(lengths); i++) {
        gint64 limit = json_int(limits, lengths[i].unit);
        if (limit && lengths[i].measure(text) > limit)
            return phrase(job->desk.language, lengths[i].problem, "path", path, "length",
                          NUMBER_TEXT(lengths[i].measure(text)), "limit", NUMBER_TEXT(limit), NULL);
    }
    return NULL;
}

/* A limit on length is about prose, so it does not apply to a table or a picture written beside it. */
char *check_file(const Job *job, const json_t *limits, const char *path)
{
    Language language = job->desk.language;
    g_autoptr(GError) error = NULL;
    g_autofree char *real = mounts_resolve(job->mounts, path, ACCESS_READ, NULL);
    GStatBuf status;
    if (!real || g_stat(real, &status) || !S_ISREG(status.st_mode))
        return phrase(language, "board.missing", "path", path, NULL);
    g_autofree char *text =
        desk_is_prose(path) ? document_text(&job->desk.reading, real, path, &error) : NULL;
    if (status.st_size == 0 || (text && text_is_blank(text)))
        return phrase(language, "board.empty", "path", path, NULL);
    if (error || !document_check(&job->desk.reading, real, path, &error))
        return phrase(language, "board.malformed", "path", path, "why", error->message, NULL);
    return text ? check_length(job, limits, path, text) : NULL;
}

static void add_problem(json_t *problems, char *problem)
{
    json_append_text(problems, problem);
    g_free(problem);
}

char *check_outputs_of(const Job *job, const Step *step)
{
    g_autoptr(json_t) problems = json_array();
    const json_t *limits = json_object_get(step->spec, "limits");
    const json_t *outputs = json_object_get(step->spec, "outputs");
    json_each (output, outputs) {
        const char *path = json_string_value(output);
        if (json_object_get(step->written, path + strlen(OUTBOX)))
            add_problem(problems, check_file(job, limits, path));
        else
            add_problem(problems, phrase(job->desk.language, "board.missing", "path", path, NULL));
    }
    /* Where the plan left the names to the worker, what it chose to write is the deliverable. */
    const char *name;
    json_t *before;
    json_object_foreach (json_array_size(outputs) ? NULL : step->written, name, before) {
        g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
        if (json_object_get(job->step->view, name) && !g_str_has_suffix(name, ".py") &&
            (step->parts->len || step_wrote_itself(step, name)))
            add_problem(problems, check_file(job, limits, path));
    }
    return json_array_size(problems) ? json_join(problems, "\n") : NULL;
}

/* Prose does not show where a name ends: it may hold spaces, and Chinese puts none after it. */
static gboolean starts_with_any(const char *text, const json_t *files)
{
    const char *name;
    json_t *hash;
    json_object_foreach ((json_t *)files, name, hash)
        if (g_str_has_prefix(text, name) && !g_ascii_isalnum(text[strlen(name)]))
            return TRUE;
    return FALSE;
}

static char *check_named_files(const Job *job, const char *result)
{
    g_autoptr(GRegex) paths = g_regex_new("(outbox/)[\\w./-]*?\\.[A-Za-z0-9]+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(paths, result, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch(match, 0);
        int name;
        g_match_info_fetch_pos(match, 1, NULL, &name);
        if (!starts_with_any(result + name, job->step->view) &&
            !starts_with_any(result + name, job->step->written))
            return phrase(job->desk.language, "board.missing", "path", path, NULL);
    }
    return NULL;
}

static char *stripped_text(const Job *job, const char *path)
{
    g_autofree char *real = desk_is_prose(path) ? mounts_resolve(job->mounts, path, ACCESS_READ, NULL) : NULL;
    char *text = real ? document_text(&job->desk.reading, real, path, NULL) : NULL;
    return text ? g_strstrip(text) : NULL;
}

char *check_copy(const Job *job)
{
    const char *source =
        json_array_size(job->inputs) == 1 ? json_string_value(json_array_get(job->inputs, 0)) : NULL;
    g_autofree char *given = source ? stripped_text(job, source) : NULL;
    const char *name;
    json_t *before;
    json_object_foreach (given ? job->step->written : NULL, name, before) {
        g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
        g_autofree char *made = g_strcmp0(path, source) == 0 ? NULL : stripped_text(job, path);
        if (g_strcmp0(made, given) == 0)
            return phrase(job->desk.language, "board.only_copied", "path", path, "source", source, NULL);
    }
    return NULL;
}

char *check_claims(const Job *job, const json_t *report)
{
    Language language = job->desk.language;
    const char *result = json_text_or_empty(report, "result");
    if (json_object_size(job->step->written) == 0 && !granted_was_changed(job->step)) {
        if (text_is_blank(result))
            return phrase(language, "board.nothing_made", NULL);
        g_autoptr(GRegex) claim = phrase_pattern("board.claim_pattern");
        if (g_regex_match(claim, result, 0, NULL))
            return phrase(language, "board.empty_claim", NULL);
    }
    return check_named_files(job, result);
}
