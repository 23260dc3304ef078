#include "board/org/forms.h"

#include "agent/brief.h"
#include "base/error.h"
#include "base/phrases.h"
#include "board/org/round.h"
#include "board/org/work.h"
#include "tools/deliverable.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

enum {
    ABOUT_TOKENS = 30,
    CHOICE_TOKENS = 160,
    FILE_TOKENS = 2000,
    MATERIAL_SHARE = 6,
    ASKED_TOKENS = 400,
};

static json_t *text_schema(int most)
{
    return json_pack("{ss si si}", "type", "string", "minLength", 1, "maxLength", most);
}

static json_t *file_schema(void)
{
    return json_pack("{ss ss}", "type", "string", "pattern",
                     "^[A-Za-z0-9_-]{1,30}[.](md|txt|html|py|js|css|json|csv)$");
}

/* Takes over `properties`. With none, the model is not asked. */
static Sheet *sheet_for(const Tool *tool, json_t *properties, const char *system, const char *text,
                        gsize tokens)
{
    gboolean has_choice = json_object_size(properties) > 0;
    json_t *messages =
        json_pack("[{ss ss} {ss ss}]", "role", "system", "content", system, "role", "user", "content", text);
    Sheet *sheet = sheet_new(tool->name, filling_object(properties), messages, tool->run);
    sheet->tool.data = tool->data;
    sheet->max_tokens = tokens;
    sheet->answer = has_choice ? NULL : json_object();
    return sheet;
}

static gboolean can_deliver(const Team *team, const Member *member)
{
    if (member->human)
        return FALSE;
    gboolean can = role_has_tool(member->role, "write");
    for (guint i = 0; i < team->members->len && !can; i++) {
        const Member *other = team->members->pdata[i];
        can = g_strv_contains((const char *const *)other->superiors, member->id) && can_deliver(team, other);
    }
    return can;
}

json_t *forms_hands(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const Team *team = project_team(project_of(job->ledger->task));
    json_t *hands = json_object();
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        if (!g_strv_contains((const char *const *)member->superiors, round_member(job)) ||
            !can_deliver(team, member))
            continue;
        g_autofree char *duties = g_strdelimit(text_clip(member->duties, ABOUT_TOKENS), "\n", ' ');
        json_object_set_new(
            hands, member->name,
            json_pack("{ss so}", "id", member->id, "about", json_sprintf("%s. %s", member->post, duties)));
    }
    return hands;
}

/* The request, and then what was wrong with the last try. */
static char *words_of(const Job *job, const json_t *asked)
{
    if (!json_text(asked, "asked"))
        return g_strdup(json_text(asked, "content"));
    return phrase(job->desk.language, "project.form_again", "asked", json_text(asked, "asked"), "problem",
                  json_text(asked, "content"), NULL);
}

/* A name that the model made up must not be that of a file of the person's. */
static json_t *chosen_file(const ToolCall *call)
{
    const char *name = json_text(call->arguments, "file");
    json_t *path = json_sprintf(OUTBOX "%s", name);
    for (int number = 2; work_is_given((Job *)call->port, json_string_value(path)); number++) {
        json_decref(path);
        const char *dot = strrchr(name, '.');
        path = json_sprintf(OUTBOX "%.*s-%d%s", (int)(dot - name), name, number, dot);
    }
    return path;
}

static ToolStatus hand_on(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const json_t *data = call->tool->data;
    json_t *hands = json_object_get(data, "hands");
    const char *name = json_text(call->arguments, "to") ? json_text(call->arguments, "to")
                                                        : json_object_iter_key(json_object_iter(hands));
    g_autoptr(json_t) files = json_deep_copy(json_object_get(data, "files"));
    if (json_array_size(files) == 0)
        json_array_append_new(files, chosen_file(call));
    json_t *mail = json_array();
    json_each (file, files) {
        json_t *message =
            mail_new(round_member((Job *)call->port), json_text(json_object_get(hands, name), "id"),
                     MAIL_REQUEST, json_text(data, "words"));
        json_object_set_new(message, "files", json_pack("[O]", file));
        json_array_append_new(mail, message);
    }
    g_autofree char *result = phrase(call->desk->language, "project.handed_on", "member", name, NULL);
    call->report = report_new(REPORT_DONE, result);
    return round_add(call, json_pack("{so}", "mail", mail));
}

