/* The prohibitions on files. They judge what a call changed, so a script is held to them as `write` is. */
#include "board/org/round.h"

#include "base/json5.h"
#include "base/phrases.h"
#include "journal/store.h"

/* The name of the folder that a draft is in, owned by the caller; NULL for any other file. */
static char *drafts_folder(const char *name)
{
    static const char *const homes[] = {"drafts", "草稿", "01-review", "worklog", NULL};
    g_auto(GStrv) parts = g_strsplit(name, "/", 3);
    g_autofree char *home = g_strv_length(parts) == 3 ? g_utf8_strdown(parts[0], -1) : NULL;
    return home && g_strv_contains(homes, home) ? g_strdup(parts[1]) : NULL;
}

gboolean path_is_draft(const char *name)
{
    g_autofree char *folder = drafts_folder(name);
    return folder != NULL;
}

static gboolean names_file(const Job *job, const json_t *call, const char *path)
{
    g_autoptr(json_t) arguments = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    g_autofree char *name =
        mounts_name(job->mounts, json_text_or_empty(arguments, "path"), ACCESS_READ, NULL);
    return g_strcmp0(name, path) == 0;
}

/* Whether the model has had the file's present version before it. A read in the same reply as the write does
 * not count, because its result came too late. */
static gboolean has_seen(const Job *job, const char *name)
{
    g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
    gboolean is_seen = FALSE;
    gboolean is_read = FALSE;
    json_each (event, job->step->events) {
        is_seen |= json_has_text(json_object_get(event, "paths"), path) ||
                   (is_read && json_text_is(event, "type", "reply"));
        json_each (call, json_object_get(event, "calls"))
            is_read |= json_text_is(call, "name", "read") && names_file(job, call, path);
        json_each (change, json_object_get(event, "refreshed"))
            if (json_text_is(change, "path", name))
                is_seen = is_read = FALSE;
    }
    return is_seen;
}

static const char *broken_rule(const Job *job, const json_t *result, const json_t *change, const char **whose)
{
    const Project *project = project_of(job->ledger->task);
    const char *name = json_text(change, "path");
    g_autofree char *folder = drafts_folder(name);
    *whose = folder ? project_find(project, folder, NULL) : NULL;
    if (*whose && !g_str_equal(*whose, round_member(job)))
        return "project.others_draft";
    /* Such files, like .git/hooks, are not shown to the team, and other programs act on them. */
    if (json_text(job->opened, "folder") && path_is_hidden(name))
        return "project.hidden_file";
    *whose = json_text(json_object_get(project->versions, name), "author");
    gboolean replaces = json_text_is(result, "tool", "write") && json_text(change, "old");
    return replaces && g_strcmp0(*whose, round_member(job)) && !has_seen(job, name) ? "project.unseen_file"
                                                                                    : NULL;
}

char *round_guard(Job *job, const json_t *result, const json_t *changes)
{
    json_each (change, step_is(job->step, KIND_ROUND) ? changes : NULL) {
        const char *whose;
        const char *rule = broken_rule(job, result, change, &whose);
        if (rule)
            return phrase(job->desk.language, rule, "path", json_text(change, "path"), "member",
                          whose ? project_name(project_of(job->ledger->task), whose) : "", NULL);
    }
    return NULL;
}
