/* Starts a project from a team template, and keeps it in step with the three files that a person may edit:
 * its own team.md, its rules.md and its request.md. */
#include "board/org/steps.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/secrets.h"
#include "board/board_private.h"
#include "board/org/folder.h"
#include "board/org/limits.h"
#include "board/org/mail.h"
#include "board/outbox.h"
#include "config/origin.h"

static Team *read_team(const Config *config, const Task *task, GError **error)
{
    g_autofree char *path = task_path(task, PROJECT_TEAM);
    g_autofree char *text = typed_file(path, error);
    return text ? team_parse(config, text, path, error) : NULL;
}

static char *read_rules(const Task *task, const Team *team, GError **error)
{
    g_autofree char *path = task_path(task, PROJECT_RULES);
    g_autofree char *own = typed_file(path, error);
    if (!own)
        return NULL;
    g_autoptr(json_t) parts = json_array();
    for (const char *const *part = (const char *[]){team->charter, team->rules, g_strstrip(own), NULL}; *part;
         part++)
        if (!text_is_blank(*part))
            json_append_text(parts, *part);
    return json_join(parts, "\n\n");
}

static void add_roster(json_t *event, const Team *team, const char *rules)
{
    json_t *names = json_object();
    json_t *humans = json_array();
    g_autoptr(GString) said = g_string_new(rules);
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        json_set_text(names, member->id, member->name);
        if (member->human)
            json_append_text(humans, member->id);
        else
            g_string_append(said, member->role->system_prompt);
    }
    if (json_array_size(humans) == 0)
        json_append_text(humans, PERSON);
    g_autofree char *hash = hash_text(said->str);
    json_object_update_new(event, json_pack("{ss sO so so ss}", "lead", team->lead->id, "person",
                                            json_array_get(humans, 0), "names", names, "humans", humans,
                                            "rules", hash));
}

static json_t *organisation(const Ledger *ledger, const json_t *request)
{
    const Project *project = project_of(ledger->task);
    const json_t *confirm = json_object_get(request, "confirm");
    json_t *limits =
        limits_of(ledger->board->config, project_team(project), json_object_get(request, "project"));
    json_t *event =
        json_pack("{ss so s{sO sb sb s{sO}}}", "type", "organised", "limits", limits, "opened", "request",
                  json_object_get(request, "text"), "private",
                  json_flag(request, "private") || json_flag(ledger->task->opened, "private"), "confirm",
                  confirm ? json_is_true(confirm) : ledger->board->config->confirm_delivery, "budget",
                  "tokens", json_object_get(limits, "tokens"));
    json_t *opened = json_object_get(event, "opened");
    json_object_update(json_object_get(opened, "budget"), json_object_get(request, "budget"));
    if (json_text(request, "model") || json_text(ledger->task->opened, "model"))
        json_object_set_new(opened, "model", json_pack("s?", json_text(request, "model")));
    add_roster(event, project_team(project), project->rules);
    return event;
}

static gboolean is_news(const json_t *event, const json_t *last)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)event, key, value)
        if (!json_equal(value, json_object_get(last, key)))
            return TRUE;
    return FALSE;
}

static const char *party(const Project *project, const json_t *request, const char *key,
                         const char *otherwise, GError **error)
{
    const char *name = json_text(request, key);
    if (!name || g_ascii_strcasecmp(name, PERSON) == 0)
        return otherwise;
    return project_find(project, name, error);
}

/* The request is the first message, and is sent again whenever it is rewritten. */
static gboolean add_request(const Project *project, json_t *event, const json_t *request, GError **error)
{
    if (json_text_is(json_object_get(project->organised, "opened"), "request", json_text(request, "text")))
        return TRUE;
    const char *from = party(project, request, "from", json_text(event, "person"), error);
    const char *to = from ? party(project, request, "to", json_text(event, "lead"), error) : NULL;
    if (!to)
        return FALSE;
    json_set_text(event, "by", PERSON);
    json_set_text(event, "account", g_get_user_name());
    json_object_set_new(event, "mail",
                        json_pack("[o]", mail_new(from, to, MAIL_REQUEST, json_text(request, "text"))));
    return TRUE;
}