gboolean forms_assign(Job *job, const json_t *asked, const json_t *files, json_t **report, GError **error)
{
    g_autoptr(json_t) hands = forms_hands(job);
    g_autofree char *words = words_of(job, asked);
    g_autoptr(json_t) data = json_pack("{sO sO ss}", "hands", hands, "files", files, "words", words);
    g_autoptr(json_t) names = json_array();
    g_autoptr(GString) list = g_string_new(NULL);
    const char *name;
    json_t *hand;
    json_object_foreach (hands, name, hand) {
        json_append_text(names, name);
        g_string_append_printf(list, "- %s: %s\n", name, json_text(hand, "about"));
    }
    json_t *properties =
        json_object_size(hands) > 1 ? json_pack("{s{sO}}", "to", "enum", names) : json_object();
    if (json_array_size(files) == 0)
        json_object_set_new(properties, "file", file_schema());
    g_autofree char *guide =
        phrase(job->desk.language, "project.form_assign", "members", g_strchomp(list->str), NULL);
    g_autofree char *text = text_clip(words, ASKED_TOKENS);
    g_autoptr(Sheet) sheet =
        sheet_for(&(Tool){"assign", .run = hand_on, .data = data}, properties, guide, text, CHOICE_TOKENS);
    return job_fill_form(job, sheet, report, error);
}

static gboolean was_cut(const ToolCall *call)
{
    g_autoptr(json_t) events = call->port->events(call->port);
    gboolean is_cut = FALSE;
    json_each (event, events)
        is_cut = json_text_is(event, "type", "reply") ? json_flag(event, "cut") : is_cut;
    return is_cut;
}

