/* Taking up edits to the settings while serving. A file is read only once it has rested, so that a save in
 * two steps is not taken for an empty file. */
#include "server/site.h"

#include "base/error.h"
#include "base/files.h"
#include "board/observers.h"
#include "board/scope.h"
#include "config/team.h"
#include "server/server.h"

enum {
    LOOK_MS = 500
};

typedef struct {
    GMutex lock;
    char *stamp;   /* of the files when they were last read */
    char *mistake; /* in them, or NULL */
} Reloads;

char *settings_stamp(const char *workspace)
{
    static const char *const names[] = {"config.toml", TEAM_FILE, "private/keys"};
    GString *stamp = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(workspace, names[i], NULL);
        g_autofree char *identity = files_identity(path);
        g_string_append_printf(stamp, "%s ", identity);
    }
    return g_string_free(stamp, FALSE);
}

static gpointer reloads_new(G_GNUC_UNUSED Site *site)
{
    Reloads *reloads = g_new0(Reloads, 1);
    g_mutex_init(&reloads->lock);
    return reloads;
}

static void reloads_free(gpointer data)
{
    g_autofree Reloads *reloads = data;
    g_mutex_clear(&reloads->lock);
    g_free(reloads->stamp);
    g_free(reloads->mistake);
}

static Reloads *reloads_of(Site *site)
{
    return site_state(site, reloads_new, reloads_free);
}

/* Call-backs must go on naming the socket that is open. */
static void keep_listener(const Site *site, const Config *config)
{
    static const char *const keys[] = {"host", "port", "certificate", "key"};
    json_t *table = json_object_get(config->settings, "serve");
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *kept = json_object_get(json_object_get(site->started_with->settings, "serve"), keys[i]);
        if (json_object_get(table, keys[i]) && !json_equal(json_object_get(table, keys[i]), kept))
            site->say(_("serve.%s stays as it was until the next start.\n"), keys[i]);
        json_object_del(table, keys[i]);
        json_object_set(table, keys[i], kept);
    }
}

/* Steps that are out hold the connection that was made first. */
static void mention_queue(const Site *site, const Config *config)
{
    json_t *before = json_object_get(site->started_with->settings, "queue");
    json_t *now = json_object_get(config->settings, "queue");
    if (before != now && !json_equal(before, now))
        site->say(_("[queue] stays as it was until the next start.\n"));
}

gboolean site_reload(Site *site, GError **error)
{
    Reloads *reloads = reloads_of(site);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reloads->lock);
    g_free(reloads->stamp);
    reloads->stamp = settings_stamp(site->workspace);
    g_autoptr(GError) mistake = NULL;
    Config *config = config_load(site->workspace, (const char *const *)site->started_with->tools, &mistake);
    if (config) {
        keep_listener(site, config);
        mention_queue(site, config);
        board_reconfigure(site->board, config);
        site->say(_("The changed settings are in force.\n"));
    } else {
        site->say(_("cadre: %s\nThe last good settings stay in force.\n"), mistake->message);
    }
    g_free(reloads->mistake);
    reloads->mistake = config ? NULL : g_strdup(mistake->message);
    json_t *notice = json_pack("{ss}", "type", "config");
    json_set_text(notice, "error", reloads->mistake);
    site_publish(site, SCOPE_ADMIN, notice);
    return config || fail(error, CADRE_ERROR_INPUT, "%s", mistake->message);
}

char *site_config_mistake(Site *site)
{
    Reloads *reloads = reloads_of(site);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reloads->lock);
    return g_strdup(reloads->mistake);
}

static gboolean was_read(Site *site, const char *stamp)
{
    Reloads *reloads = reloads_of(site);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reloads->lock);
    return g_str_equal(stamp, reloads->stamp);
}

/* Looking, unlike inotify, also sees through links and on network disks. */
static void keep_looking(Site *site, G_GNUC_UNUSED json_t *unused)
{
    GPollFD stopping;
    gboolean can_stop = g_cancellable_make_pollfd(site->stopping, &stopping);
    g_autofree char *before = NULL;
    while (g_poll(&stopping, can_stop, LOOK_MS) <= 0 && !g_cancellable_is_cancelled(site->stopping)) {
        char *stamp = settings_stamp(site->workspace);
        if (g_strcmp0(stamp, before) == 0 && !was_read(site, stamp))
            site_reload(site, NULL);
        g_free(before);
        before = stamp;
    }
    if (can_stop)
        g_cancellable_release_fd(site->stopping);
}

void site_watch_config(Site *site, const char *stamp)
{
    reloads_of(site)->stamp = g_strdup(stamp);
    site_spawn(site, keep_looking, NULL);
}