static gboolean record_organisation(Ledger *ledger, const json_t *request, GError **error)
{
    const Project *project = project_of(ledger->task);
    g_autoptr(json_t) unmasked = organisation(ledger, request);
    g_autoptr(json_t) event = secrets_mask(unmasked);
    if (!is_news(event, project->organised))
        return TRUE;
    g_autoptr(json_t) masked = secrets_mask(request);
    if (!add_request(project, event, masked, error))
        return FALSE;
    if (!json_text_is(project->organised, "rules", json_text(event, "rules"))) {
        json_t *spec = project_step(ledger->task, KIND_RULES);
        if (!ledger_record(ledger, json_pack("{ss s[o]}", "type", "added", "steps", spec), error))
            return FALSE;
    }
    return ledger_record(ledger, g_steal_pointer(&event), error) && ledger_sync(ledger, error);
}

static char *stamp_of(const Task *task, const Config *config)
{
    GString *stamp = g_string_new(NULL);
    g_string_printf(stamp, "%p\n", config); /* a member's role is made from the settings in force */
    for (const char *const *name = (const char *[]){PROJECT_TEAM, PROJECT_RULES, TASK_REQUEST, NULL}; *name;
         name++) {
        g_autofree char *path = task_path(task, *name);
        g_autofree char *identity = files_identity(path);
        g_string_append_printf(stamp, "%s\n", identity ? identity : "");
    }
    return g_string_free(stamp, FALSE);
}

gboolean project_organise(Ledger *ledger, GError **error)
{
    Project *project = project_of(ledger->task);
    g_autofree char *stamp = stamp_of(ledger->task, ledger->board->config);
    if (g_strcmp0(stamp, project->stamp) == 0)
        return TRUE;
    g_autoptr(json_t) request = opening_read_request(ledger->board, ledger, error);
    g_autoptr(Team) team = request ? read_team(ledger->board->config, ledger->task, error) : NULL;
    char *rules = team ? read_rules(ledger->task, team, error) : NULL;
    if (!rules)
        return FALSE;
    g_free(project->rules);
    project->rules = rules;
    g_ptr_array_add(project->teams, g_steal_pointer(&team));
    /* Publishing first completes whatever a crash cut short, before any round builds on it. */
    if (!record_organisation(ledger, request, error) || !project_publish(ledger, error))
        return FALSE;
    g_free(project->stamp);
    project->stamp = g_steal_pointer(&stamp);
    return TRUE;
}

gboolean project_publish(Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    return json_flag(ledger->task->opened, "confirm") || outbox_publish(ledger, NULL, error);
}

static gboolean copy_template(const Config *config, const Task *task, const json_t *request, GError **error)
{
    g_autofree char *path = task_path(task, PROJECT_TEAM);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *text =
        project_template(config, json_text(request, "team"), json_text(request, "text"), error);
    return text && files_save(path, text, -1, error);
}

char *project_template(const Config *config, const char *name, const char *request, GError **error)
{
    g_autofree char *text =
        team_template(config, g_str_equal(name, PROJECT_TEAM) ? NULL : name, text_language(request), error);
    g_autoptr(Team) team = text ? team_parse(config, text, name, error) : NULL;
    return team ? g_steal_pointer(&text) : NULL;
}

static gboolean follows_private(const Config *config, const json_t *request)
{
    json_each (name, json_object_get(request, "after")) {
        g_autoptr(Task) before = task_load(config->workspace, json_string_value(name), NULL, NULL);
        if (!before || json_flag(before->opened, "private"))
            return TRUE;
    }
    return FALSE;
}

static gboolean open_new(Ledger *ledger, const json_t *request, GError **error)
{
    const Config *config = ledger->board->config;
    const char *given = json_text(request, "folder");
    g_autofree char *folder = given ? folder_prepare(config, given, error) : NULL;
    if ((given && !folder) || !copy_template(config, ledger->task, request, error))
        return FALSE;
    const char *text = json_text(request, "text");
    return ledger_record(ledger,
                         json_pack("{ss ss ss ss sb ss* sO* sO*}", "type", "opened", "way", project_way.name,
                                   "request", text, "language", language_code(text_language(text)), "private",
                                   follows_private(config, request), "folder", folder, "after",
                                   json_object_get(request, "after"), "reading",
                                   json_object_get(request, "reading")),
                         error);
}

gboolean project_open(Ledger *ledger, const json_t *request, GError **error)
{
    return (!request || open_new(ledger, request, error)) && project_organise(ledger, error);
}