static ToolStatus write_file(ToolCall *call, GError **error)
{
    g_autofree char *path = call->tool->data ? g_strdup(call->tool->data)
                                             : g_strconcat(OUTBOX, json_text(call->arguments, "file"), NULL);
    const char *content = json_text(call->arguments, "content");
    if (was_cut(call))
        return filling_give_up(call, REPORT_FAILED, phrase_lookup(call->desk->language, "project.ran_on"));
    if (!call->tool->data && json_object_get(((Job *)call->port)->step->view, path + strlen(OUTBOX))) {
        fail(error, CADRE_ERROR_FAILED, "%s is there already. Choose another name.", path);
        return TOOL_FAILED;
    }
    if (!deliverable_write(call->desk, path, content, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "tools.write.done", "path", path, "characters",
                  NUMBER_TEXT(text_characters(content)), NULL);
    call->report = report_new(REPORT_DONE, call->text->str);
    return TOOL_DONE;
}

/* The file's present version, where it has one. Returns whether that is all of it. */
static gboolean show_present(GString *text, Job *job, const char *path)
{
    gboolean exists = path && json_object_get(job->step->view, path + strlen(OUTBOX));
    g_autoptr(json_t) paths = exists ? json_pack("[s]", path) : NULL;
    return !exists || brief_describe_files(text, &job->desk, paths, round_share(job, MATERIAL_SHARE));
}

gboolean forms_can_write(Job *job, const char *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return show_present(text, job, path);
}

/* The user's material, the team's files and the one to write, which may be NULL. Then the goal, where the
 * request does not hold it. */
static GString *background(Job *job, const char *words, const char *path)
{
    GString *text = g_string_new(NULL);
    g_autoptr(json_t) paths = work_material(job);
    g_autoptr(json_t) shared = work_mentioned(job, words);
    g_autoptr(json_t) made = work_made(job);
    json_array_extend(shared, made);
    json_each (file, shared)
        if (g_strcmp0(json_string_value(file), path) != 0 && !json_has_text(paths, json_string_value(file)))
            json_array_append(paths, file);
    brief_describe_files(text, &job->desk, paths, round_share(job, MATERIAL_SHARE));
    show_present(text, job, path);
    const char *goal = json_text(job->opened, "request");
    if (!strstr(words, goal)) {
        g_autofree char *clipped = text_clip(goal, ASKED_TOKENS);
        phrase_append(text, job->desk.language, "project.goal", "text", clipped, NULL);
        g_string_append(text, "\n\n");
    }
    return g_string_append(text, words);
}

gboolean forms_write(Job *job, const json_t *asked, const char *path, json_t **report, GError **error)
{
    g_autofree char *words = words_of(job, asked);
    g_autoptr(GString) text = background(job, words, path);
    phrase_append(g_string_append(text, "\n\n"), job->desk.language,
                  path ? "project.form_write" : "project.form_write_any", "name",
                  path ? path + strlen(OUTBOX) : "", NULL);
    g_autofree char *system = round_system_prompt(job, TRUE);
    json_t *properties = json_pack("{so* s{ss si}}", "file", path ? NULL : file_schema(), "content", "type",
                                   "string", "minLength", 1);
    g_autoptr(Sheet) sheet = sheet_for(&(Tool){"draft", .run = write_file, .data = (gpointer)path},
                                       properties, system, text->str, FILE_TOKENS);
    if (path)
        sheet->dictation =
            json_pack("{ss ss so s[s]}", "tool", sheet->tool.name, "into", "content", "opening",
                      json_sprintf("%s:\n```\n", path + strlen(OUTBOX)), "stops", "```");
    return job_fill_form(job, sheet, report, error);
}

static ToolStatus keep_answer(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    call->report = report_new(REPORT_DONE, json_text(call->arguments, "answer"));
    return TOOL_DONE;
}

gboolean forms_answer(Job *job, const json_t *asked, json_t **report, GError **error)
{
    g_autoptr(GString) text = background(job, json_text(asked, "content"), NULL);
    g_string_append_printf(text, "\n\n%s", phrase_lookup(job->desk.language, "project.form_answer"));
    g_autofree char *system = round_system_prompt(job, TRUE);
    g_autoptr(Sheet) sheet =
        sheet_for(&(Tool){"answer", .run = keep_answer}, json_pack("{so}", "answer", text_schema(1000)),
                  system, text->str, ASKED_TOKENS);
    return job_fill_form(job, sheet, report, error);
}

static ToolStatus keep_ruling(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    call->report = report_new(REPORT_DONE, json_text(call->arguments, "reason"));
    return round_add(call, json_pack("{s{so}}", "rulings", (const char *)call->tool->data,
                                     json_deep_copy(call->arguments)));
}

gboolean forms_rule(Job *job, const json_t *conflict, const json_t *claims, json_t **report, GError **error)
{
    json_t *values = json_array();
    const char *author;
    json_t *value;
    json_object_foreach ((json_t *)claims, author, value)
        json_array_append(values, value);
    g_autoptr(GString) text = background(job, json_text(conflict, "content"), NULL);
    g_string_append_printf(text, "\n\n%s", phrase_lookup(job->desk.language, "project.form_rule"));
    g_autofree char *system = round_system_prompt(job, TRUE);
    g_autoptr(Sheet) sheet =
        sheet_for(&(Tool){"decide", .run = keep_ruling, .data = (gpointer)json_text(conflict, "fact")},
                  json_pack("{s{so} so}", "value", "enum", values, "reason", text_schema(200)), system,
                  text->str, CHOICE_TOKENS);
    return job_fill_form(job, sheet, report, error);
}
