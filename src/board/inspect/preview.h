/* A task's files for a person to read. The caller owns each result. */
#pragma once

#include "board/task.h"
#include "config/config.h"

/* Beside inbox/ and outbox/: the team's latest version of a file, delivered or not. */
#define MOUNT_DRAFT "draft"

/* As much of the task as is needed for the file at `path`, which is seldom the whole of a long journal. */
Task *task_for_document(const char *workspace, const char *name, const char *path, GError **error);

/* The real path of the file that `path` names under one of those three. `path` may come from anyone, and the
 * error for all that is not such a file is G_IO_ERROR_NOT_FOUND. */
char *task_document(const Task *task, const char *path, GError **error);

/* The manifest that `path` is looked up in, borrowed; NULL where it names a file in the task's own folder. */
const json_t *task_stored_mount(const Task *task, const char *path);

/* That file as a model reads it, so that its lines are those that quotations give. */
char *task_document_text(const Config *config, const Task *task, const char *path, GError **error);

/* The same for the new version in a change (journal/store.h); NULL where it cannot be read. */
char *task_version_text(const Config *config, const Task *task, const json_t *change);

/* {"tables": [{"name", "columns", "rows", "total"}]} with the first rows of each, where the file has any. */
json_t *preview_tables(const Config *config, const Task *task, const char *path, GError **error);

/* {"text", "first_line", "is_cut", "claims": as in tools/grounding.h} for the start of the file or, where
 * that would leave `line` out, for the part around it. */
json_t *preview_text(const Config *config, const Task *task, const char *path, gint64 line, GError **error);

/* The figures and quotations in `text`, whose sources board/inspect/tracing.h finds. */
json_t *claims_in(const char *text);
