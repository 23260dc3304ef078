#include "model/prefixes.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "base/text.h"

#include <glib/gstdio.h>
#include <sys/statvfs.h>

enum {
    SHORTEST_TOKENS = 64,
    CALL_SECONDS = 60,
    READING_SECONDS = 120, /* what is read by then stays, and the request itself is watched for stalls */
};

#define KEPT_BYTES ((guint64)2 << 30)
#define BRIEF_MARK "‹brief›"

static json_t *call(const Attempt *attempt, const char *path, json_t *stolen, int seconds)
{
    g_autoptr(json_t) body = stolen;
    gint64 left = (attempt->chat->time_limit_ms - attempt->spent_ms) / 1000 + 1;
    return server_call(attempt->server, attempt->route, path, body,
                       attempt->chat->time_limit_ms ? (int)CLAMP(left, 1, seconds) : seconds, NULL);
}

/* A request whose brief is only a mark. */
static json_t *opening_of(const Chat *chat, const json_t *body)
{
    json_t *messages = json_array();
    for (gsize i = 0; i < chat->fixed_messages; i++)
        json_array_append(messages, json_array_get(json_object_get(body, "messages"), i));
    json_array_append_new(messages, json_pack("{ss ss}", "role", "user", "content", BRIEF_MARK));
    return json_pack("{so sO* sO*}", "messages", messages, "tools", json_object_get(body, "tools"),
                     "chat_template_kwargs", json_object_get(body, "chat_template_kwargs"));
}

/* The prompt up to the brief, in the model's template; NULL if that is too short to be worth a file. */
static char *render(const Attempt *attempt, json_t *opening)
{
    g_autoptr(json_t) rendered = call(attempt, "/apply-template", json_incref(opening), CALL_SECONDS);
    const char *prompt = json_text_or_empty(rendered, "prompt"), *brief = strstr(prompt, BRIEF_MARK);
    g_autofree char *text = g_strndup(prompt, brief ? (gsize)(brief - prompt) : 0);
    return text_tokens(text) >= SHORTEST_TOKENS ? g_steal_pointer(&text) : NULL;
}

static json_t *have_read(const Attempt *attempt, const char *text)
{
    return call(attempt, "/completion", json_pack("{ss si}", "prompt", text, "n_predict", 0),
                READING_SECONDS);
}

static gboolean move_slot(const Attempt *attempt, const char *request, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(json_t) answer = call(attempt, request, json_pack("{ss}", "filename", name), CALL_SECONDS);
    return json_int(answer, "n_saved") || json_int(answer, "n_restored");
}

static gboolean restore(const Attempt *attempt, const char *path, gboolean is_slot_used)
{
    if (g_utime(path, NULL) != 0)
        return FALSE;
    /* Restoring overwrites the slot, whereas another prompt makes the engine set its contents aside. */
    if (is_slot_used)
        json_decref(have_read(attempt, "."));
    return move_slot(attempt, "/slots/0?action=restore", path);
}

static GStatBuf status_of(const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    return status;
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    time_t first = status_of(*(char *const *)a).st_mtime, second = status_of(*(char *const *)b).st_mtime;
    return (first < second) - (first > second);
}

static void remove_least_used(const char *folder)
{
    g_autoptr(GPtrArray) names = files_list(folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(paths, g_build_filename(folder, names->pdata[i], NULL));
    g_ptr_array_sort(paths, latest_first);
    guint64 bytes = 0;
    for (guint i = 0; i < paths->len; i++)
        if ((bytes += (guint64)status_of(paths->pdata[i]).st_size) > KEPT_BYTES)
            g_unlink(paths->pdata[i]);
}

static gboolean has_room(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && (guint64)disk.f_bavail * disk.f_frsize > 2 * KEPT_BYTES;
}

static gsize read_and_save(const Attempt *attempt, const char *text, const char *folder, const char *path)
{
    g_autoptr(json_t) answer = have_read(attempt, text);
    if (!answer || !move_slot(attempt, "/slots/0?action=save", path))
        g_unlink(path);
    remove_least_used(folder);
    return (gsize)json_int(json_object_get(answer, "timings"), "prompt_n");
}

static gsize fill_slot(const Attempt *attempt, json_t *opening, gboolean is_slot_used)
{
    g_autofree char *text = render(attempt, opening);
    if (!text)
        return 0;
    const char *folder = engine_prefix_folder(attempt->server->engine);
    g_autofree char *key = g_strjoin("\n", attempt->facts.traits.identity,
                                     NUMBER_TEXT(engine_model_time(attempt->server->engine)), text, NULL);
    g_autofree char *name = hash_text(key);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (restore(attempt, path, is_slot_used) || !has_room(folder))
        return 0;
    return read_and_save(attempt, text, folder, path);
}

gsize prefixes_prepare(const Attempt *attempt, const json_t *body, guint life)
{
    Server *server = attempt->server;
    const Chat *chat = attempt->chat;
    /* A graphics card reads faster than a disk. And the slot is this request's only if no other is let in. */
    if (engine_slots(server->config) > 1 || queue_seats(server->queue) > 1)
        return 0;
    g_autoptr(json_t) opening = opening_of(chat, body);
    g_autofree char *spelled = json_to_text(opening);
    Slot before = server->slot;
    server->slot = (Slot){life, g_str_hash(spelled)};
    /* Past its brief and the first words of a reply, a turn finds more of itself in the engine's memory. */
    gboolean is_under_way = json_array_size(chat->messages) > chat->fixed_messages + 2;
    gboolean is_slot_used = before.life == life;
    if (!chat->fixed_messages || (is_slot_used && (is_under_way || before.opening == server->slot.opening)))
        return 0;
    return fill_slot(attempt, opening, is_slot_used);
}
