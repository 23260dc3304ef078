#include "board/org/work.h"

#include "base/phrases.h"
#include "board/board_private.h"
#include "board/checks.h"
#include "board/org/round.h"
#include "documents/tables.h"
#include "tools/desk.h"

static gboolean is_persons_request(const Project *project, const json_t *message)
{
    return message_asks(message) && project_is_human(project, json_text(message, "from"));
}

const json_t *work_last_request(const Project *project)
{
    gint64 id = (gint64)json_array_size(project->messages);
    while (id > 1 && !is_persons_request(project, project_message(project, id)))
        id--;
    return project_message(project, id);
}

json_t *work_material(const Job *job)
{
    json_t *material = json_array();
    json_each (path, job->inputs)
        if (!g_str_has_prefix(json_string_value(path), OUTBOX))
            json_array_append(material, path);
    return material;
}

json_t *work_mentioned(const Job *job, const char *words)
{
    json_t *files = json_array();
    const char *name;
    json_t *hash;
    json_object_foreach (job->step->view, name, hash) {
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_autofree char *pattern = g_strdup_printf("(?<![A-Za-z0-9_.-])%s(?![A-Za-z0-9_-])", escaped);
        if (strchr(name, '.') && strstr(words, name) && g_regex_match_simple(pattern, words, 0, 0))
            json_array_append_new(files, json_sprintf(OUTBOX "%s", name));
    }
    return files;
}

gboolean work_is_given(Job *job, const char *path)
{
    LEDGER_LOCKED(job->ledger);
    return json_flag(json_object_get(project_of(job->ledger->task)->versions, path + strlen(OUTBOX)),
                     "given");
}

void work_drop_sources(Job *job, json_t *paths, const char *words)
{
    g_autoptr(json_t) others = json_array();
    json_each (path, paths)
        if (!work_is_given(job, json_string_value(path)))
            json_array_append(others, path);
    if (json_array_size(others) == 0 && phrase_matches("project.edit_pattern", words))
        return;
    json_array_clear(paths);
    json_array_extend(paths, others);
}

json_t *work_wanted(Job *job)
{
    g_autoptr(json_t) material = json_object();
    g_autoptr(json_t) paths = work_material(job);
    json_each (path, paths)
        json_object_set_new(material, json_string_value(path), json_true());
    json_t *wanted = json_pack("{s[]}", "outputs");
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    json_each (message, project->messages) {
        if (json_int(message, "id") > 1 && !is_persons_request(project, message))
            continue;
        g_autoptr(json_t) asked =
            json_pack("{sO s[]}", "brief", json_object_get(message, "content"), "outputs");
        opening_name_outputs(asked, material);
        work_drop_sources(job, json_object_get(asked, "outputs"), json_text(message, "content"));
        json_object_set(wanted, "limits", json_object_get(asked, "limits"));
        if (json_array_size(json_object_get(asked, "outputs")))
            json_object_set(wanted, "outputs", json_object_get(asked, "outputs"));
    }
    return wanted;
}

json_t *work_made(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    json_t *made = json_array();
    const char *name;
    json_t *version;
    json_object_foreach (project->versions, name, version)
        if (json_object_get(job->step->view, name) && !path_is_draft(name) &&
            !project_is_human(project, json_text(version, "author")))
            json_array_append_new(made, json_sprintf(OUTBOX "%s", name));
    return made;
}

json_t *work_rejected(const Task *task)
{
    json_t *rejected = json_array();
    const char *name;
    json_t *version;
    json_object_foreach (project_of(task)->versions, name, version)
        if (json_text(version, "rejected_by") && json_object_get(task->head, name) && !path_is_draft(name))
            json_append_text(rejected, name);
    return rejected;
}

static gboolean is_page(const char *path)
{
    return g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS, 0);
}

gboolean work_is_program(const char *path)
{
    return is_page(path) || !(desk_is_prose(path) || tables_can_read(path) || g_str_has_suffix(path, ".svg"));
}

static void add_problem(json_t *problems, char *problem)
{
    if (problem && !json_has_text(problems, problem))
        json_append_text(problems, problem);
    g_free(problem);
}

/* A limit on length is for the files that were asked for by name, or else for the only one that there is. */
static void check_paths(Job *job, const json_t *paths, const json_t *wanted, json_t *problems)
{
    const json_t *outputs = json_object_get(wanted, "outputs");
    g_autoptr(json_t) made = work_made(job);
    const json_t *limited = json_array_size(outputs) ? outputs : json_array_size(made) == 1 ? made : NULL;
    json_each (file, paths) {
        const char *path = json_string_value(file);
        gboolean may_be_empty = g_str_has_suffix(path, "/__init__.py") || strstr(path, "/.");
        if (!may_be_empty)
            add_problem(problems,
                        check_file(job,
                                   json_has_text(limited, path) ? json_object_get(wanted, "limits") : NULL,
                                   path));
    }
}

static char *joined(const json_t *problems)
{
    g_autofree char *all = json_join(problems, "\n");
    return json_array_size(problems) ? text_clip(all, LONGEST_MESSAGE) : NULL;
}

char *work_check(Job *job, const json_t *paths)
{
    g_autoptr(json_t) wanted = work_wanted(job);
    g_autoptr(json_t) problems = json_array();
    check_paths(job, paths, wanted, problems);
    return joined(problems);
}

static void check_page(const Job *job, const char *path, json_t *problems)
{
    g_autofree char *real = mounts_resolve(job->mounts, path, ACCESS_READ, NULL);
    g_autofree char *page = NULL;
    if (!real || !g_file_get_contents(real, &page, NULL, NULL) || !g_utf8_validate(page, -1, NULL))
        return;
    g_autoptr(GRegex) links =
        g_regex_new("<(?:script|link|img)\\b[^<>]{0,400}?\\s(?:src|href)=[\"']([\\w.-][\\w./ -]*)[\"'?#]",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    g_autofree char *folder = g_path_get_dirname(rooted);
    for (g_regex_match(links, page, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *link = g_match_info_fetch(match, 1);
        g_autofree char *target = g_canonicalize_filename(link, folder);
        g_autofree char *found = mounts_resolve(job->mounts, target + 1, ACCESS_READ, NULL);
        if (!found)
            add_problem(problems,
                        phrase(job->desk.language, "project.broken_link", "path", path, "link", link, NULL));
    }
}

char *work_problems(Job *job)
{
    g_autoptr(json_t) wanted = work_wanted(job);
    g_autoptr(json_t) made = work_made(job);
    g_autoptr(json_t) problems = json_array();
    check_paths(job, json_object_get(wanted, "outputs"), wanted, problems);
    check_paths(job, made, wanted, problems);
    json_each (path, made)
        if (is_page(json_string_value(path)))
            check_page(job, json_string_value(path), problems);
    return joined(problems);
}
