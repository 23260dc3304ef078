#include "board/chat/surface.h"

#include "base/phrases.h"

#define FOLDER "folder"

static gboolean is_under(const char *path, const char *mount)
{
    return g_str_has_prefix(path, mount) && (path[strlen(mount)] == '/' || !path[strlen(mount)]);
}

/* A bare name is in the outbox, unless the parent knows it as a file in its folder. */
static char *pattern_for(const Job *parent, const char *given)
{
    g_autofree char *known = mounts_name(parent->mounts, given, ACCESS_READ, NULL);
    g_autofree char *rooted = g_canonicalize_filename(known && is_under(known, FOLDER) ? known : given, "/");
    const char *plain = rooted + strspn(rooted, "/");
    if (!is_under(plain, FOLDER))
        return is_under(plain, "outbox") ? g_strdup(plain) : g_strconcat(OUTBOX, plain, NULL);
    return parent->role->folder ? g_strconcat(parent->role->folder, plain + strlen(FOLDER), NULL) : NULL;
}

json_t *surface_new(const Job *parent, const json_t *given)
{
    json_t *surface = given ? json_array() : NULL;
    json_each (entry, given) {
        g_autofree char *pattern = pattern_for(parent, json_string_value(entry));
        json_append_text(surface, pattern);
    }
    return surface;
}

gboolean surface_covers(const json_t *surface, const char *path)
{
    json_each (pattern, surface) {
        g_autofree char *inside = g_build_filename(json_string_value(pattern), "*", NULL);
        if (g_pattern_match_simple(json_string_value(pattern), path) || g_pattern_match_simple(inside, path))
            return TRUE;
    }
    return !surface;
}

char *surface_folder_name(const Role *role, const char *real)
{
    return role->folder && is_under(real, role->folder)
               ? g_strconcat(FOLDER, real + strlen(role->folder), NULL)
               : NULL;
}

char *surface_words(const json_t *surface, const Role *worker, Language language)
{
    g_autoptr(json_t) names = json_array();
    gboolean has_folder = worker->folder && surface_covers(surface, worker->folder);
    json_append_text(names, has_folder ? FOLDER "/" : NULL);
    json_each (entry, surface) {
        const char *pattern = json_string_value(entry);
        g_autofree char *name = has_folder ? NULL : surface_folder_name(worker, pattern);
        json_append_text(names, *pattern == '/' ? name : pattern);
    }
    return json_array_size(names) ? json_join(names, ", ") : phrase(language, "chat.nothing", NULL);
}

static char *refuse_outside(const Job *job, const json_t *surface, const char *root, const char *mount,
                            const char *name)
{
    g_autofree char *path = name ? g_build_filename(root, name, NULL) : NULL;
    if (!path || surface_covers(surface, path))
        return NULL;
    g_autofree char *shown = g_build_filename(mount, name, NULL);
    g_autofree char *allowed = surface_words(surface, job->role, job->desk.language);
    return phrase(job->desk.language, "chat.off_surface", "path", shown, "allowed", allowed, NULL);
}

/* Each run has an outbox of its own, but the user's folder is shared with all the runs above it. Besides a
 * tool's changes, code keeps the worker's answer as a file, whatever the worker may write. */
char *surface_guard(Job *job, const json_t *result, const json_t *changes)
{
    char *refusal = NULL;
    json_each (change, json_text(result, "tool") || json_object_get(result, "proposal") ? changes : NULL)
        if ((refusal = refuse_outside(job, json_object_get(job->opened, "write"), OUTBOX, OUTBOX,
                                      json_text(change, "path"))))
            return refusal;
    json_each (change, json_object_get(result, "proposal"))
        json_each (surface, json_object_get(job->opened, "surfaces"))
            if ((refusal =
                     refuse_outside(job, surface, job->role->folder, FOLDER, json_text(change, "path"))) ||
                (refusal =
                     refuse_outside(job, surface, job->role->folder, FOLDER, json_text(change, "from"))))
                return refusal;
    return NULL;
}
