#include "board/flow/sheet.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/flow/flow.h"
#include "documents/tables.h"
#include "tools/declared/mapping.h"

static GMutex writing;

static const char *mapping_says(const TemplateFile *file, const char *key)
{
    return json_text(json_object_get(file->draft, "mapping"), key);
}

/* Until its template names a new sheet, that is found by the template's own name. */
static char *sheet_name(const TemplateFile *file)
{
    g_autofree char *own = g_path_get_basename(file->path);
    return g_strdup(mapping_says(file, "file"))
               ?: g_strdup_printf("%.*s-fields.csv", (int)(strrchr(own, '.') - own), own);
}

static char *sheet_path(const TemplateFile *file)
{
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *name = sheet_name(file);
    return config_path(folder, name);
}

static char *cache_of(const Config *config)
{
    return g_build_filename(config->workspace, ".cadre", "tables", NULL);
}

json_t *field_sheet_read(const Config *config, const TemplateFile *file, GError **error)
{
    g_autofree char *name = sheet_name(file);
    g_autofree char *path = sheet_path(file);
    g_autofree char *revision = hash_file(path, NULL);
    g_autofree char *cache = cache_of(config);
    json_t *sheet = revision
                        ? mapping_sheet(&(Reading){config->reading, cache}, path, error)
                        : json_pack("{s[ss] s[] si}", "columns", "object", "field", "rows", "standard", 1);
    json_set_text(sheet, "file", name);
    json_set_text(sheet, "revision", revision ?: "");
    json_set_text(sheet, "company", mapping_says(file, "company"));
    return sheet;
}

static gboolean save_cells(const Reading *reading, const json_t *sheet, const char *path, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT");
    json_each (heading, json_object_get(sheet, "columns")) {
        g_autofree char *name = sql_identifier(json_string_value(heading));
        g_string_append_printf(sql, "%s nullif(json_extract(value, '$[%zu]'), '') AS %s",
                               heading_index ? "," : "", heading_index, name);
    }
    g_string_append(sql, " FROM json_each(?1)");
    g_autofree char *rows = json_to_text(json_object_get(sheet, "rows"));
    g_autoptr(json_t) parameters = json_pack("[s]", rows);
    g_autoptr(Tables) tables = tables_new(reading);
    return tables_save(tables, &(Query){.sql = sql->str, .parameters = parameters}, path, error) >= 0;
}

static gboolean serves_every_company(const Reading *reading, const json_t *sheet, const char *path,
                                     GError **error)
{
    g_autoptr(json_t) saved = mapping_sheet(reading, path, error);
    json_each (heading, saved ? json_object_get(sheet, "columns") : NULL) {
        if (heading_index <= (gsize)json_int(saved, "standard"))
            continue;
        g_autoptr(json_t) mapping = mapping_read(reading, path, json_string_value(heading), error);
        if (!mapping)
            return FALSE;
    }
    return saved != NULL;
}

static gboolean keep_original(const char *path, GError **error)
{
    g_autofree char *old = g_strconcat(path, ".old", NULL);
    return g_file_test(old, G_FILE_TEST_EXISTS) || files_save_copy(path, old, error);
}

/* The paths of the templates that are sound now. */
static json_t *sound_templates(const Config *config)
{
    g_autoptr(GPtrArray) files = collection_list(config);
    json_t *paths = json_array();
    for (guint i = 0; i < files->len; i++) {
        const TemplateFile *file = files->pdata[i];
        g_autoptr(json_t) definition = template_read(config, file->path, NULL, NULL);
        json_append_text(paths, definition ? file->path : NULL);
    }
    return paths;
}

/* Many templates may share the sheet, and they can only be checked against it in its place. */
static gboolean replace(const Config *config, const char *draft, const char *path, GError **error)
{
    g_autoptr(json_t) sound = sound_templates(config);
    g_autofree char *before = g_strconcat(draft, ".before", NULL);
    gboolean was_there = g_file_test(path, G_FILE_TEST_EXISTS);
    if ((was_there && (!keep_original(path, error) || !files_copy(path, before, error))) ||
        !files_save_copy(draft, path, error))
        return FALSE;
    json_each (template, was_there ? sound : NULL) {
        g_autoptr(json_t) definition = template_read(config, json_string_value(template), NULL, error);
        if (!definition) {
            files_save_copy(before, path, NULL);
            return FALSE;
        }
    }
    return TRUE;
}

/* A mistake is told of the sheet, and not of the draft in which it was found. */
static gboolean fail_as(const GError *cause, const char *draft, const char *name, GError **error)
{
    g_autoptr(GString) message = g_string_new(cause->message);
    g_string_replace(message, draft, name, 0);
    return fail(error, CADRE_ERROR_INPUT, "%s", message->str);
}

gboolean field_sheet_write(const Config *config, const TemplateFile *file, const json_t *sheet,
                           GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&writing);
    g_autofree char *given = sheet_path(file);
    g_autofree char *path = files_real_path(given);
    g_autofree char *name = g_path_get_basename(given);
    g_autofree char *folder = g_build_filename(config->workspace, ".cadre", "mapping", NULL);
    g_autofree char *draft = g_build_filename(folder, name, NULL);
    if (!revision_check(path, json_text_or_empty(sheet, "revision"), error))
        return FALSE;
    g_autofree char *cache = cache_of(config);
    Reading reading = {config->reading, cache};
    g_autoptr(GError) mistake = NULL;
    gboolean is_saved =
        save_cells(&reading, sheet, draft, &mistake) && serves_every_company(&reading, sheet, draft, &mistake)
            ? replace(config, draft, path, error)
            : fail_as(mistake, draft, name, error);
    files_remove(folder, NULL);
    return is_saved;
}
