/* Condenses the texts that are too long. A "rules" step finds them. A strong model shortens each stretch in a
 * "condense" step, and a second "rules" step joins those. For a small model, code keeps the binding
 * sentences.
 */
#include "board/org/steps.h"

#include "base/files.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "board/org/rules.h"
#include "board/remote/dispatch.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

enum {
    LARGEST_STRETCH = 8000 /* tokens */
};

static GPtrArray *roles_of(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const Team *team = project_team(project_of(job->ledger->task));
    GPtrArray *roles = g_ptr_array_new();
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        if (member->role)
            g_ptr_array_insert(roles, member == team->lead ? 0 : -1, member->role);
    }
    return roles;
}

/* Each text's name, to the room that it has with the tightest of its readers. Sets the lead's traits. */
static json_t *measure_rooms(Job *job, const GPtrArray *roles, GError **error)
{
    g_autoptr(json_t) rooms = json_object();
    gsize common = G_MAXINT32;
    for (guint i = roles->len; i > 0; i--) {
        const Role *role = roles->pdata[i - 1];
        Route route = job_route(job, role);
        if (!dispatch_traits(job, &route, &job->traits, error))
            return NULL;
        common = MIN(common, rules_room(&job->traits, RULES_COMMON));
        json_object_set_new(rooms, role->name,
                            json_integer((json_int_t)rules_room(&job->traits, role->name)));
    }
    json_object_set_new(rooms, RULES_COMMON, json_integer((json_int_t)common));
    return g_steal_pointer(&rooms);
}

/* Beside each condensed file, the hash of the text that it was made from. */
static char *source_path(const Job *job, const char *name)
{
    return g_strconcat(job->ledger->task->folder, "/logs/condensed/", name, NULL);
}

static gboolean is_current(const Job *job, const char *name, const char *hash)
{
    g_autofree char *path = rules_condensed_path(job->ledger->task, name);
    g_autofree char *source = source_path(job, name);
    g_autofree char *made_from = NULL;
    return g_file_test(path, G_FILE_TEST_EXISTS) && g_file_get_contents(source, &made_from, NULL, NULL) &&
           g_str_equal(made_from, hash);
}

/* The file that it replaces may hold the person's edits, so that is kept. */
static gboolean save(const Job *job, const char *name, const char *hash, const char *text, GError **error)
{
    if (is_current(job, name, hash))
        return TRUE;
    g_autofree char *path = rules_condensed_path(job->ledger->task, name);
    g_autofree char *old = hash_file(path, NULL);
    g_autofree char *earlier = old ? g_strdup_printf("%s.%.8s.old", path, old) : NULL;
    g_autofree char *source = source_path(job, name);
    g_autofree char *page = g_strconcat(text, "\n", NULL);
    return (!old || files_save_copy(path, earlier, error)) && files_save(path, page, -1, error) &&
           files_save(source, hash, -1, error);
}

/* Projects from one template share what the model made of it. */
static char *cache_path(const Job *job, const char *hash, gsize room)
{
    return g_strdup_printf("%s/.cadre/rules/%s.%zu", job->desk.config->workspace, hash, room);
}

static void add_stretches(const Job *job, const Role *lead, const json_t *piece, const char *text,
                          json_t *steps)
{
    gsize whole = text_tokens(text);
    while (*text) {
        gsize length = text_prefix_within(text, MIN(job->traits.window / 3, LARGEST_STRETCH));
        const char *line_end =
            text[length] ? g_strrstr_len(text + length / 2, (gssize)(length - length / 2), "\n") : NULL;
        g_autofree char *stretch = g_strndup(text, line_end ? (gsize)(line_end + 1 - text) : length);
        gsize tokens = (gsize)json_int(piece, "room") * text_tokens(stretch) / whole;
        json_t *id = json_sprintf("%s.%zu", job->step->id, json_array_size(steps) + 1);
        json_array_append(json_object_get(piece, "steps"), id);
        json_array_append_new(steps, json_pack("{so ss ss ss sI s[]}", "id", id, "kind", KIND_CONDENSE,
                                               "role", lead->name, "material", stretch, "tokens",
                                               (json_int_t)MAX(tokens, 1), "after"));
        text += strlen(stretch);
    }
}

