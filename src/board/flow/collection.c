#include "board/flow/collection.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/flow/flow.h"
#include "config/yaml.h"
#include "tools/registry.h"

#define EXTENSION ".yaml"

static GMutex writing;

void template_file_free(TemplateFile *file)
{
    g_free(file->id);
    g_free(file->path);
    g_free(file->revision);
    g_free(file->text);
    g_free(file->workflow);
    json_decref(file->draft);
    g_free(file);
}

static char *id_of(const char *folder, const char *path)
{
    const char *inside = path + strlen(folder) + 1;
    gsize length = strlen(inside) - (g_str_has_suffix(inside, EXTENSION) ? strlen(EXTENSION) : 0);
    return g_strdelimit(g_strndup(inside, length), "/", ':');
}

static int compare_ids(gconstpointer a, gconstpointer b)
{
    return strcmp((*(TemplateFile *const *)a)->id, (*(TemplateFile *const *)b)->id);
}

/* With `wanted`, only the one of that id. */
static GPtrArray *open_files(const Config *config, const char *wanted)
{
    g_autofree char *folder = g_build_filename(config->workspace, FLOW_FOLDER, NULL);
    g_autoptr(GPtrArray) paths = templates_in(folder);
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)template_file_free);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *id = id_of(folder, paths->pdata[i]);
        if (wanted && !g_str_equal(id, wanted))
            continue;
        TemplateFile file = {g_steal_pointer(&id), g_strdup(paths->pdata[i]),
                             .revision = hash_file(paths->pdata[i], NULL) ?: g_strdup("")};
        file.text = typed_file(file.path, NULL) ?: g_strdup("");
        file.draft = template_draft(config, file.path, file.text);
        json_t *name = json_object_get(file.draft, "workflow");
        file.workflow = name ? value_text(name) : g_strdup(file.id);
        g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    }
    g_ptr_array_sort(files, compare_ids);
    return files;
}

GPtrArray *collection_list(const Config *config)
{
    return open_files(config, NULL);
}

TemplateFile *collection_find(const Config *config, const char *id)
{
    g_autoptr(GPtrArray) files = open_files(config, id);
    return files->len ? g_ptr_array_steal_index(files, 0) : NULL;
}

char *collection_new_path(const Config *config, const char *name, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/" FLOW_FOLDER "/%s" EXTENSION, config->workspace, name);
    if (g_utf8_validate(name, -1, NULL) && g_regex_match_simple("^[^\\W_][\\w-]{0,47}\\z", name, 0, 0) &&
        !g_str_has_suffix(path, "/" FLOW_REGISTRY) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    fail(error, CADRE_ERROR_INPUT,
         _("“%s” is taken or cannot name a workflow. Give another name, of letters, digits, - and _."), name);
    return NULL;
}

json_t *template_summary(const Config *config, const TemplateFile *file)
{
    g_autoptr(json_t) definition = template_read(config, file->path, NULL, NULL);
    return json_pack("{ss ss ss* ss sI sb}", "id", file->id, "workflow", file->workflow, "description",
                     json_text(file->draft, "description"), "trigger",
                     json_text(json_object_get(file->draft, "trigger"), "type") ?: "manual", "steps",
                     (json_int_t)json_array_size(json_object_get(file->draft, "steps")), "is_sound",
                     definition != NULL);
}

char *template_outline(const TemplateFile *file)
{
    static const char *const kept[] = {"workflow", "version", "description", "trigger", "steps"};
    g_autoptr(json_t) outline = json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
        json_object_set(outline, kept[i], json_object_get(file->draft, kept[i]));
    return yaml_dump(outline);
}

/* The checker starts each mistake with its "PATH:LINE: ". One may quote an expression of several lines. */
static json_t *list_mistakes(const Config *config, const char *path, const char *message)
{
    g_autofree char *own = g_strconcat(path, ":", NULL);
    g_autofree char *workspace = g_strconcat(config->workspace, "/", NULL);
    g_auto(GStrv) parts = g_regex_split_simple("\\n(?=/[^\\n]*:\\d+: )", message, 0, 0);
    json_t *mistakes = json_array();
    for (char **part = parts; *part; part++) {
        char *rest = *part;
        gint64 line = g_str_has_prefix(*part, own) ? g_ascii_strtoll(*part + strlen(own), &rest, 10) : 0;
        g_autoptr(GString) text = g_string_new(line ? rest + strspn(rest, ": ") : *part);
        g_string_replace(text, workspace, "", 0);
        json_t *mistake = json_pack("{so*}", "line", line ? json_integer(line) : NULL);
        json_set_text(mistake, "text", text->str);
        json_array_append_new(mistakes, mistake);
    }
    return mistakes;
}

static json_t *list_tools(const json_t *draft)
{
    json_t *declared = json_object_get(draft, "tools");
    json_t *tools = json_array();
    const char *name;
    json_t *tool;
    json_object_foreach (declared, name, tool)
        json_array_append_new(tools,
                              json_pack("{ss ss ss* sO*}", "name", name, "description",
                                        json_text_or_empty(tool, "description"), "level",
                                        json_text(tool, "level"), "schema", json_object_get(tool, "schema")));
    for (const char *const *built_in = tool_names(); *built_in; built_in++) {
        g_autofree char *description =
            tool_description(tool_find(*built_in), text_language(json_text_or_empty(draft, "description")));
        if (!json_object_get(declared, *built_in))
            json_array_append_new(tools,
                                  json_pack("{ss ss so}", "name", *built_in, "description", description,
                                            "schema", json_loads(tool_find(*built_in)->schema, 0, NULL)));
    }
    return tools;
}

static json_t *names_in(const json_t *draft, const char *section)
{
    json_t *names = json_array();
    const char *name;
    json_t *unused;
    json_object_foreach (json_object_get(draft, section), name, unused)
        json_append_text(names, name);
    return names;
}

static gboolean is_sound(const Config *config, const char *path, const char *text, GError **error)
{
    g_autoptr(json_t) definition = template_parse(config, path, text, NULL, error);
    return definition != NULL;
}

/* As the file would be read back. */
static char *as_typed(const char *path, const char *text, GError **error)
{
    return typed_fits(text, path, error) ? typed_text(text, strlen(text), path, error) : NULL;
}

json_t *template_review(const Config *config, const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *typed = as_typed(path, text, &error);
    json_t *mistakes = typed && is_sound(config, path, typed, &error)
                           ? json_array()
                           : list_mistakes(config, path, error->message);
    g_autoptr(json_t) draft = template_draft(config, path, typed);
    json_t *agents = names_in(draft, "agents");
    for (guint i = 0; i < config->roles->len; i++)
        if (!json_has_text(agents, ((const Role *)config->roles->pdata[i])->name))
            json_append_text(agents, ((const Role *)config->roles->pdata[i])->name);
    return json_pack("{so so so so}", "mistakes", mistakes, "tools", list_tools(draft), "agents", agents,
                     "rules", names_in(draft, "rules"));
}

gboolean revision_check(const char *path, const char *revision, GError **error)
{
    g_autofree char *present = hash_file(path, NULL);
    if (g_str_equal(present ?: "", revision))
        return TRUE;
    g_autofree char *name = g_path_get_basename(path);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                _("%s has changed since you opened it, so nothing was saved."), name);
    return FALSE;
}

gboolean template_write(const Config *config, const char *path, const char *text, const char *revision,
                        GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writing);
    g_autofree char *real = files_real_path(path);
    g_autofree char *typed = as_typed(path, text, error);
    return typed && revision_check(path, revision, error) && is_sound(config, path, typed, error) &&
           files_save(real, typed, -1, error);
}
