/* The circuit breaker. Tools that share a server, a database or a program share one. It is the host's own
 * memory, so a restart gives each system a new chance. */
#include "tools/declared/transport.h"

enum {
    DEFAULT_FAILURES = 5,
    DEFAULT_SECONDS = 30,
};

G_LOCK_DEFINE_STATIC(systems);
static json_t *systems; /* an unwell system, to {"failures", "until": monotonic milliseconds} */

static char *system_of(const json_t *declaration)
{
    const char *url = json_text(json_object_get(declaration, "http"), "url");
    if (!url)
        return g_strdup(json_text(json_object_get(declaration, "sql"), "database")
                            ?: json_string_value(json_array_get(json_object_get(declaration, "command"), 0)));
    const char *host = strstr(url, "://") ? strstr(url, "://") + strlen("://") : url;
    return g_strndup(host, strcspn(host, "/?"));
}

static gint64 setting(const Declared *declared, const char *key, gint64 otherwise)
{
    return json_int(json_object_get(declared->declaration, "breaker"), key) ?: otherwise;
}

static void hold_off(json_t *system, const Declared *declared)
{
    gint64 until = g_get_monotonic_time() / 1000 + setting(declared, "seconds", DEFAULT_SECONDS) * 1000;
    json_object_set_new(system, "until", json_integer(until));
}

void breaker_note(const Declared *declared, gboolean is_well)
{
    g_autofree char *name = system_of(declared->declaration);
    G_LOCK(systems);
    systems = systems ?: json_object();
    json_t *system =
        json_pack("{sI}", "failures", (json_int_t)json_int(json_object_get(systems, name), "failures") + 1);
    hold_off(system, declared);
    json_object_set_new(systems, name, system);
    if (is_well)
        json_object_del(systems, name);
    G_UNLOCK(systems);
}

gint64 breaker_pause_ms(const Declared *declared)
{
    g_autofree char *name = system_of(declared->declaration);
    G_LOCK(systems);
    json_t *system = json_object_get(systems, name);
    gboolean is_open = json_int(system, "failures") >= setting(declared, "failures", DEFAULT_FAILURES);
    gint64 pause = is_open ? MAX(json_int(system, "until") - g_get_monotonic_time() / 1000, 0) : 0;
    if (is_open && pause == 0)
        hold_off(system, declared);
    G_UNLOCK(systems);
    return pause;
}