/* Condenses the text now, or adds to `steps` and `pieces` what will. */
static gboolean take_up(Job *job, const Role *lead, const char *name, gsize room, json_t *steps,
                        json_t *pieces, GError **error)
{
    g_autofree char *text = rules_in_full(job, name);
    g_autofree char *hash = hash_text(text);
    g_autofree char *folder = rules_full_folder(job->ledger->task);
    g_autofree char *full = g_strconcat(folder, "/", name, ".md", NULL);
    if (text_tokens(text) <= room)
        return files_remove(full, error);
    if (!files_write(full, text, -1, error))
        return FALSE;
    g_autofree char *cache = cache_path(job, hash, room);
    g_autofree char *known = job->traits.small ? rules_extract(text, room) : NULL;
    if (known || g_file_get_contents(cache, &known, NULL, NULL) || is_current(job, name, hash))
        return save(job, name, hash, known, error);
    json_t *piece = json_pack("{ss sI s[]}", "hash", hash, "room", (json_int_t)room, "steps");
    json_object_set_new(pieces, name, piece);
    add_stretches(job, lead, piece, text, steps);
    return TRUE;
}

static gboolean spread(Job *job, GError **error)
{
    g_autoptr(GPtrArray) roles = roles_of(job);
    g_autoptr(json_t) rooms = measure_rooms(job, roles, error);
    g_autoptr(json_t) steps = json_array();
    g_autoptr(json_t) pieces = json_object();
    const char *name;
    json_t *room;
    json_object_foreach (rooms, name, room)
        if (!take_up(job, roles->pdata[0], name, (gsize)json_integer_value(room), steps, pieces, error))
            return FALSE;
    if (json_array_size(steps) == 0)
        return rooms != NULL;
    json_t *after = json_array();
    json_each (step, steps)
        json_array_append(after, json_object_get(step, "id"));
    json_array_append_new(steps, json_pack("{so ss so sO}", "id", json_sprintf("%s.join", job->step->id),
                                           "kind", KIND_RULES, "after", after, "pieces", pieces));
    return job->port.add_steps(&job->port, steps, error);
}

static gboolean join(Job *job, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const char *name;
    json_t *piece;
    json_object_foreach (json_object_get(job->step->spec, "pieces"), name, piece) {
        g_autoptr(json_t) parts = json_array();
        json_each (id, json_object_get(piece, "steps"))
            json_append_text(
                parts, json_text(step_report(task_step(job->ledger->task, json_string_value(id))), "result"));
        g_autofree char *text = json_join(parts, "\n");
        g_autofree char *cache = cache_path(job, json_text(piece, "hash"), (gsize)json_int(piece, "room"));
        if (!files_save(cache, text, -1, error) || !save(job, name, json_text(piece, "hash"), text, error))
            return FALSE;
    }
    return TRUE;
}

gboolean step_rules(Job *job, GError **error)
{
    g_autoptr(json_t) report = report_new(REPORT_DONE, "");
    return (json_object_get(job->step->spec, "pieces") ? join : spread)(job, error) &&
           job_end(job, report, error);
}

static ToolStatus keep_rules(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    call->report = report_new(REPORT_DONE, json_text(call->arguments, "rules"));
    return TOOL_DONE;
}

/* Where the model fails, or writes too much, code shortens what there is. */
gboolean step_condense(Job *job, GError **error)
{
    const char *stretch = json_text(job->step->spec, "material");
    gsize tokens = (gsize)json_int(job->step->spec, "tokens");
    if (!job_meet_model(job, error))
        return FALSE;
    glong words = text_words(stretch) * (glong)tokens / (glong)MAX(text_tokens(stretch), 1);
    g_autofree char *guide =
        phrase(job->desk.language, "project.condense", "words", NUMBER_TEXT(MAX(words * 4 / 5, 10)), NULL);
    FormJob brief = job_brief(job);
    g_autoptr(Sheet) sheet =
        filling_ask(&brief, KIND_CONDENSE, filling_object(json_pack("{s{ss}}", "rules", "type", "string")),
                    guide, stretch, keep_rules);
    sheet->tool.effect = EFFECT_READS;
    sheet->max_tokens = 2 * tokens + 64;
    g_autoptr(json_t) made = NULL;
    if (!job_fill_form(job, sheet, &made, error))
        return FALSE;
    g_autofree char *text =
        rules_extract(text_is_blank(json_text(made, "result")) ? stretch : json_text(made, "result"), tokens);
    g_autoptr(json_t) report = report_new(REPORT_DONE, text);
    return !made || job_end(job, report, error);
}
