/* Reads a line at the terminal, with editing and history, and gives way when there is something to show. */
#pragma once

#include <glib.h>

typedef struct Editor Editor;

/* Keeps its history in the file at `path`. Comes before any thread is started, since it may set the locale.
 */
Editor *editor_new(const char *path);
void editor_free(Editor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Editor, editor_free)

typedef enum {
    EDITOR_LINE,
    EDITOR_GAVE_WAY, /* whatever was typed is dropped */
    EDITOR_END,      /* of the input */
} EditorResult;

/* `has_news` is called many times a second, and is told whether anything is typed. The caller owns *line. */
EditorResult editor_read(Editor *editor, gboolean (*has_news)(gboolean is_typing, gpointer data),
                         gpointer data, char **line);
