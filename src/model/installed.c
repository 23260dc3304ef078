#include "model/installed.h"

#include "base/error.h"

#include <glib/gstdio.h>

static gboolean is_program(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

char *installed_program(const Config *config, const char *name, GError **error)
{
    const char *server = config->engine.server_path;
    g_autofree char *folder = server ? g_path_get_dirname(server) : NULL;
    g_autofree char *beside = server ? g_canonicalize_filename(name, folder) : NULL;
    g_autofree char *on_path = g_find_program_in_path(name);
    g_autofree char *own = g_build_filename(g_get_user_data_dir(), "cadre", "engine", "bin", name, NULL);
    const char *places[] = {beside, on_path, own};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        if (places[i] && is_program(places[i]))
            return g_canonicalize_filename(places[i], NULL);
    fail(error, CADRE_ERROR_INPUT,
         _("The engine's %s is not installed. Run `cadre engine`, or put llama.cpp's programs on PATH."),
         name);
    return NULL;
}

char *installed_server(const Config *config, GError **error)
{
    const char *path = config->engine.server_path;
    if (!path)
        return installed_program(config, "llama-server", error);
    if (is_program(path))
        return g_canonicalize_filename(path, NULL);
    fail(error, CADRE_ERROR_INPUT, _("%s is not a program. Correct or remove server_path in config.toml."),
         path);
    return NULL;
}

char *installed_models_folder(const Config *config)
{
    return g_build_filename(config->workspace, "models", NULL);
}

static int compare_names(gconstpointer left, gconstpointer right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

char *installed_embedder(const Config *config)
{
    return config_path(config->workspace,
                       json_text(json_object_get(config->settings, "engine"), "embedding_path"));
}

GPtrArray *installed_models(const Config *config)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = installed_models_folder(config);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    g_autofree char *embedder = installed_embedder(config);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (*name != '.' && g_str_has_suffix(name, ".gguf") && g_strcmp0(file, embedder) != 0 &&
            !strstr(name, "mmproj"))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

char *installed_model(const Config *config, GError **error)
{
    if (config->engine.model_path)
        return g_strdup(config->engine.model_path);
    g_autofree char *folder = installed_models_folder(config);
    g_autoptr(GPtrArray) names = installed_models(config);
    if (names->len == 1)
        return g_build_filename(folder, names->pdata[0], NULL);
    if (names->len)
        fail(error, CADRE_ERROR_INPUT,
             _("%s holds several models. Choose one under [engine] in config.toml, for example: model_path = "
               "\"models/%s\""),
             folder, (const char *)names->pdata[0]);
    else
        fail(error, CADRE_ERROR_INPUT,
             _("There is no model in %s. Run `cadre model pull`, or set model_path in config.toml."), folder);
    return NULL;
}

json_t *installed_listing(const Config *config)
{
    g_autoptr(GPtrArray) names = installed_models(config);
    g_autofree char *folder = installed_models_folder(config);
    g_autofree char *chosen = installed_model(config, NULL);
    json_t *files = json_array();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        GStatBuf status = {0};
        g_stat(path, &status);
        json_t *file =
            json_pack("{sb sI}", "in_use", g_strcmp0(path, chosen) == 0, "size", (json_int_t)status.st_size);
        json_set_text(file, "name", names->pdata[i]);
        json_set_text(file, "path", path);
        json_array_append_new(files, file);
    }
    return files;
}
