#include "board/flow/triggers.h"

#include "base/error.h"
#include "base/files.h"
#include "board/board_private.h"
#include "board/flow/arrivals.h"
#include "tools/declared/declared.h"
#include "tools/declared/notify.h"

#include <sodium.h>

struct Triggers {
    Board *board;
    void (*say)(const char *format, ...);
    GMutex lock; /* guards the table, each Watched's flow, and `is_stopping` */
    GCond stopping;
    gboolean is_stopping;
    GHashTable *watched; /* a template's path, to its Watched *; only `thread` changes it */
    GThread *thread;
};

static void watched_free(gpointer data)
{
    Watched *watched = data;
    json_decref(watched->sources);
    json_decref(watched->seen);
    json_decref(watched->taken);
    g_free(watched->trouble);
    g_free(watched);
}

static json_t *identities_of(json_t *paths)
{
    json_t *identities = json_object();
    const char *path;
    json_t *unused;
    json_object_foreach (paths, path, unused) {
        g_autofree char *identity = files_identity(path);
        json_set_text(identities, path, identity);
    }
    return identities;
}

/* The same trouble is told once. */
static void tell_trouble(const Triggers *triggers, Watched *watched, const GError *error)
{
    if (error && g_strcmp0(watched->trouble, error->message) != 0)
        triggers->say("cadre: %s\n", error->message);
    g_free(watched->trouble);
    watched->trouble = error ? g_strdup(error->message) : NULL;
}

/* A signature covers only the body, so events that shared a key could be replayed as one another. */
static char *secret_of(const Triggers *triggers, const Flow *flow, GError **error)
{
    const Config *config = triggers->board->config;
    const char *variable = json_string_value(flow_entry(flow->definition, "trigger", "secret_env"));
    g_autofree char *file = g_strdup_printf(
        "webhook.%s.key", json_string_value(flow_entry(flow->definition, "trigger", "event")));
    return variable ? required_key(config, variable, error) : vault_key(config->workspace, file, error);
}

/* The files are looked at before they are read, so that a change in between is seen next time. */
static void reload(Triggers *triggers, const char *path, Watched *watched)
{
    g_autoptr(json_t) before = identities_of(watched->sources);
    if (json_equal(before, watched->sources))
        return;
    g_autoptr(json_t) read = json_array();
    g_autoptr(GError) error = NULL;
    const Flow *flow = flow_load(triggers->board->config, path, read, &error);
    json_decref(watched->sources);
    watched->sources = json_object();
    json_each (source, read)
        json_set_text(watched->sources, json_string_value(source),
                      json_text_or_empty(before, json_string_value(source)));
    if (flow && flow_entry(flow->definition, "trigger", "event"))
        g_free(secret_of(triggers, flow, &error));
    tell_trouble(triggers, watched, error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&triggers->lock);
    watched->next = flow && flow != watched->flow ? 0 : watched->next;
    watched->flow = flow ?: watched->flow;
}

static gboolean is_gone(gpointer path, G_GNUC_UNUSED gpointer watched, G_GNUC_UNUSED gpointer unused)
{
    return !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void list_templates(Triggers *triggers)
{
    g_autofree char *folder = g_build_filename(triggers->board->config->workspace, FLOW_FOLDER, NULL);
    g_autoptr(GPtrArray) paths = templates_in(folder);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&triggers->lock);
    g_hash_table_foreach_remove(triggers->watched, is_gone, NULL);
    for (guint i = 0; i < paths->len; i++)
        if (!g_hash_table_contains(triggers->watched, paths->pdata[i]))
            g_hash_table_insert(
                triggers->watched, g_strdup(paths->pdata[i]),
                g_memdup2(&(Watched){.seen = json_object(), .taken = json_object()}, sizeof(Watched)));
}

static void look_around(Triggers *triggers, gboolean fires)
{
    list_templates(triggers);
    GHashTableIter each;
    g_hash_table_iter_init(&each, triggers->watched);
    for (gpointer path, watched; g_hash_table_iter_next(&each, &path, &watched);) {
        reload(triggers, path, watched);
        g_autoptr(GError) error = NULL;
        if (fires && ((Watched *)watched)->flow && !arrivals_take(triggers->board, watched, &error))
            tell_trouble(triggers, watched, error);
    }
}

static gboolean rest(Triggers *triggers)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&triggers->lock);
    gint64 until = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
    while (!triggers->is_stopping && g_cond_wait_until(&triggers->stopping, &triggers->lock, until))
        continue;
    return !triggers->is_stopping;
}

static gpointer keep_looking(gpointer triggers)
{
    do
        look_around(triggers, TRUE);
    while (rest(triggers));
    return NULL;
}

