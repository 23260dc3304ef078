#include "board/share.h"

#include "base/phrases.h"
#include "board/pace.h"
#include "board/remote/dispatch.h"
#include "tools/desk.h"

enum {
    LEAST_SHARE = 256,
    SMALL_CHUNK = 900, /* a small model loses the thread of more, and reads a short prompt faster */
    LARGEST_CHUNK = 24000,
    UNTIMED = 1500,           /* timing the model would take a third as long as reading this much */
    READ_FOR_EACH_WORD = 7,   /* tokens that a small model reads for each word of a short summary */
    PROMPT_OVERHEAD = 120,    /* tokens read in each call besides the passages */
    SMALL_NOTE_TOKENS = 55,   /* written in each call */
    STRONG_NOTE_TOKENS = 400, /* likewise, with its share of the merges */
};

typedef struct {
    GArray *sizes; /* gsize, for each file */
    Pace pace;
    gsize chunk;
    gsize note_tokens;
} Workload;

static Share share_at(const Workload *work, gsize most)
{
    Share share = {most, work->chunk, 0, 0, 0};
    gsize calls = 0;
    for (guint i = 0; i < work->sizes->len; i++) {
        gsize size = g_array_index(work->sizes, gsize, i);
        share.size += size;
        share.read += MIN(size, most);
        calls += (MIN(size, most) + work->chunk - 1) / work->chunk;
    }
    double reading = (double)(share.read + calls * PROMPT_OVERHEAD) / work->pace.reading;
    share.seconds = reading + (double)(calls * work->note_tokens) / work->pace.writing;
    share.share = share.read == share.size ? SHARE_ALL : most;
    return share;
}

/* The task keeps its share while that is near enough, so that one more file does not reread all the others.
 */
static Share largest_within(const Workload *work, double seconds, gsize earlier)
{
    Share kept = share_at(work, earlier);
    if (earlier && kept.seconds <= 1.25 * seconds && (kept.seconds >= seconds / 2 || earlier == SHARE_ALL))
        return kept;
    Share share = share_at(work, LEAST_SHARE);
    for (Share more;
         share.share != SHARE_ALL && (more = share_at(work, share.share * 5 / 4)).seconds <= seconds;)
        share = more;
    return share;
}

static gsize earlier_share(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return job->ledger->task->share;
}

/* Returns the longest text's start, as a sample. */
static char *measure_files(const Desk *desk, const json_t *paths, GArray *sizes)
{
    char *sample = g_strdup("");
    json_each (path, paths) {
        g_autofree char *text = desk_text(desk, json_string_value(path), NULL);
        gsize size = text ? text_tokens(text) : 0;
        g_array_append_val(sizes, size);
        if (size > text_tokens(sample) && text_tokens(sample) < SMALL_CHUNK) {
            g_free(sample);
            sample = text_clip(text, 2 * (gsize)SMALL_CHUNK);
        }
    }
    return sample;
}

/* A small model's summary is a few of its notes, so more reading would only make notes that are left out.
 * Short chunks give it more of them. */
static Share for_short_summary(Workload *work, const json_t *limits)
{
    gint64 words = json_int(limits, "words") ?: json_int(limits, "characters") / 2;
    if (!words || !work->sizes->len)
        return share_at(work, SHARE_ALL);
    work->chunk = LEAST_SHARE;
    return share_at(work, MAX(LEAST_SHARE, (gsize)words * READ_FOR_EACH_WORD / work->sizes->len));
}

gboolean share_choose(Job *job, const Role *role, const json_t *paths, const json_t *limits, Share *share,
                      GError **error)
{
    Route route = job_route(job, role);
    ModelTraits traits;
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autofree char *sample = measure_files(&job->desk, paths, sizes);
    if (!dispatch_traits(job, &route, &traits, error))
        return FALSE;
    Workload work = {sizes,
                     {G_MAXINT, G_MAXINT},
                     MIN(traits.window / 3, traits.small ? SMALL_CHUNK : LARGEST_CHUNK),
                     traits.small ? SMALL_NOTE_TOKENS : STRONG_NOTE_TOKENS};
    gboolean is_thorough = json_flag(job->opened, "thorough");
    *share = for_short_summary(&work, traits.small && !is_thorough ? limits : NULL);
    if (share->read <= UNTIMED)
        return TRUE;
    if (!pace_of(job, role, sample, &work.pace, error))
        return FALSE;
    Share timely = largest_within(&work, job->desk.config->reading_time, earlier_share(job));
    *share = share_at(&work, is_thorough ? SHARE_ALL : MIN(share->share, timely.share));
    return TRUE;
}

char *share_text(const Share *share, Language language)
{
    return phrase(language, share->share == SHARE_ALL ? "reading.estimate_all" : "reading.estimate_share",
                  "minutes", NUMBER_TEXT(MAX(share->seconds / 60 + 0.5, 1)), "percent",
                  NUMBER_TEXT(MAX(100 * share->read / MAX(share->size, 1), 1)), NULL);
}
