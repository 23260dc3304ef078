#include "board/setup/examples.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "board/workspace.h"

#define RESOURCE_ROOT "/cadre/examples/"
#define REQUEST_FILE "request.md"

static GBytes *file_of(const char *example, const char *file)
{
    g_autofree char *path = g_strconcat(RESOURCE_ROOT, example, "/inbox/", file, NULL);
    return g_resources_lookup_data(path, 0, NULL);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GStrv names_under(const char *path)
{
    GStrv names = g_resources_enumerate_children(path, 0, NULL);
    qsort((void *)names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

static json_t *describe(const char *name)
{
    g_autofree char *inbox = g_strconcat(RESOURCE_ROOT, name, "/inbox", NULL);
    g_auto(GStrv) names = names_under(inbox);
    json_t *files = json_array();
    for (char **file = names; *file; file++)
        json_append_text(files, g_str_equal(*file, REQUEST_FILE) ? NULL : *file);
    g_autoptr(GBytes) bytes = file_of(name, REQUEST_FILE);
    g_autofree char *request = g_strchomp(g_strdup(g_bytes_get_data(bytes, NULL)));
    return json_pack("{ss ss ss so}", "name", name, "language", language_code(text_language(request)),
                     "request", request, "files", files);
}

json_t *examples_list(void)
{
    g_auto(GStrv) names = names_under(RESOURCE_ROOT);
    json_t *examples = json_array();
    for (char **name = names; *name; name++)
        json_array_append_new(examples, describe(g_strchomp(g_strdelimit(*name, "/", ' '))));
    return examples;
}

static char *add_through(const char *workspace, const json_t *example, const char *folder, GError **error)
{
    g_autoptr(json_t) paths = json_array();
    json_each (file, json_object_get(example, "files")) {
        g_autoptr(GBytes) bytes = file_of(json_text(example, "name"), json_string_value(file));
        g_autofree char *path = g_build_filename(folder, json_string_value(file), NULL);
        if (!files_write(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), error))
            return NULL;
        json_append_text(paths, path);
    }
    g_auto(GStrv) material = json_to_strv(paths);
    return workspace_add_task(workspace, json_text(example, "request"), (const char *const *)material, error);
}

char *example_add(const char *workspace, const char *name, GError **error)
{
    g_autoptr(json_t) examples = examples_list();
    json_each (example, examples) {
        if (!json_text_is(example, "name", name))
            continue;
        g_autofree char *folder = g_dir_make_tmp("cadre-XXXXXX", error);
        char *task = folder ? add_through(workspace, example, folder, error) : NULL;
        if (folder)
            files_remove(folder, NULL);
        return task;
    }
    fail(error, CADRE_ERROR_INPUT, _("There is no example “%s”. `cadre example` lists them."), name);
    return NULL;
}
