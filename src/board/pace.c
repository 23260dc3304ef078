#include "board/pace.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "board/remote/dispatch.h"

#include <glib/gstdio.h>

enum {
    SAMPLE_TOKENS = 500,
    TRIAL_TOKENS = 16,
    VALID_SECONDS = 24 * 60 * 60, /* the machine may have been busy */
};

static void note_first_token(G_GNUC_UNUSED gsize read, gsize written, gpointer first_token)
{
    if (written && !*(gint64 *)first_token)
        *(gint64 *)first_token = g_get_monotonic_time();
}

static json_t *measure(Job *job, const Route *route, const char *sample, GError **error)
{
    /* The random start keeps the server's cache out of the measurement. */
    g_autofree char *unique = g_strdup_printf("%08x", g_random_int());
    g_autofree char *clipped = text_clip(sample, SAMPLE_TOKENS);
    g_autofree char *text =
        phrase(job->desk.language, "reading.trial", "unique", unique, "text", clipped, NULL);
    g_autoptr(json_t) messages = json_pack("[{ss ss}]", "role", "user", "content", text);
    gint64 first_token = 0;
    Chat chat = {messages, .max_tokens = TRIAL_TOKENS, .progress = note_first_token,
                 .progress_data = &first_token};
    g_autoptr(json_t) reply = dispatch_chat(job, route, &chat, error);
    json_set_text(reply, "type", "measured");
    if (!reply || !job->port.record(&job->port, reply, error))
        return NULL;
    double all_ms = (double)MAX(json_int(reply, "ms"), 2);
    double writing_ms =
        CLAMP(first_token ? (double)(g_get_monotonic_time() - first_token) / 1000 : 0, 1, all_ms - 1);
    double written = (double)MAX(json_int(json_object_get(reply, "usage"), "generated") - 1, 1);
    return json_pack("{sf sf}", "reading", 1000 * (double)text_tokens(text) / (all_ms - writing_ms),
                     "writing", 1000 * written / writing_ms);
}

static json_t *recall(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && time(NULL) - status.st_mtime < VALID_SECONDS
               ? json_load_file(path, 0, NULL)
               : NULL;
}

static gboolean remember(const char *path, const json_t *pace, GError **error)
{
    g_autofree char *text = json_to_text(pace);
    return files_write(path, text, -1, error);
}

gboolean pace_of(Job *job, const Role *role, const char *sample, Pace *pace, GError **error)
{
    Route route = job_route(job, role);
    ModelTraits traits;
    if (!dispatch_traits(job, &route, &traits, error))
        return FALSE;
    g_autofree char *key = g_strconcat(traits.identity, language_code(text_language(sample)), NULL);
    g_autofree char *name = hash_text(key);
    g_autofree char *path = g_build_filename(job->desk.config->workspace, ".cadre", "pace", name, NULL);
    g_autoptr(json_t) known = recall(path);
    if (!known && (!(known = measure(job, &route, sample, error)) || !remember(path, known, error)))
        return FALSE;
    *pace = (Pace){MAX(json_number_value(json_object_get(known, "reading")), 1),
                   MAX(json_number_value(json_object_get(known, "writing")), 0.1)};
    return TRUE;
}
