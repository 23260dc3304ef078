#include "base/error.h"

#include "base/disk.h"

#include <errno.h>

/* G_DEFINE_QUARK would keep it in a variable that threads race for. */
GQuark cadre_error_quark(void)
{
    return g_quark_from_static_string("cadre-error-quark");
}

gboolean fail(GError **error, CadreError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CADRE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean fail_errno(GError **error, const char *subject)
{
    int cause = errno;
    g_autofree char *message = g_strdup_printf("%s: %s", subject, g_strerror(cause));
    if (cause == ENOSPC || cause == EDQUOT)
        disk_note_full(message);
    return fail(error, CADRE_ERROR_FAILED, "%s", message);
}

gboolean not_cancelled(GCancellable *cancel, GError **error)
{
    return !g_cancellable_is_cancelled(cancel) || fail(error, CADRE_ERROR_CANCELLED, _("Interrupted."));
}
