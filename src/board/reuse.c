#include "board/reuse.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/json5.h"
#include "board/briefing.h"
#include "journal/store.h"

/* What a step may have read. */
typedef enum {
    SCOPE_INPUTS, /* only the files that its plan names */
    SCOPE_TASK,   /* any file that it can see, and their names */
    SCOPE_NONE,   /* its result depends on more than files, or it had an effect that must not be skipped */
} Scope;

static char *cache_folder(const Job *job)
{
    return g_build_filename(job->desk.config->workspace, ".cadre", "steps", NULL);
}

/* The outbox as it was before the step wrote anything. */
static json_t *first_view(const Step *step)
{
    json_t *view = json_copy(step->view);
    const char *path;
    json_t *before;
    json_object_foreach (step->written, path, before)
        manifest_set(view, path, json_string_value(before));
    return view;
}

static json_t *files_in_scope(const Job *job, Scope scope)
{
    g_autoptr(json_t) all = json_copy(json_object_get(job->opened, "material"));
    g_autoptr(json_t) view = first_view(job->step);
    const char *name;
    json_t *hash;
    json_object_foreach (view, name, hash) {
        g_autofree char *path = g_strconcat("outbox/", name, NULL);
        json_object_set(all, path, hash);
    }
    if (scope == SCOPE_TASK)
        return g_steal_pointer(&all);
    json_t *named = json_object();
    json_each (input, job->inputs) {
        const char *path = json_string_value(input);
        /* A folder stands for all that is in it. */
        if (!json_object_get(all, path))
            json_object_update(named, all);
        json_object_set(named, path, json_object_get(all, path));
    }
    return named;
}

static char *entry_path(const Job *job, Scope scope)
{
    g_autoptr(json_t) spec = json_copy(job->step->spec);
    static const char *const places[] = {"id", "after", "part_of", "share"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        json_object_del(spec, places[i]);
    g_autofree char *prompt = role_prompt(job->role, job->desk.language);
    g_autofree char *program = files_own_program();
    g_autofree char *build = files_identity(program);
    g_autoptr(json_t) read = json_pack("[s s s o O O O O O O? i o o]", build, job->traits.identity, prompt,
                                       json_from_strv((const char *const *)job->role->tools), spec,
                                       json_object_get(job->opened, "request"),
                                       json_object_get(job->opened, "private"), job->reading, job->reports,
                                       job->coverage, scope, files_in_scope(job, scope), briefing_told(job));
    g_autofree char *text = json_dumps(read, JSON_COMPACT | JSON_SORT_KEYS);
    g_autofree char *key = hash_text(text);
    g_autofree char *folder = cache_folder(job);
    return g_strdup_printf("%s/%s.json", folder, key);
}

static Scope scope_of_call(const Job *job, const json_t *call)
{
    const char *tool = json_text_or_empty(call, "name");
    g_autoptr(json_t) arguments = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    if (g_ascii_strcasecmp(tool, "exec") == 0 || briefing_is_consulted(job, call))
        return SCOPE_NONE;
    /* References and pictures are filled in from other files. */
    const char *content = json_text_or_empty(arguments, "content");
    if (g_str_equal(tool, "write"))
        return strstr(content, "{{") || strstr(content, "![") ? SCOPE_TASK : SCOPE_INPUTS;
    gboolean reads_input =
        g_str_equal(tool, "read") && json_has_text(job->inputs, json_text_or_empty(arguments, "path"));
    return reads_input || g_str_equal(tool, "finish") ? SCOPE_INPUTS : SCOPE_TASK;
}

static Scope scope_of_step(const Job *job)
{
    Scope scope = job->earlier_version || job->role->folder ? SCOPE_NONE : SCOPE_INPUTS;
    json_each (event, job->step->history) {
        if (json_text_is(event, "type", "asked") || json_text(event, "idempotency_key"))
            return SCOPE_NONE;
        json_each (call, json_object_get(event, "calls"))
            scope = MAX(scope, scope_of_call(job, call));
    }
    return scope;
}

static gboolean is_intact(const char *cache, const json_t *changes)
{
    json_each (change, changes) {
        g_autofree char *path = store_path(cache, json_text_or_empty(change, "new"));
        g_autofree char *hash = json_text(change, "new") ? hash_file(path, NULL) : NULL;
        if (!json_text_is(change, "new", hash))
            return FALSE;
    }
    return TRUE;
}

static gboolean put_back(Job *job, const char *cache, const json_t *changes, GError **error)
{
    json_each (change, changes) {
        const char *path = json_text(change, "path");
        g_autofree char *target = g_build_filename(job->folder, path, NULL);
        if (!(json_text(change, "new")
                  ? store_fetch(cache, json_text(change, "new"), job->folder, path, error)
                  : files_remove(target, error)))
            return FALSE;
    }
    g_autoptr(json_t) reused = json_pack("{ss}", "type", "reused");
    return job->port.commit(&job->port, reused, error);
}

gboolean reuse_restore(Job *job, json_t **report, GError **error)
{
    json_each (event, job->step->events)
        if (json_text_is(event, "type", "prompt"))
            return TRUE;
    g_autofree char *cache = cache_folder(job);
    for (Scope scope = SCOPE_INPUTS; scope < SCOPE_NONE && !job->role->folder; scope++) {
        g_autofree char *path = entry_path(job, scope);
        /* A step that is tried again was not good enough, and neither is what was kept of it. */
        if (job->step->attempt > 1 && json_object_size(job->step->again))
            unlink(path);
        g_autoptr(json_t) entry = json_flag(job->opened, "fresh") ? NULL : json_load_file(path, 0, NULL);
        if (entry && is_intact(cache, json_object_get(entry, "files"))) {
            *report = json_incref(json_object_get(entry, "report"));
            return put_back(job, cache, json_object_get(entry, "files"), error);
        }
    }
    return TRUE;
}

void reuse_keep(Job *job, const json_t *report)
{
    Scope scope = scope_of_step(job);
    if (scope == SCOPE_NONE)
        return;
    g_autofree char *cache = cache_folder(job);
    g_autofree char *path = entry_path(job, scope);
    g_autoptr(json_t) view = first_view(job->step);
    g_autoptr(json_t) entry =
        json_pack("{sO so}", "report", report, "files", manifest_changes(view, job->step->view));
    g_autofree char *text = json_to_text(entry);
    if (store_keep(cache, job->folder, json_object_get(entry, "files"), NULL))
        files_write(path, text, -1, NULL);
}
