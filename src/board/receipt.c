#include "board/receipt.h"

#include "base/files.h"
#include "base/phrases.h"
#include "board/post.h"
#include "board/task_view.h"
#include "board/way.h"

#include <glib/gstdio.h>

enum {
    REQUEST_TOKENS = 40
};

static void write_file(const Task *task, const char *name, const char *text)
{
    g_autofree char *path = task_path(task, name);
    files_write(path, text, -1, NULL);
}

static void write_report(const Task *task, const json_t *view)
{
    Language language = language_from_code(json_text(task->opened, "language"));
    g_autoptr(json_t) report = json_copy((json_t *)view);
    json_object_set(report, "failed", json_object_get(view, "reason"));
    json_object_set(report, "uncertainty", json_object_get(view, "notes"));
    g_autoptr(GString) page = g_string_new(NULL);
    phrase_append(page, language, "chat.report_title", "task", task->name, "status",
                  json_text(view, "status"), "request", json_text(view, "request"), NULL);
    report_append_parts(page, report, language);
    write_file(task, "report.md", page->str);
}

static json_t *meta_of(const Task *task, const json_t *view, gint64 journal_size)
{
    g_autofree char *request = text_clip(json_text_or_empty(view, "request"), REQUEST_TOKENS);
    return json_pack("{ss ss ss? ss? ss? sb ss sb sO* sO* ss* sI sI}", "id", task->name, "kind",
                     task->way == &plan_way ? "task" : json_text_or_empty(task->opened, "way"), "status",
                     json_text(view, "status"), "created", json_text(task->opened, "time"), "finished",
                     json_text(task->closed, "time"), "delivered",
                     task->closed && !json_object_size(task->posts), "request", request, "background",
                     json_flag(task->closed, "background"), "parent", json_object_get(view, "parent"),
                     "recovered", json_object_get(view, "recovered"), "error", post_failure(task),
                     "approvals", (json_int_t)json_array_size(json_object_get(view, "approvals")),
                     "journal_size", (json_int_t)journal_size);
}

static gint64 journal_size(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, TASK_JOURNAL, NULL);
    GStatBuf status;
    return g_stat(path, &status) ? -1 : status.st_size;
}

/* meta.json goes last, because it vouches for both. A folder that the user has removed is not made again. */
void receipt_write(const Ledger *ledger)
{
    const Task *task = ledger->task;
    gint64 size = journal_size(task->folder);
    if (size < 0)
        return;
    g_autoptr(json_t) view = task_summary(task, ledger->running);
    if (task->closed)
        write_report(task, view);
    g_autoptr(json_t) meta = meta_of(task, view, size);
    g_autofree char *text = json_dumps(meta, JSON_INDENT(2));
    write_file(task, "meta.json", text);
}

json_t *receipt_read(const char *workspace, const char *name)
{
    g_autofree char *folder = g_build_filename(workspace, "tasks", name, NULL);
    g_autofree char *path = g_build_filename(folder, "meta.json", NULL);
    g_autofree char *text = NULL;
    g_autoptr(json_t) meta = g_file_get_contents(path, &text, NULL, NULL) ? json_loads(text, 0, NULL) : NULL;
    return json_int(meta, "journal_size") == journal_size(folder) ? g_steal_pointer(&meta) : NULL;
}
