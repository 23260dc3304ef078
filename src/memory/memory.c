#include "memory/memory.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "base/secrets.h"
#include "documents/document.h"

enum {
    LONGEST_NOTE = 400,  /* characters */
    LONGEST_BRIEF = 240, /* bytes, as below: a whole summary is one passage of the index */
    LONGEST_FILE_LIST = 140,
};

static const struct {
    const char *member;
    gsize longest;
} fields[] = {{"result", 750}, {"failed", 120}, {"next", 120}, {"uncertainty", 100}};

static char *plain_name(const char *name)
{
    char *plain = g_strdelimit(g_strdup(name), "/", '_');
    if (*plain == '.')
        *plain = '_';
    return plain;
}

char *memory_folder(const Memory *memory, gboolean is_private)
{
    g_autofree char *name = g_strjoin("@", memory->role, memory->account, NULL);
    g_autofree char *role = plain_name(name);
    return g_build_filename(memory->config->workspace, is_private ? "private" : "", "memory", role, NULL);
}

static char *task_folder(const Memory *memory, gboolean is_private)
{
    g_autofree char *folder = memory_folder(memory, is_private);
    return g_build_filename(folder, MEMORY_WORK, memory->task, NULL);
}

Shelf memory_work_shelf(const Memory *memory, gboolean is_private, char **folder)
{
    g_autofree char *own = memory_folder(memory, is_private);
    *folder = g_build_filename(own, MEMORY_WORK, NULL);
    return (Shelf){memory->config, "memory/" MEMORY_WORK, *folder,
                   CUT_NOTES,      memory->cancel,        .is_reported = TRUE};
}

static void report_summary(const Memory *memory, const char *path)
{
    g_autofree char *folder = NULL;
    Shelf shelf = memory_work_shelf(memory, memory->is_private, &folder);
    index_report(&shelf, path + strlen(folder) + strlen("/"));
}

static gboolean make_private_folder(const Memory *memory, GError **error)
{
    g_autofree char *folder = g_build_filename(memory->config->workspace, "private", "memory", NULL);
    return !memory->is_private || files_make_folder(folder, 0700, error);
}

static char *one_line(const char *text)
{
    g_autoptr(json_t) plain = json_string(text);
    g_autoptr(json_t) masked = secrets_mask(plain);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return g_strstrip(g_regex_replace_literal(spaces, json_string_value(masked), -1, 0, " ", 0, NULL));
}

static char *now_as(const char *format)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    return g_date_time_format(now, format);
}

static char *read_typed(const Memory *memory, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup("");
    return document_text(&(Reading){memory->config->reading, NULL}, path, strrchr(path, '/') + 1, error);
}

gboolean memory_remember(const Memory *memory, const char *text, gboolean is_preference, GError **error)
{
    static GMutex lock;
    if (text_is_blank(text) || text_characters(text) > LONGEST_NOTE)
        return fail(error, CADRE_ERROR_INPUT, "Give one thing to remember, in at most %d characters.",
                    LONGEST_NOTE);
    g_autofree char *folder = memory_folder(memory, memory->is_private);
    g_autofree char *path = g_build_filename(folder, is_preference ? "preferences.md" : "facts.md", NULL);
    g_autofree char *line = one_line(text);
    g_autofree char *today = now_as("%F");
    g_autofree char *entry = g_strdup_printf("- %s: %s\n", today, line);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *old = read_typed(memory, path, error);
    if (!old || g_str_has_suffix(old, entry))
        return old != NULL;
    /* What is said again moves to the end, since the latest word counts. */
    g_autofree char *literal = g_regex_escape_string(line, -1);
    g_autofree char *pattern = g_strconcat("^- [\\d-]{10}: ", literal, "$\\n?", NULL);
    g_autoptr(GRegex) twin = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *others = g_strchomp(g_regex_replace_literal(twin, old, -1, 0, "", 0, NULL));
    g_autofree char *whole = g_strconcat(others, *others ? "\n" : "", entry, NULL);
    return make_private_folder(memory, error) && files_save(path, whole, -1, error);
}

