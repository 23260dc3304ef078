#include "journal/journal.h"

#include "base/error.h"
#include "base/files.h"
#include "base/secrets.h"
#include "base/value.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

struct Journal {
    char *path;
    char *id;
    int fd;
    off_t size; /* up to the end of the last whole event */
    gint64 last_seq;
    _Atomic gboolean is_named; /* its entry in its folder is on disk */
};

static json_t *parse_event(const char *line, const char *end, const char *path, GError **error)
{
    json_t *event = json_loadb(line, (gsize)(end - line), 0, NULL);
    if (json_text(event, "type"))
        return event;
    json_decref(event);
    g_autofree char *start = g_utf8_make_valid(line, MIN(end - line, 40));
    fail(error, CADRE_ERROR_INPUT,
         _("%s is damaged at the line that starts with “%s”. Restore it, or move it away to start afresh."),
         path, start);
    return NULL;
}

static gboolean check_header(const json_t *header, const char *path, GError **error)
{
    gint64 format = json_int(header, "format");
    if (format == JOURNAL_FORMAT)
        return TRUE;
    return fail(error, CADRE_ERROR_INPUT,
                _("%s has format %d, and this Cadre reads format %d. Upgrade Cadre."), path, (int)format,
                JOURNAL_FORMAT);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

gboolean journal_visit(const char *path, gint64 offset, JournalVisitor *visit, gpointer data, GError **error)
{
    g_autoptr(FILE) file = fopen(path, "re");
    if (!file || fseeko(file, offset, SEEK_SET))
        return errno == ENOENT || errno == ENOTDIR || fail_errno(error, path);
    g_autofree char *line = NULL;
    gsize room = 0;
    for (gssize size; (size = getline(&line, &room, file)) > 0 && line[size - 1] == '\n'; offset += size) {
        g_autoptr(json_t) event = parse_event(line, line + size - 1, path, error);
        if (!event || (offset == 0 && !check_header(event, path, error)) ||
            !visit(event, offset, data, error))
            return FALSE;
    }
    return !ferror(file) || fail_errno(error, path);
}

static gboolean collect(json_t *event, G_GNUC_UNUSED gint64 offset, gpointer events,
                        G_GNUC_UNUSED GError **error)
{
    json_array_append(events, event);
    return TRUE;
}

json_t *journal_read(const char *path, GError **error)
{
    g_autoptr(json_t) events = json_array();
    return journal_visit(path, 0, collect, events, error) ? g_steal_pointer(&events) : NULL;
}

static const char *line_start(const char *text, const char *end)
{
    while (end > text && end[-1] != '\n')
        end--;
    return end;
}

/* Reads only the first and the last whole line. */
static gboolean find_end(Journal *journal, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(journal->fd, FALSE, error);
    if (!file)
        return FALSE;
    const char *text = g_mapped_file_get_contents(file);
    const char *end = text ? line_start(text, text + g_mapped_file_get_length(file)) : NULL;
    if (end == text)
        return TRUE;
    journal->size = end - text;
    g_autoptr(json_t) header =
        parse_event(text, memchr(text, '\n', (gsize)journal->size), journal->path, error);
    if (!header || !check_header(header, journal->path, error))
        return FALSE;
    g_autoptr(json_t) last = parse_event(line_start(text, end - 1), end, journal->path, error);
    journal->id = g_strdup(json_text_or_empty(header, "id"));
    journal->last_seq = json_int(last, "seq");
    return last != NULL;
}

static gboolean drop_torn_tail(Journal *journal, GError **error)
{
    return ftruncate(journal->fd, journal->size) == 0 || fail_errno(error, journal->path);
}

static gboolean write_header(Journal *journal, GError **error)
{
    journal->id = g_uuid_string_random();
    g_autoptr(json_t) header =
        json_pack("{ss si ss}", "type", "journal", "format", JOURNAL_FORMAT, "id", journal->id);
    g_autoptr(json_t) written = journal_append(journal, header, error);
    return written != NULL;
}

Journal *journal_open(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!files_make_folder(folder, 0777, error))
        return NULL;
    g_autoptr(Journal) journal = g_new0(Journal, 1);
    journal->path = g_strdup(path);
    journal->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    gboolean opened = (journal->fd >= 0 || fail_errno(error, path)) && find_end(journal, error) &&
                      drop_torn_tail(journal, error) && (journal->id || write_header(journal, error));
    return opened ? g_steal_pointer(&journal) : NULL;
}

void journal_close(Journal *journal)
{
    if (journal->fd >= 0)
        close(journal->fd);
    g_free(journal->path);
    g_free(journal->id);
    g_free(journal);
}

const char *journal_id(const Journal *journal)
{
    return journal->id;
}

/* One line that jansson writes but would not read would make the whole journal unreadable. */
static gboolean reads_back(const json_t *event, const char *text)
{
    if (text && !strstr(text, "\\u0000") && !value_nests_beyond(event, MOST_NESTING))
        return TRUE;
    g_autoptr(json_t) again = json_loads(text, 0, NULL);
    return again != NULL;
}

json_t *journal_append(Journal *journal, const json_t *event, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format_iso8601(now);
    g_autoptr(json_t) written = json_pack("{sI ss}", "seq", (json_int_t)journal->last_seq + 1, "time", time);
    json_object_update_new(written, secrets_mask(event));
    g_autofree char *text = json_to_text(written);
    if (!reads_back(written, text)) {
        fail(error, CADRE_ERROR_FAILED,
             _("A value is nested too deeply, or holds U+0000, so %s cannot take it."), journal->path);
        return NULL;
    }
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    if (!files_write_all(journal->fd, line, strlen(line))) {
        fail_errno(error, journal->path);
        drop_torn_tail(journal, NULL);
        return NULL;
    }
    journal->size += (off_t)strlen(line);
    journal->last_seq++;
    return g_steal_pointer(&written);
}

gboolean journal_has_id(const Journal *journal, const char *id)
{
    /* Quotation marks inside a string are escaped, so this matches a member and never mere text. */
    g_autofree char *member = g_strdup_printf("\"id\":\"%s\"", id);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(journal->fd, FALSE, NULL);
    return file &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), member, strlen(member));
}

gboolean journal_sync(Journal *journal, GError **error)
{
    if (journal->is_named)
        return fdatasync(journal->fd) == 0 || fail_errno(error, journal->path);
    gboolean is_synced = files_sync(journal->path, error);
    journal->is_named = is_synced;
    return is_synced;
}

void journal_set_busy(Journal *journal, gboolean busy)
{
    flock(journal->fd, busy ? LOCK_EX : LOCK_UN);
}

gboolean journal_is_busy(const char *path)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0;
}

gboolean journal_is_in_place(const Journal *journal)
{
    struct stat open, named;
    return fstat(journal->fd, &open) == 0 && stat(journal->path, &named) == 0 &&
           open.st_ino == named.st_ino && open.st_dev == named.st_dev;
}
