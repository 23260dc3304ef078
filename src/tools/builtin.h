/* The descriptors behind tools/registry.h, and what their files share. */
#pragma once

#include "base/error.h"
#include "base/phrases.h"
#include "tools/tool.h"

extern const Tool read_tool, write_tool, edit_tool, find_tool, grep_tool, sql_tool, chart_tool, draw_tool,
    run_python_tool, exec_tool, host_exec_tool, finish_tool;

/* A tool's schema, from JSON for its properties and the names of the required ones. */
#define ARGUMENTS(properties, required)                                                                      \
    "{\"type\":\"object\",\"properties\":{" properties "},\"required\":[" required                           \
    "],\"additionalProperties\":false}"
#define TEXT_ARGUMENT(name) "\"" name "\":{\"type\":\"string\"}"
#define COUNT_ARGUMENT(name) "\"" name "\":{\"type\":\"integer\",\"minimum\":1}"

/* A file that a model named. Owns both strings; `path` is NULL where it was refused. */
typedef struct {
    char *name; /* as the model should spell it */
    char *path; /* the real one, which the model is never told */
} DeskFile;

DeskFile desk_file(const Desk *desk, const char *path, Access access, GError **error);
void desk_file_clear(DeskFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DeskFile, desk_file_clear)

gboolean desk_file_is_folder(const DeskFile *file);

/* The mounted paths under a folder, or the one file itself. The array owns them. */
GPtrArray *desk_files_in(const DeskFile *file);

/* The tokens of a page that are left once there is room for a closing note. */
gsize page_room(const Desk *desk);

/* Adds a line to the call's text, unless that would overfill the page. */
gboolean page_add_line(ToolCall *call, const char *line);

#define PYTHON "/usr/bin/python3"

/* The Python libraries that are installed, such as "numpy, pandas", owned by the caller. */
char *python_libraries(void);
