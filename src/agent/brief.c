#include "agent/brief.h"

#include "base/phrases.h"
#include "documents/tables.h"
#include "model/picture.h"

#include <glib/gstdio.h>

enum {
    LEAST_FILE_TOKENS = 60, /* with less than this for each, files are only listed */
    BYTES_PER_TOKEN = 6,    /* no text within a token budget is larger than this allows */
};

json_t *role_messages(const Role *role, Language language, const char *text)
{
    g_autofree char *prompt = role_prompt(role, language);
    return json_pack("[{ss ss} {ss ss}]", "role", "system", "content", prompt, "role", "user", "content",
                     text);
}

static char *whole_text(const Desk *desk, const char *real, const char *path, gsize tokens)
{
    GStatBuf status;
    if (g_stat(real, &status) || (gsize)status.st_size > tokens * BYTES_PER_TOKEN)
        return NULL;
    g_autofree char *text = document_text(&desk->reading, real, path, NULL);
    if (!text || text_tokens(text) > tokens)
        return NULL;
    return phrase(desk->language, "turn.whole_file", "path", path, "text", g_strchomp(text), NULL);
}

/* A file that cannot be read is described by the reason, so that the model does not guess at it. */
static gboolean describe_file(GString *out, const Desk *desk, const char *path, gsize tokens)
{
    gboolean can_be_seen = desk->sees && picture_has_name(path);
    if (can_be_seen || g_str_has_suffix(path, ".svg")) {
        phrase_append(out, desk->language, can_be_seen ? "model.picture" : "turn.picture", "path", path,
                      NULL);
        g_string_append(out, "\n\n");
        return !can_be_seen;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *real = mounts_resolve(desk->mounts, path, ACCESS_READ, &error);
    g_autofree char *whole = real ? whole_text(desk, real, path, tokens) : NULL;
    g_autofree char *profile = NULL;
    if (real && (!whole || tables_can_read(path)))
        profile = document_profile(&desk->reading, real, path, desk->language, tokens, &error);
    const char *parts[] = {profile ? g_strchomp(profile) : NULL, whole, error ? error->message : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            g_string_append_printf(out, "%s\n\n", parts[i]);
    return whole != NULL;
}

gboolean brief_describe_files(GString *out, const Desk *desk, const json_t *paths, gsize tokens)
{
    gsize each = tokens / MAX(json_array_size(paths), 1);
    if (each >= LEAST_FILE_TOKENS) {
        gboolean are_whole = TRUE;
        json_each (path, paths)
            are_whole &= describe_file(out, desk, json_string_value(path), each);
        return are_whole;
    }
    g_autofree char *names = json_join(paths, ", ");
    g_autofree char *clipped = text_clip(names, tokens);
    phrase_append(out, desk->language, "turn.many_files", "count", NUMBER_TEXT(json_array_size(paths)),
                  "names", clipped, NULL);
    g_string_append(out, "\n\n");
    return FALSE;
}

static void add_section(GString *out, Language language, const char *name, const char *text, gsize tokens)
{
    if (text_is_blank(text))
        return;
    g_autofree char *clipped = text_clip(text, tokens);
    phrase_append(out, language, name, "text", g_strchomp(clipped), NULL);
    g_string_append(out, "\n\n");
}

static char *earlier_results(const json_t *reports, gsize tokens)
{
    GString *text = g_string_new(NULL);
    json_each (report, reports) {
        g_autofree char *result =
            text_clip(json_text_or_empty(report, "result"), tokens / json_array_size(reports));
        g_string_append_printf(text, "- %s\n", result);
    }
    return g_string_free(text, FALSE);
}

static void add_deliverables(GString *out, Language language, const FormJob *job)
{
    g_autofree char *outputs = json_join(job->outputs, ", ");
    add_section(out, language, "turn.outputs", outputs, G_MAXINT32);
    const char *unit;
    json_t *limit;
    json_object_foreach ((json_t *)job->limits, unit, limit) {
        g_autofree char *name = g_strconcat("turn.limit_", unit, NULL);
        add_section(out, language, name, NUMBER_TEXT(json_integer_value(limit)), G_MAXINT32);
    }
}

json_t *brief_messages(const Role *role, const char *request, const FormJob *job, gsize tokens,
                       gboolean *shows_all)
{
    Language language = job->desk->language;
    g_autoptr(GString) files = g_string_new(NULL);
    *shows_all = brief_describe_files(files, job->desk, job->inputs, tokens * 5 / 8);
    g_autofree char *earlier =
        earlier_results(job->earlier, tokens - MIN(text_tokens(files->str), tokens * 3 / 4));
    g_autoptr(GString) text = g_string_new(NULL);
    add_section(text, language, "turn.files", files->str, tokens);
    add_section(text, language, "turn.earlier", earlier, G_MAXINT32);
    if (request && !g_str_equal(request, job->instruction))
        add_section(text, language, "turn.request", request, tokens / 4);
    /* The user's words are never cut. If they do not fit, the turn says so. */
    add_section(text, language, "turn.brief", job->instruction, G_MAXINT32);
    add_deliverables(text, language, job);
    if (!job->small && (json_array_size(job->inputs) || job->material))
        g_string_append_printf(text, "%s\n\n", phrase_lookup(language, "turn.references"));
    add_section(text, language, "turn.feedback", job->feedback, tokens / 8);
    return role_messages(role, language, g_strchomp(text->str));
}
