#include "model/engine_get.h"

#include "base/error.h"
#include "base/process.h"
#include "model/installed.h"

gboolean engine_is_missing(const Config *config)
{
    g_autofree char *server = installed_server(config, NULL);
    return !server && !config->engine.server_path;
}

gboolean engine_get(gboolean replaces, GCancellable *cancel, GError **error)
{
    g_autoptr(GBytes) script = g_resources_lookup_data("/cadre/get-engine", 0, NULL);
    const char *argv[] = {
        "bash", "-c", g_bytes_get_data(script, NULL), "get-engine", replaces ? "--update" : NULL, NULL};
    g_autoptr(ProcessResult) result =
        process_run(&(Process){.argv = argv, .cancel = cancel, .merge_errors = TRUE}, error);
    if (!result)
        return FALSE;
    g_autofree char *said = g_utf8_make_valid(g_strchomp(result->output->str), -1);
    return process_succeeded(result) ||
           fail(error, CADRE_ERROR_FAILED, _("The engine could not be downloaded:\n%s"), said);
}
