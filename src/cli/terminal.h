/* The person's terminal. Text from models and files reaches it only through these calls. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Writes `text` with its control characters made visible, so that it cannot move the cursor or hide a line.
 */
void terminal_write(FILE *stream, const char *text);

/* To standard error, likewise. */
void terminal_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* `text` padded or cut to `width` columns, where Chinese characters take two. Owned by the caller. */
char *terminal_fit(const char *text, guint width);

gboolean terminal_can_ask(void);

/* One line from the person, stripped and owned by the caller; NULL at the end of input or after Ctrl-C. */
char *terminal_ask(const char *prompt);

/* From now on the first Ctrl-C, SIGTERM or SIGHUP only sets a flag, so that work can pause cleanly. */
void terminal_catch_interrupts(void);
gboolean terminal_is_interrupted(void);

/* Whether the interruption was a Ctrl-C. If so it is forgotten, and the next is caught as the first was. */
gboolean terminal_take_ctrl_c(void);
