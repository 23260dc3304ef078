/* The templates in workflows/, as an editor needs them. A template's id is its path there, without ".yaml"
 * and with ":" for the slash. A revision is a hash of a file's content, so that a save cannot undo a change
 * that its sender never saw. The caller owns each result. */
#pragma once

#include "config/config.h"

/* A template's file. Owns its members. */
typedef struct {
    char *id, *path, *revision;
    char *text;     /* "" where the file cannot be read */
    char *workflow; /* the name that its instances have; its id where it gives none */
    json_t *draft;  /* see template_draft */
} TemplateFile;

void template_file_free(TemplateFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TemplateFile, template_file_free)

/* TemplateFile *, by id. The array owns them. */
GPtrArray *collection_list(const Config *config);

/* NULL where there is none. */
TemplateFile *collection_find(const Config *config, const char *id);

/* The path for a new template, unless the name is taken or unfit. */
char *collection_new_path(const Config *config, const char *name, GError **error);

/* {"id", "workflow", "description"?, "trigger": its type, "steps": how many, "is_sound"} */
json_t *template_summary(const Config *config, const TemplateFile *file);

/* The process alone as YAML, without the declarations, whose addresses and headers may hold keys. */
char *template_outline(const TemplateFile *file);

/* What `cadre workflow check` finds in `text` as that file's, and the names that its steps may use:
 *   {"mistakes": [{"text", "line"?: in `text`}], "tools": [{"name", "description", "level"?, "schema"}],
 *    "agents": [names], "rules": [names]} */
json_t *template_review(const Config *config, const char *path, const char *text);

/* Fails with G_IO_ERROR_WRONG_ETAG unless the file is at `revision`, which is "" for one that is missing. */
gboolean revision_check(const char *path, const char *revision, GError **error);

/* Writes `text` if it is sound and the file is still at `revision`. */
gboolean template_write(const Config *config, const char *path, const char *text, const char *revision,
                        GError **error);
