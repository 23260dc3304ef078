#include "config/import/import.h"

#include "base/error.h"
#include "base/json5.h"
#include "config/origin.h"

json_t *import_report_new(void)
{
    return json_pack("{s[] s[] s[] s[]}", "roles", "files", NOT_IMPORTED, NOTES);
}

void import_say(json_t *report, const char *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!json_has_text(json_object_get(report, list), sentence))
        json_append_text(json_object_get(report, list), sentence);
}

json_t *import_read_json(const char *path, GError **error)
{
    g_autofree char *text = typed_file(path, error);
    if (!text)
        return NULL;
    g_autoptr(GError) problem = NULL;
    g_autoptr(json_t) value = *text ? json5_parse(text, NULL, &problem) : json_object();
    if (json_is_object(value))
        return g_steal_pointer(&value);
    fail(error, CADRE_ERROR_INPUT, "%s: %s", path,
         problem ? problem->message : _("This file must hold one JSON object."));
    return NULL;
}