/* Another task's outbox is out of reach, and a path into it would be taken for one of the new task's. */
static void add_field(GString *summary, Language language, const char *member, const char *text,
                      gsize longest)
{
    if (text_is_blank(text))
        return;
    g_autofree char *line = one_line(text);
    g_autoptr(GString) value = g_string_new(line);
    g_string_replace(value, "outbox/", "", 0);
    if (value->len > longest) {
        const char *end = g_utf8_find_prev_char(value->str, value->str + longest);
        g_string_append(g_string_truncate(value, (gsize)(end - value->str)), "…");
    }
    g_autofree char *name = g_strconcat("memory.log_", member, NULL);
    phrase_append(summary, language, name, "text", value->str, NULL);
    g_string_append_c(summary, '\n');
}

char *memory_brief_line(const Memory *memory, const char *brief)
{
    GString *line = g_string_new(NULL);
    add_field(line, memory->language, "brief", brief, LONGEST_BRIEF);
    return g_string_free(line, FALSE);
}

static char *log_path(const Memory *memory, const char *step)
{
    g_autofree char *folder = task_folder(memory, memory->is_private);
    g_autofree char *file = plain_name(step);
    return g_strconcat(folder, "/", file, ".md", NULL);
}

char *memory_read_log(const Memory *memory, const char *step)
{
    g_autofree char *path = log_path(memory, step);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? read_typed(memory, path, NULL) : NULL;
}

gboolean memory_log(const Memory *memory, const char *name, const char *step, const char *brief,
                    const json_t *report, GError **error)
{
    g_autofree char *path = log_path(memory, step);
    if (!report)
        return files_remove(path, error);
    g_autofree char *now = now_as("%F %T");
    g_autoptr(GString) summary = g_string_new(NULL);
    g_string_printf(summary, "%s, %s\n", now, name);
    add_field(summary, memory->language, "brief", brief, LONGEST_BRIEF);
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        add_field(summary, memory->language, fields[i].member, json_text(report, fields[i].member),
                  fields[i].longest);
    g_autofree char *files = json_join(json_object_get(report, "files"), ", ");
    add_field(summary, memory->language, "files", files, LONGEST_FILE_LIST);
    if (!make_private_folder(memory, error) || !files_write(path, summary->str, -1, error))
        return FALSE;
    report_summary(memory, path);
    return TRUE;
}

char *memory_last_log(const Memory *memory)
{
    g_autofree char *folder = task_folder(memory, memory->is_private);
    g_autoptr(GPtrArray) names = files_list(folder);
    const char *latest = NULL;
    for (guint i = 0; i < names->len; i++)
        if (!latest || strverscmp(names->pdata[i], latest) > 0)
            latest = names->pdata[i];
    g_autofree char *path = latest ? g_build_filename(folder, latest, NULL) : NULL;
    return path ? read_typed(memory, path, NULL) : NULL;
}

static gboolean move_files(const Memory *memory, const char *from, const char *to, GError **error)
{
    g_autoptr(GPtrArray) names = files_list(from);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *old = g_build_filename(from, names->pdata[i], NULL);
        g_autofree char *new = g_build_filename(to, names->pdata[i], NULL);
        if (!files_save_copy(old, new, error))
            return FALSE;
        report_summary(memory, new);
    }
    return files_remove(from, error);
}

gboolean memory_make_private(const Memory *memory, GError **error)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *root = g_build_filename(memory->config->workspace, "memory", NULL);
    g_autoptr(GDir) roles = g_dir_open(root, 0, NULL);
    Memory other = *memory;
    other.account = NULL;
    other.is_private = TRUE;
    while (roles && (other.role = g_dir_read_name(roles))) {
        g_autofree char *from = task_folder(&other, FALSE);
        g_autofree char *to = task_folder(&other, TRUE);
        if (g_file_test(from, G_FILE_TEST_IS_DIR) &&
            !(make_private_folder(memory, error) && move_files(&other, from, to, error)))
            return FALSE;
    }
    return TRUE;
}
