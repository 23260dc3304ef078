#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(cadre_error, cadre_error)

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
    return fail(error, CADRE_ERROR_FAILED, "%s: %s", subject, g_strerror(errno));
}

gboolean not_cancelled(GCancellable *cancel, GError **error)
{
    return !g_cancellable_is_cancelled(cancel) || fail(error, CADRE_ERROR_CANCELLED, _("Interrupted."));
}
