/* A role's memory, as plain files that the user may edit or delete:
 *
 *   memory/ROLE/preferences.md, facts.md   a dated line for each thing that it was told to remember
 *   memory/ROLE/work/TASK/STEP.md          a summary of finished work
 *
 * What comes from a private task is under private/memory/ instead, and only a private task recalls it. No
 * model makes, ranks or embeds any of it. Safe from any thread. */
#pragma once

#include "memory/index.h"
#include "memory/topic.h"

#define MEMORY_WORK "work"

/* Whose memory, and in which task. All members are borrowed. */
typedef struct {
    const Config *config;
    const char *role;
    gboolean is_private;
    const char *task; /* the folder for this task's summaries, which differs from any other task's */
    Language language;
    GCancellable *cancel;
    const char *account; /* whom the role works for, in memory/ROLE@ACCOUNT/; NULL: the workspace's owner */
} Memory;

/* A preference is recalled for every brief, and a fact where it bears on one. Repeating it does no harm. The
 * error is for a model. */
gboolean memory_remember(const Memory *memory, const char *text, gboolean is_preference, GError **error);

/* Sums up a report (tools/report.h) on `brief`, in place of any earlier summary of that step. Without a
 * report it only removes that. `name` is the task's, as people know it. */
gboolean memory_log(const Memory *memory, const char *name, const char *step, const char *brief,
                    const json_t *report, GError **error);

/* That step's summary, owned by the caller; NULL if there is none. */
char *memory_read_log(const Memory *memory, const char *step);

/* The summary of this task's step with the highest number, owned by the caller; NULL if there is none. */
char *memory_last_log(const Memory *memory);

/* Moves what every role noted of this task, before it was private, to where private things are kept. */
gboolean memory_make_private(const Memory *memory, GError **error);

/* The role's folder, owned by the caller. */
char *memory_folder(const Memory *memory, gboolean is_private);

/* The role's summaries of work, as an index sees them. The caller owns *folder, which must outlive it. */
Shelf memory_work_shelf(const Memory *memory, gboolean is_private, char **folder);

/* The line that a summary of work on `brief` would have, owned by the caller. */
char *memory_brief_line(const Memory *memory, const char *brief);

/* What to recall. */
typedef struct {
    const char *brief;
    Bearing bearing;
    gboolean wants_work; /* summaries of other tasks, where they bear on the brief */
    gboolean wants_past; /* and else the latest, or those of the days that the brief names */
    gsize tokens;
} Recall;

/* {"preferences"?, "facts"?, "work"?}, each a text. The caller owns it. */
json_t *memory_recall(const Memory *memory, const Recall *recall, GError **error);
