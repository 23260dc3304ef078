#include "board/flow/arrivals.h"

#include "base/cron.h"
#include "base/error.h"
#include "base/files.h"
#include "board/board_private.h"

static char *mark_path(const Board *board, const Flow *flow)
{
    return g_strdup_printf("%s/" FLOW_VERSIONS "/%s.mark", board->config->workspace,
                           json_text(flow->definition, "workflow"));
}

/* The time up to which this schedule has been served. A new or changed one starts from now. */
static gint64 read_mark(const char *path, const char *schedule, gint64 now)
{
    g_autoptr(json_t) mark = json_load_file(path, 0, NULL);
    return json_text_is(mark, "cron", schedule) ? json_int(mark, "until") : now;
}

static gboolean write_mark(const char *path, const char *schedule, gint64 until, GError **error)
{
    g_autoptr(json_t) mark = json_pack("{ss sI}", "cron", schedule, "until", (json_int_t)until);
    g_autofree char *text = json_to_text(mark);
    return files_save(path, text, -1, error);
}

static gboolean start_timed(Board *board, const Flow *flow, GTimeZone *zone, gint64 due, GError **error)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(due);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
    g_autofree char *time = g_date_time_format_iso8601(local);
    g_autoptr(json_t) input = json_pack("{ss ss%}", "time", time, "date", time, strlen("2000-01-01"));
    gboolean is_new;
    g_autofree char *name = instance_start(board, flow, &(Trigger){input, .by = "cron"}, &is_new, error);
    return name != NULL;
}

/* Of the times that were missed, only the last is made up for. After the clock is put back the schedule
 * starts from the new time, and one that comes round again finds its instance. */
static gboolean take_time(Board *board, Watched *watched, const json_t *trigger, GError **error)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    Cron cron;
    const char *schedule = json_text(trigger, "cron");
    if (watched->served <= now && now < watched->next)
        return TRUE;
    if (!cron_parse(&cron, schedule, error))
        return FALSE;
    g_autoptr(GTimeZone) zone =
        g_time_zone_new_identifier(json_text(trigger, "time_zone")) ?: g_time_zone_new_utc();
    g_autofree char *path = mark_path(board, watched->flow);
    gint64 due = 0;
    gint64 served = watched->next ? watched->served : read_mark(path, schedule, now);
    gint64 next = cron_next(&cron, zone, CLAMP(served, now - (gint64)366 * 86400, now));
    for (; next <= now; next = cron_next(&cron, zone, next))
        due = next;
    if ((due && !start_timed(board, watched->flow, zone, due, error)) ||
        !write_mark(path, schedule, now, error))
        return FALSE;
    watched->next = next;
    watched->served = now;
    return TRUE;
}

static gboolean is_wanted(const json_t *trigger, const char *name)
{
    static const char *const unfinished[] = {".*", "~$*", "*.tmp", "*.part", "*.crdownload", "*~"};
    for (gsize i = 0; i < G_N_ELEMENTS(unfinished); i++)
        if (!g_utf8_validate(name, -1, NULL) || g_pattern_match_simple(unfinished[i], name))
            return FALSE;
    return g_pattern_match_simple(json_text(trigger, "pattern") ?: "*", name);
}

static gboolean start_for_file(Board *board, const Flow *flow, const char *path, const char *name,
                               GError **error)
{
    g_autoptr(json_t) input = json_pack("{ss}", "name", name);
    g_autoptr(json_t) files = json_pack("[s]", path);
    gboolean is_new;
    g_autofree char *task =
        instance_start(board, flow, &(Trigger){input, "file", .files = files}, &is_new, error);
    if (!task)
        g_prefix_error(error, "%s: ", path);
    return task != NULL;
}

/* A file is taken once it has stayed the same from one look to the next, and is left where it is. */
static gboolean take_files(Board *board, Watched *watched, const json_t *trigger, GError **error)
{
    g_autofree char *folder = config_path(board->config->workspace, json_text(trigger, "folder"));
    g_autoptr(GDir) dir = files_make_folder(folder, 0777, error) ? g_dir_open(folder, 0, error) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *identity = is_wanted(trigger, name) ? files_identity(path) : NULL;
        if (!identity || json_text_is(watched->taken, name, identity) || g_str_has_prefix(identity, "0@") ||
            !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        gboolean is_steady = json_text_is(watched->seen, name, identity);
        json_set_text(is_steady ? watched->taken : watched->seen, name, identity);
        if (!is_steady || start_for_file(board, watched->flow, path, name, error))
            continue;
        /* A file that does not fit waits to be changed. After any other failure it is tried again. */
        if (!g_error_matches(*error, CADRE_ERROR, CADRE_ERROR_INPUT))
            json_object_del(watched->taken, name);
        return FALSE;
    }
    return dir != NULL;
}

gboolean arrivals_take(Board *board, Watched *watched, GError **error)
{
    const json_t *trigger = json_object_get(watched->flow->definition, "trigger");
    return json_text(trigger, "cron")
               ? take_time(board, watched, trigger, error)
               : !json_text(trigger, "folder") || take_files(board, watched, trigger, error);
}