Triggers *triggers_start(Board *board, void (*say)(const char *format, ...))
{
    Triggers *triggers = g_new(Triggers, 1);
    *triggers = (Triggers){board, say,
                           .watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, watched_free)};
    g_mutex_init(&triggers->lock);
    g_cond_init(&triggers->stopping);
    look_around(triggers, FALSE);
    triggers->thread = g_thread_new("triggers", keep_looking, triggers);
    return triggers;
}

void triggers_stop(Triggers *triggers)
{
    g_mutex_lock(&triggers->lock);
    triggers->is_stopping = TRUE;
    g_cond_signal(&triggers->stopping);
    g_mutex_unlock(&triggers->lock);
    g_thread_join(triggers->thread);
    g_hash_table_unref(triggers->watched);
    g_cond_clear(&triggers->stopping);
    g_mutex_clear(&triggers->lock);
    g_free(triggers);
}

static GPtrArray *flows_for(Triggers *triggers, const char *event)
{
    GPtrArray *flows = g_ptr_array_new();
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&triggers->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, triggers->watched);
    for (Watched *watched; g_hash_table_iter_next(&each, NULL, (gpointer *)&watched);)
        if (watched->flow &&
            json_text_is(json_object_get(watched->flow->definition, "trigger"), "event", event))
            g_ptr_array_add(flows, (gpointer)watched->flow);
    return flows;
}

static gboolean is_signed(const Triggers *triggers, const Flow *flow, GBytes *body, const char *signature)
{
    g_autofree char *secret = signature ? secret_of(triggers, flow, NULL) : NULL;
    g_autofree char *right =
        secret ? webhook_signature(secret, g_bytes_get_data(body, NULL), g_bytes_get_size(body)) : NULL;
    g_autofree char *given = right ? g_ascii_strdown(signature, -1) : NULL;
    return right && strlen(given) == strlen(right) && sodium_memcmp(given, right, strlen(right)) == 0;
}

static HookOutcome start_hooked(const Triggers *triggers, const Flow *flow, const char *event, GBytes *body,
                                json_t *instances, GError **error)
{
    g_autoptr(json_t) input = json_from_body(body, error);
    g_autofree char *by = g_strconcat("webhook ", event, NULL);
    gboolean is_new;
    g_autofree char *name =
        input ? instance_start(triggers->board, flow, &(Trigger){input, .by = by}, &is_new, error) : NULL;
    if (!name)
        return g_error_matches(*error, CADRE_ERROR, CADRE_ERROR_INPUT) ? HOOK_UNFIT : HOOK_FAILED;
    json_array_append_new(instances, json_pack("{ss sb}", "task", name, "is_new", is_new));
    return HOOK_TAKEN;
}

/* A body that one template refuses still starts the others. */
HookOutcome triggers_hook(Triggers *triggers, const char *event, GBytes *body, const char *signature,
                          json_t *instances, GError **error)
{
    g_autoptr(GPtrArray) flows = flows_for(triggers, event);
    HookOutcome worst = HOOK_TAKEN;
    for (guint i = 0; i < flows->len; i++) {
        g_autoptr(GError) failure = NULL;
        HookOutcome outcome = is_signed(triggers, flows->pdata[i], body, signature)
                                  ? start_hooked(triggers, flows->pdata[i], event, body, instances, &failure)
                                  : HOOK_TAKEN;
        if (failure && worst == HOOK_TAKEN)
            g_propagate_error(error, g_steal_pointer(&failure));
        worst = MAX(worst, outcome);
    }
    if (worst != HOOK_TAKEN || json_array_size(instances))
        return worst;
    fail(error, CADRE_ERROR_INPUT,
         flows->len ? _("The signature is missing or wrong.") : _("Nothing is at this address."));
    return flows->len ? HOOK_UNSIGNED : HOOK_UNKNOWN;
}

json_t *json_from_body(GBytes *body, GError **error)
{
    gsize size;
    const char *bytes = g_bytes_get_data(body, &size) ?: "";
    gsize mark =
        size >= strlen("\ufeff") && memcmp(bytes, "\ufeff", strlen("\ufeff")) == 0 ? strlen("\ufeff") : 0;
    json_error_t problem;
    json_t *value = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!value)
        fail(error, CADRE_ERROR_INPUT, _("This is not valid JSON, at line %d: %s."), problem.line,
             problem.text);
    if (value_nests_beyond(value, MOST_NESTING)) {
        fail(error, CADRE_ERROR_INPUT, _("This JSON is nested more than %d levels deep."), MOST_NESTING);
        g_clear_pointer(&value, json_decref);
    }
    return value;
}
