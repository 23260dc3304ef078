/* The lines of a few short documents, each scored by how far it bears on a question. A word counts for more
 * the fewer lines have it, and for less where it is only in the line's title or file name. */
#pragma once

#include "tools/forms/form.h"

/* Owns its strings. */
typedef struct {
    const char *path; /* borrowed from the job */
    guint number;
    char *text;
    char *title;                   /* the heading above it, or its file's bare first line; may be empty */
    char *setting;                 /* the title and the file's name */
    json_t *words, *setting_words; /* their topics */
    double score;
    gboolean is_on_topic; /* by its own words */
} Line;

typedef struct {
    GArray *lines;   /* Line; without blank ones and titles */
    json_t *topic;   /* the question's, as in memory/topic.h */
    json_t *weights; /* of those of its words that some line has */
    json_t *holders; /* how many lines have each word that has been looked for */
} Evidence;

#define lines_each(line, evidence)                                                                           \
    for (const Line *line = (Line *)(evidence)->lines->data;                                                 \
         line && line < (Line *)(evidence)->lines->data + (evidence)->lines->len; line++)

#define SHARE_OF_A_RIVAL 0.85 /* a line so near the best may as well be the one that is meant */

gboolean evidence_read(Evidence *evidence, const FormJob *job, GError **error);
void evidence_clear(Evidence *evidence);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, evidence_clear)

/* The lines with at least `share` of the best score, of those for which `counts` holds. The caller owns the
 * array only.
 */
GPtrArray *evidence_best(const Evidence *evidence, gboolean (*counts)(const Line *line), double share);

/* Whether code may answer at all: the lines are few, and have each name and code that the question has. */
gboolean evidence_covers(const Evidence *evidence, const char *question);

/* The lines that answer a plain question, likewise; none where no few lines hold most of its words. */
GPtrArray *evidence_answer(const Evidence *evidence, gboolean asks_several);

/* Each of `lines` with its title and place. The caller owns it. */
char *evidence_quoted(const GPtrArray *lines, Language language);
