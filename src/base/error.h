/* Cadre's one error domain. A message names the cause and, where there is one, the fix. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n.h>

#define CADRE_ERROR (cadre_error_quark())

typedef enum {
    CADRE_ERROR_FAILED,    /* the work could not be done: exit status 1 */
    CADRE_ERROR_INPUT,     /* the user must fix a setting, a file or an argument: exit status 2 */
    CADRE_ERROR_CANCELLED, /* a GCancellable fired */
    CADRE_ERROR_TIMEOUT,   /* a stated time limit ran out */
    CADRE_ERROR_OVERFLOW,  /* a prompt does not fit the model's window */
} CadreError;

GQuark cadre_error_quark(void);

/* Each of these sets *error and returns FALSE, so that a caller can return it. */
gboolean fail(GError **error, CadreError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean fail_errno(GError **error, const char *subject);

/* Returns FALSE, with CADRE_ERROR_CANCELLED, once `cancel` has fired. `cancel` may be NULL. */
gboolean not_cancelled(GCancellable *cancel, GError **error);
