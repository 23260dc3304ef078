/* Lets the program link until tools/forms defines the owner's form. */
#include "base/error.h"
#include "tools/forms/outline.h"

__attribute__((weak)) Sheet *outline_prepare(G_GNUC_UNUSED const FormJob *job, GError **error)
{
    fail(error, CADRE_ERROR_FAILED, "planning is not built yet; use --role");
    return NULL;
}
