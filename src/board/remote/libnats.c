#include "board/remote/libnats.h"

#include "base/error.h"

#include <dlfcn.h>

/* Each minor release has a name of its own, so this is the one whose header was compiled against. */
#define LIBRARY "libnats.so." G_STRINGIFY(NATS_VERSION_MAJOR) "." G_STRINGIFY(NATS_VERSION_MINOR)
#define SYMBOL(name) {#name, (void **)&libnats.name},

Libnats libnats;

/* Returns what went wrong, or NULL. */
static gpointer load(G_GNUC_UNUSED gpointer unused)
{
    static const struct {
        const char *name;
        void **slot;
    } symbols[] = {LIBNATS_FUNCTIONS(SYMBOL)};
    void *library = dlopen(LIBRARY, RTLD_NOW);
    gboolean is_whole = library != NULL;
    for (gsize i = 0; is_whole && i < G_N_ELEMENTS(symbols); i++)
        is_whole = (*symbols[i].slot = dlsym(library, symbols[i].name)) != NULL;
    return is_whole ? NULL : g_strdup(dlerror());
}

gboolean libnats_load(GError **error)
{
    static GOnce loaded = G_ONCE_INIT;
    const char *problem = g_once(&loaded, load, NULL);
    return !problem || fail(error, CADRE_ERROR_INPUT, _("[queue] needs libnats. Install it. (%s)"), problem);
}

gboolean libnats_ok(natsStatus status, GError **error)
{
    if (status == NATS_OK)
        return TRUE;
    natsStatus last = NATS_OK;
    const char *detail = libnats.nats_GetLastError(&last);
    /* It begins with a place in the library's source, in brackets. */
    const char *words = last == status && detail ? strstr(detail, "): ") : NULL;
    return fail(error, CADRE_ERROR_FAILED, "%s",
                words ? words + strlen("): ") : libnats.natsStatus_GetText(status));
}
