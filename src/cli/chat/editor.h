/* Reads a line at the terminal, with editing and history, and gives way when there is something to show. */
#pragma once

#include <glib.h>

typedef struct Editor Editor;

/* Comes before any thread is started, since it may set the locale.
 */
Editor *editor_new(void);
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

/* From now on the history is the one in this file. Comes before the first read. */
void editor_use_history(Editor *editor, const char *path);

typedef enum {
    EDITOR_LINE,
    EDITOR_GAVE_WAY, /* whatever was typed is dropped */
    EDITOR_END,      /* of the input */
} EditorResult;

/* `has_news` is called many times a second, and is told whether anything is typed. The caller owns *line. */
EditorResult editor_read(Editor *editor, gboolean (*has_news)(gboolean is_typing, gpointer data),
                         gpointer data, char **line);
