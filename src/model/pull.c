#include "model/pull.h"

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "model/convert.h"
#include "model/installed.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

static gboolean quantize(const char *program, const char *from, const char *to, GCancellable *cancel,
                         GError **error)
{
    Process process = {
        .argv = (const char *[]){program, from, to, "Q4_K_M", NULL}, .cancel = cancel, .merge_errors = TRUE};
    g_autoptr(ProcessResult) result = process_run(&process, error);
    if (!result)
        return FALSE;
    const char *last_line = strrchr(g_strchomp(result->output->str), '\n');
    return process_succeeded(result) ||
           fail(error, CADRE_ERROR_FAILED,
                _("The model could not be quantized; check that the disk has room. %s"),
                last_line ? last_line + 1 : result->output->str);
}

static gboolean fetch_and_convert(const Config *config, const CatalogueEntry *entry, Hub *hub,
                                  const char *folder, GError **error)
{
    g_autofree char *quantizer = installed_program(config, "llama-quantize", error);
    g_autofree char *unquantized = g_build_filename(folder, "bf16.gguf", NULL);
    g_autofree char *result = g_build_filename(folder, entry->file, NULL);
    if (!quantizer || !hub_fetch(hub, entry->original->files, folder, error))
        return FALSE;
    hub->progress(NULL, 0, 0, hub->data);
    return convert_model(folder, entry->original, unquantized, hub->cancel, error) &&
           quantize(quantizer, unquantized, result, hub->cancel, error);
}

static gboolean publish(const char *folder, const char *file, const char *path, GError **error)
{
    g_autofree char *staged = g_build_filename(folder, file, NULL);
    g_auto(Fd) fd = open(staged, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fsync(fd) != 0 || rename(staged, path) != 0)
        return fail_errno(error, path);
    return files_remove(folder, error);
}

static gboolean fetch_model(const Config *config, const CatalogueEntry *entry, Hub *hub, const char *path,
                            GError **error)
{
    g_autofree char *models = g_path_get_dirname(path);
    g_autofree char *folder = g_build_filename(models, ".partial", entry->name, NULL);
    if (!files_make_folder(folder, 0777, error))
        return FALSE;
    g_auto(Fd) lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0)
        return fail(error, CADRE_ERROR_FAILED, _("Another command is already getting %s."), entry->name);
    hub->repository = entry->repository;
    gboolean fetched = entry->original ? fetch_and_convert(config, entry, hub, folder, error)
                                       : hub_fetch(hub, (const char *[]){entry->file, NULL}, folder, error);
    return fetched && publish(folder, entry->file, path, error);
}

char *pull_model(const Config *config, const CatalogueEntry *entry, Hub *hub, GError **error)
{
    g_autofree char *models = installed_models_folder(config);
    g_autofree char *path = g_build_filename(models, entry->file, NULL);
    hub->refused = FALSE;
    gboolean is_there =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) || fetch_model(config, entry, hub, path, error);
    return is_there ? g_steal_pointer(&path) : NULL;
}
