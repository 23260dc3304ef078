#include "board/org/compose.h"

#include "base/error.h"
#include "board/org/conflicts.h"
#include "board/org/mail.h"

static void add_files(json_t *files, const json_t *message)
{
    json_each (file, json_object_get(message, "files"))
        if (!json_has_text(files, json_string_value(file)))
            json_array_append(files, file);
}

static gint64 last_delivery(const Project *project, const Letter *letter)
{
    gint64 last = 0;
    json_each (message, project->messages)
        if (message_delivers(message) && json_text_is(message, "from", letter->from) &&
            json_text_is(message, "to", letter->to))
            last = json_int(message, "id");
    return last;
}

json_t *compose_ready_files(const Task *task, const Letter *letter)
{
    const Project *project = project_of(task);
    const json_t *asked = mail_first(letter->open, letter->to, message_asks);
    gint64 since = asked ? json_int(asked, "id") : last_delivery(project, letter);
    json_t *files = json_array();
    const char *name;
    json_t *version;
    json_object_foreach (project->versions, name, version)
        if (json_int(version, "at") >= since && json_object_get(task->head, name) &&
            (json_text_is(version, "author", letter->from) ||
             json_text_is(version, "accepted_by", letter->from)))
            json_array_append_new(files, json_sprintf(OUTBOX "%s", name));
    json_each (message, letter->sent)
        if (message_is(message, MAIL_ACCEPT))
            add_files(files, message);
    /* What was rejected is delivered again as a whole. */
    json_each (file, json_array_size(files) && message_is(asked, MAIL_REJECT)
                         ? json_object_get(asked, "files")
                         : NULL)
        if (json_object_get(task->head, json_string_value(file) + strlen(OUTBOX)) &&
            !json_has_text(files, json_string_value(file)))
            json_array_append(files, file);
    return files;
}

/* Files that go down the reporting lines unasked come with an order, and are not there to be judged. */
static const char *kind_of(const Project *project, const Letter *letter)
{
    const char *kind = letter->kind ? letter->kind : mail_tagged_kind(letter->content);
    if (kind)
        return kind;
    gboolean is_asked = mail_first(letter->open, letter->to, message_asks) != NULL;
    if (json_array_size(letter->files) && (is_asked || !is_at_or_above(project, letter->from, letter->to)))
        return MAIL_DELIVERY;
    return is_asked ? MAIL_REPLY : MAIL_REQUEST;
}

static gboolean add_judged_files(const Project *project, const Letter *letter, json_t *files, GError **error)
{
    json_each (message, letter->open)
        if (message_delivers(message) && json_text_is(message, "from", letter->to))
            add_files(files, message);
    return mail_first(letter->open, letter->to, message_delivers) ||
           fail(error, CADRE_ERROR_INPUT,
                _("No delivery from %s waits for the verdict of %s. Send a request or a reply instead."),
                project_name(project, letter->to), project_name(project, letter->from));
}

json_t *compose(const Task *task, const Letter *letter, GError **error)
{
    g_autoptr(json_t) message =
        mail_new(letter->from, letter->to, kind_of(project_of(task), letter), letter->content);
    gboolean is_verdict = message_is(message, MAIL_ACCEPT) || message_is(message, MAIL_REJECT);
    gboolean names_files = !is_verdict && json_array_size(letter->files);
    g_autoptr(json_t) files = names_files                 ? json_deep_copy(letter->files)
                              : message_delivers(message) ? compose_ready_files(task, letter)
                                                          : json_array();
    if (names_files && !message_delivers(message))
        json_object_set_new(message, "attached", json_true());
    if (is_verdict && !add_judged_files(project_of(task), letter, files, error))
        return NULL;
    if (json_array_size(files))
        json_object_set(message, "files", files);
    return g_steal_pointer(&message);
}
