#include "server/metrics.h"

#include "board/observers.h"
#include "server/events.h"

#include <time.h>

typedef struct {
    Board *board;
    gint64 started; /* in Unix seconds */
    GMutex lock;
    json_t *values; /* a metric's name, to {its labels: number} */
} Metrics;

static const struct {
    const char *name, *type, *help;
} described[] = {
    {"cadre_build_info", "gauge", "The version of Cadre."},
    {"cadre_http_responses_total", "counter", "Responses, by status."},
    {"cadre_event_streams", "gauge", "Open event streams."},
    {"cadre_config_valid", "gauge", "Whether the settings on disk are the ones in force."},
    {"cadre_tasks_running", "gauge", "Tasks that are at work."},
    {"cadre_tasks_closed_total", "counter", "Tasks that have ended, by status."},
    {"cadre_journal_events_total", "counter", "Events written to journals, by type."},
    {"cadre_model_calls_total", "counter", "Model calls."},
    {"cadre_model_seconds_total", "counter", "Time spent in model calls."},
    {"cadre_model_tokens_total", "counter", "Tokens, by kind. Prompt tokens include the cached ones."},
    {"process_cpu_seconds_total", "counter", "Processor time, without the engine's."},
    {"process_start_time_seconds", "gauge", "When the server started, in Unix seconds."},
};

/* Takes over `labels`, which may be NULL for none. */
static void add(json_t *values, const char *name, char *labels, double amount)
{
    g_autofree char *key = labels ?: g_strdup("");
    if (!json_object_get(values, name))
        json_object_set_new(values, name, json_object());
    json_t *series = json_object_get(values, name);
    json_object_set_new(series, key, json_real(json_number_value(json_object_get(series, key)) + amount));
}

static char *label(const char *name, const char *value)
{
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    return g_strdup_printf("%s=\"%s\"", name, escaped->str);
}

static void add_usage(json_t *values, const json_t *event)
{
    static const char *const kinds[] = {"prompt", "cached", "generated"};
    g_autofree char *model = label("model", json_text_or_empty(event, "model"));
    add(values, "cadre_model_calls_total", g_strdup(model), 1);
    add(values, "cadre_model_seconds_total", g_strdup(model), (double)json_int(event, "ms") / 1000);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        add(values, "cadre_model_tokens_total", g_strdup_printf("%s,kind=\"%s\"", model, kinds[i]),
            (double)json_int(json_object_get(event, "usage"), kinds[i]));
}

static void observe(json_t *notice, gpointer data)
{
    Metrics *metrics = data;
    if (!json_int(notice, "seq"))
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&metrics->lock);
    add(metrics->values, "cadre_journal_events_total", label("type", json_text_or_empty(notice, "type")), 1);
    if (json_text_is(notice, "type", "closed"))
        add(metrics->values, "cadre_tasks_closed_total",
            label("status", json_text_or_empty(notice, "status")), 1);
    if (json_object_get(notice, "usage"))
        add_usage(metrics->values, notice);
}

static gpointer metrics_new(Site *site)
{
    Metrics *metrics = g_new(Metrics, 1);
    *metrics = (Metrics){site->board, g_get_real_time() / G_USEC_PER_SEC, .values = json_object()};
    g_mutex_init(&metrics->lock);
    board_observe(site->board, observe, metrics);
    return metrics;
}

static void metrics_free(gpointer data)
{
    g_autofree Metrics *metrics = data;
    board_unobserve(metrics->board, metrics);
    g_mutex_clear(&metrics->lock);
    json_decref(metrics->values);
}

void metrics_start(Site *site)
{
    site_state(site, metrics_new, metrics_free);
}

void metrics_count_answer(Site *site, unsigned status)
{
    Metrics *metrics = site_state(site, metrics_new, metrics_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&metrics->lock);
    add(metrics->values, "cadre_http_responses_total", g_strdup_printf("status=\"%u\"", status), 1);
}

static json_t *values_now(Site *site)
{
    Metrics *metrics = site_state(site, metrics_new, metrics_free);
    g_mutex_lock(&metrics->lock);
    json_t *values = json_deep_copy(metrics->values);
    g_mutex_unlock(&metrics->lock);
    g_autofree char *mistake = site_config_mistake(site);
    add(values, "cadre_build_info", label("version", CADRE_VERSION), 1);
    add(values, "cadre_event_streams", NULL, events_count_streams(site->events));
    add(values, "cadre_config_valid", NULL, !mistake);
    add(values, "cadre_tasks_running", NULL, board_count_running(site->board));
    add(values, "process_cpu_seconds_total", NULL, (double)clock() / CLOCKS_PER_SEC);
    add(values, "process_start_time_seconds", NULL, (double)metrics->started);
    return values;
}

char *metrics_text(Site *site)
{
    g_autoptr(json_t) values = values_now(site);
    GString *text = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(described); i++) {
        const char *name = described[i].name;
        g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, described[i].help, name,
                               described[i].type);
        const char *labels;
        json_t *value;
        json_object_foreach (json_object_get(values, name), labels, value)
            g_string_append_printf(text, *labels ? "%s{%s} %.15g\n" : "%s%s %.15g\n", name, labels,
                                   json_number_value(value));
    }
    return g_string_free(text, FALSE);
}
