/* An append-only file of JSON events, one to a line. The first line gives the format's version and the
 * journal's own id. A last line with no line end was cut short by a crash, and never counts.
 *
 * Only the workspace's host opens a journal for writing, from one thread at a time. Anyone may read. */
#pragma once

#include "base/json.h"

#define JOURNAL_FORMAT 1

typedef struct Journal Journal;

/* Every event, in an array that the caller owns. A missing file has none. */
json_t *journal_read(const char *path, GError **error);

/* Gets a borrowed event, and the offset at which its line starts. FALSE stops the reading as a failure. */
typedef gboolean JournalVisitor(json_t *event, gint64 offset, gpointer data, GError **error);

/* The same events one at a time, from the line that starts at `offset`, in memory that does not grow. */
gboolean journal_visit(const char *path, gint64 offset, JournalVisitor *visit, gpointer data, GError **error);

/* Creates the file if need be. Its cost does not grow with the journal. */
Journal *journal_open(const char *path, GError **error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* Unique to this file, whatever its task is called. Borrowed. */
const char *journal_id(const Journal *journal);

/* Writes `event` at once, with secrets masked and "seq" and "time" added, and returns it as written. The
 * caller owns both. */
json_t *journal_append(Journal *journal, const json_t *event, GError **error);

/* Whether an event has this "id", so that a delivery repeated after a crash can be left out. */
gboolean journal_has_id(const Journal *journal, const char *id);

/* Unlike the rest, it may run beside other calls. */
gboolean journal_sync(Journal *journal, GError **error);

/* Lets readers tell work in progress from work that a killed process left behind. */
void journal_set_busy(Journal *journal, gboolean busy);
gboolean journal_is_busy(const char *path);

/* FALSE once its file has been removed, or another has been put in its place. */
gboolean journal_is_in_place(const Journal *journal);
