#include "config/origin.h"

#include "base/error.h"
#include "base/schema.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    LARGEST_FILE_KIB = 128
};

int origin_line(const Origin *origin, const char *pointer)
{
    g_autofree char *around = g_strdup(pointer);
    for (char *slash; !json_object_get(origin->lines, around) && (slash = strrchr(around, '/'));)
        *slash = '\0';
    return (int)json_int(origin->lines, around);
}

gboolean fail_at(GError **error, const char *path, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, CADRE_ERROR_INPUT, "%s:%d: %s", path, line, message);
}

json_t *origin_check(const Origin *origin, const json_t *schema, const json_t *value, GError **error)
{
    g_autoptr(json_t) normal = schema_normalise(schema, value);
    g_autofree char *where = NULL;
    g_autoptr(GError) problem = NULL;
    if (schema_validate(schema, normal, &where, &problem))
        return g_steal_pointer(&normal);
    fail_at(error, origin->path, origin_line(origin, where), "%s", problem->message);
    return NULL;
}

char *typed_text(const char *bytes, gsize size, const char *path, GError **error)
{
    const char *valid_end;
    if (!g_utf8_validate_len(bytes, size, &valid_end)) {
        fail_at(error, path, line_at(bytes, valid_end), _("This is not UTF-8 text. Save the file as UTF-8."));
        return NULL;
    }
    GString *text = g_string_sized_new(size);
    for (const char *at = bytes + (g_str_has_prefix(bytes, "\ufeff") ? 3 : 0); *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(text, *at == '\r' ? '\n' : *at);
    return g_string_free(text, FALSE);
}

static gboolean refuse_size(const char *path, GError **error)
{
    return fail(error, CADRE_ERROR_INPUT, _("%s must be a text file of less than %d KiB."), path,
                LARGEST_FILE_KIB);
}

gboolean typed_fits(const char *text, const char *path, GError **error)
{
    return strlen(text) / 1024 < LARGEST_FILE_KIB || refuse_size(path, error);
}

char *typed_file(const char *path, GError **error)
{
    GStatBuf status;
    if (g_lstat(path, &status) && errno == ENOENT)
        return g_strdup("");
    g_autofree char *bytes = NULL;
    gsize size;
    g_autoptr(GError) problem = NULL;
    if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size / 1024 >= LARGEST_FILE_KIB))
        refuse_size(path, error);
    else if (!g_file_get_contents(path, &bytes, &size, &problem))
        fail(error, CADRE_ERROR_INPUT, "%s", problem->message);
    else
        return typed_text(bytes, size, path, error);
    return NULL;
}

int line_at(const char *text, const char *at)
{
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}
