#include "cli/progress.h"

#include "base/error.h"
#include "base/text.h"
#include "board/task.h"
#include "cli/terminal.h"
#include "tools/gate.h"
#include "tools/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

struct Progress {
    gboolean names_tasks;
    gboolean is_live;
    gint64 start;
    json_t *active; /* a step's label, to its latest "progress" notice */
};

Progress *progress_new(gboolean names_tasks)
{
    terminal_catch_interrupts();
    gboolean is_live = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return g_memdup2(&(Progress){names_tasks, is_live, g_get_monotonic_time(), json_object()},
                     sizeof(Progress));
}

static void erase_live_line(const Progress *progress)
{
    if (progress->is_live)
        fputs(ERASE_LINE, stderr);
}

void progress_free(Progress *progress)
{
    erase_live_line(progress);
    json_decref(progress->active);
    g_free(progress);
}

static double seconds(const Progress *progress)
{
    return (double)(g_get_monotonic_time() - progress->start) / G_USEC_PER_SEC;
}

static void draw_live_line(const Progress *progress)
{
    struct winsize size = {0};
    if (!progress->is_live || json_object_size(progress->active) == 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%6.1fs", seconds(progress));
    const char *label;
    json_t *notice;
    json_object_foreach (progress->active, label, notice) {
        g_string_append_printf(line, "  %s ", label);
        g_string_append_printf(line, _("read %d, wrote %d tokens"), (int)json_int(notice, "read"),
                               (int)json_int(notice, "written"));
    }
    guint width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
    g_autofree char *fitted = terminal_fit(line->str, width - 1);
    terminal_write(stderr, g_strchomp(fitted));
}

static char *ending_text(const json_t *event)
{
    const json_t *report = json_object_get(event, "report");
    gboolean is_stuck = json_text_is(report, "status", REPORT_STUCK);
    g_autofree char *why = text_clip(json_text_or_empty(report, is_stuck ? "result" : "failed"), 120);
    g_strdelimit(why, "\n", ' ');
    if (json_text_is(report, "status", REPORT_DONE))
        return g_strdup(_("done"));
    if (json_text_is(report, "status", REPORT_UNFIT))
        return g_strdup_printf(_("its form does not fit, so it goes on another way: %s"), why);
    if (is_stuck)
        return g_strdup_printf(_("!!! STUCK, and reporting in plain text: %s"), why);
    return g_strdup_printf(json_object_get(event, "send_back") ? _("sent back: %s") : _("failed: %s"), why);
}

/* NULL for an event that needs no line. */
static char *event_text(const json_t *event)
{
    const json_t *usage = json_object_get(event, "usage");
    if (usage && json_object_get(event, "outages"))
        return g_strdup_printf(_("%s answered instead. %s"), json_text(event, "model"),
                               json_string_value(json_array_get(json_object_get(event, "outages"), 0)));
    if (json_int(usage, "prompt"))
        return g_strdup_printf(_("read %d, wrote %d tokens"), (int)json_int(usage, "prompt"),
                               (int)json_int(usage, "generated"));
    if (json_text_is(event, "type", "started"))
        return json_int(event, "attempt") > 1
                   ? g_strdup_printf(_("attempt %d"), (int)json_int(event, "attempt"))
                   : g_strdup(_("started"));
    if (json_text_is(event, "type", "ended"))
        return ending_text(event);
    if (json_text_is(event, "type", "estimated") || json_text_is(event, "type", "placing"))
        return g_strdup(json_text(event, "text"));
    if (json_text(event, "trouble"))
        return g_strdup(json_text(event, "trouble"));
    if (json_text_is(event, "type", "reused"))
        return g_strdup(_("unchanged, so its earlier result is reused"));
    if (!json_text_is(event, "type", "result") || json_object_get(event, "report"))
        return NULL;
    gboolean is_done = json_text_is(event, "status", RESULT_DONE);
    return g_strdup_printf(is_done ? _("used %s") : _("%s went wrong"), json_text(event, "tool"));
}

static void take_step_event(Progress *progress, const json_t *event)
{
    g_autofree char *label =
        g_strdup_printf("%s%s%s (%s)", progress->names_tasks ? json_text(event, "task") : "",
                        progress->names_tasks ? "/" : "", json_text(event, "step"), json_text(event, "role"));
    if (json_text_is(event, "type", "ended") || json_text_is(event, "type", "asked") ||
        json_text_is(event, "type", "added"))
        json_object_del(progress->active, label);
    else
        json_object_set(progress->active, label, (json_t *)event);
    g_autofree char *text = event_text(event);
    if (text)
        terminal_say("%6.1fs  %s  %s\n", seconds(progress), label, text);
}

static void show_mail(const Progress *progress, const json_t *event)
{
    json_each (message, json_object_get(event, "mail")) {
        g_autofree char *start = text_clip(json_text_or_empty(message, "content"), 40);
        terminal_say("%6.1fs  %s → %s  %s: %s\n", seconds(progress), json_text(message, "from"),
                     json_text(message, "to"), json_text(message, "kind"), g_strdelimit(start, "\n", ' '));
    }
}

gboolean progress_hear(const json_t *notice, gpointer data)
{
    Progress *progress = data;
    erase_live_line(progress);
    if (json_text(notice, "role") && json_text(notice, "step") &&
        !g_str_has_prefix(json_text(notice, "step"), BY_HAND_PREFIX))
        take_step_event(progress, notice);
    show_mail(progress, notice);
    draw_live_line(progress);
    return !terminal_is_interrupted();
}
