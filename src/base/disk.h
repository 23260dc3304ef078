/* A full disk is not a mistake of the model's, or a flaw of the file being read, yet its error passes through
 * code that would take it for one. So each thread also remembers it, for its step to stop on. */
#pragma once

#include <glib.h>

/* fail_errno does this for its callers. */
void disk_note_full(const char *message);

/* Notes it if next to nothing is free there, for the sake of programs that cannot say why they failed. */
void disk_note_if_full(const char *folder);

void disk_forget(void);

/* Fails with what this thread has noted since it last forgot. */
gboolean disk_had_room(GError **error);
