#include "board/flow/save.h"

#include "base/error.h"
#include "base/json5.h"
#include "board/flow/instance.h"
#include "board/task_view.h"
#include "config/yaml.h"
#include "documents/tables.h"
#include "tools/desk.h"

/* One step of the plan, becoming steps of the template. All members are borrowed. */
typedef struct {
    const Step *step;
    json_t *steps;
    json_t *written; /* the mounted paths of what its model wrote in its own words */
} Saving;

static json_t *plain_value(const json_t *value)
{
    if (json_is_string(value))
        return plain_filling(json_string_value(value));
    json_t *copy = json_copy((json_t *)value);
    json_each (item, value)
        json_array_set_new(copy, item_index, plain_value(item));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, plain_value(member));
    return copy;
}

/* A number keeps the names apart, and away from those that a template reserves. */
static void add_step(const Saving *saving, const char *what, json_t *step)
{
    g_autofree char *name = g_strdup_printf("%s_%zu", what, json_array_size(saving->steps) + 1);
    json_t *whole =
        json_pack("{ss ss*}", "step", g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), "agent",
                  step_role(saving->step));
    json_object_update_new(whole, step);
    json_array_append_new(saving->steps, whole);
}

static json_t *files_step(const Step *step, const json_t *outputs)
{
    const json_t *spec = step->spec;
    const json_t *inputs = json_object_get(spec, "inputs");
    const json_t *limits = json_object_get(spec, "limits");
    return json_pack("{so so* sO sO* sO*}", "brief", plain_filling(json_text_or_empty(spec, "brief")),
                     "inputs", json_array_size(inputs) ? plain_value(inputs) : NULL, "outputs", outputs,
                     "limits", json_object_size(limits) ? limits : NULL, "read_each",
                     json_object_get(spec, "for_each"));
}

/* A strong model's form has "unfit"; what it filled into the describe form is prose, and is not kept. */
static void save_form(const Saving *saving)
{
    const Step *step = saving->step;
    const char *form = json_text(step->spec, "form");
    const char *answer = "";
    json_each (event, step->events)
        answer = json_text_is(event, "type", "reply") ? json_text_or_empty(event, "content") : answer;
    g_autoptr(json_t) filled = form_find(form) ? json5_parse(answer, NULL, NULL) : NULL;
    json_t *saved = files_step(step, json_object_get(step->spec, "outputs"));
    json_set_text(saved, "form", form);
    if (json_is_object(filled) && !json_text(filled, "text")) {
        json_object_set(saved, "filled", filled);
        json_object_set(saved, "by_wording", json_object_get(filled, "unfit") ? NULL : json_true());
    }
    add_step(saving, form, saved);
}

/* Headings without figures, and references that the runtime fills in, say nothing of this month. */
static gboolean is_only_a_frame(const char *text)
{
    return strstr(text, "{{sql") &&
           g_regex_match_simple(
               "\\A(?:\\s*+(?:#[^\\d\\n]*+$|\\{\\{sql (?s:.)*?\\}\\}|!\\[[^\\d\\]]*\\]\\(.*\\)))*+\\s*\\z",
               text, G_REGEX_MULTILINE, 0);
}

static gboolean is_models_own(const char *tool, const json_t *arguments)
{
    const char *path = json_text_or_empty(arguments, "path");
    return (g_str_equal(tool, "write") || g_str_equal(tool, "edit")) &&
           (desk_is_prose(path) || tables_can_read(path) || g_str_has_suffix(path, ".txt")) &&
           !is_only_a_frame(json_text_or_empty(arguments, "content"));
}

/* A call that made no file is kept too where it computed something, since prose may draw on it. */
static void save_call(const Saving *saving, const json_t *call, const json_t *result)
{
    static const char *const computing[] = {"sql", "run_python", "exec", NULL};
    const char *tool = json_text_or_empty(result, "tool");
    const json_t *changes = json_object_get(result, "files");
    g_autoptr(json_t) arguments = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    if (!json_text_is(result, "status", RESULT_DONE) || !json_is_object(arguments))
        return;
    if (!is_models_own(tool, arguments)) {
        if (changes || g_strv_contains(computing, tool))
            add_step(saving, tool, json_pack("{ss so}", "tool", tool, "args", plain_value(arguments)));
        return;
    }
    json_each (change, changes) {
        g_autofree char *path = g_strconcat(OUTBOX, json_text(change, "path"), NULL);
        json_append_text(saving->written, json_has_text(saving->written, path) ? NULL : path);
    }
}

static void save_open_loop(const Saving *saving)
{
    const json_t *calls = NULL;
    gsize answered = 0;
    json_each (event, saving->step->history) {
        if (json_text_is(event, "type", "reply")) {
            calls = json_object_get(event, "calls");
            answered = 0;
        } else if (json_text_is(event, "type", "result")) {
            save_call(saving, json_array_get(calls, answered++), event);
        } else if (json_text_is(event, "type", "saved") && !json_array_size(saving->written)) {
            json_each (change, json_object_get(event, "files"))
                json_array_append_new(saving->written, json_sprintf(OUTBOX "%s", json_text(change, "path")));
        }
    }
    if (json_array_size(saving->written))
        add_step(saving, "write", files_step(saving->step, saving->written));
}

static gboolean was_reused(const Step *step)
{
    json_each (event, step->events)
        if (json_text_is(event, "type", "reused"))
            return TRUE;
    return FALSE;
}

static gboolean save_step(const Task *task, const Step *step, json_t *steps, GError **error)
{
    g_autoptr(json_t) written = json_array();
    Saving saving = {step, steps, written};
    if (was_reused(step))
        return fail(error, CADRE_ERROR_INPUT,
                    _("Step %s reused an earlier result, so how it was made is not here. Run `cadre run %s "
                      "--fresh` first."),
                    step->id, task->name);
    if (step_used_form(step))
        save_form(&saving);
    else if (step->parts->len)
        add_step(&saving, "read", files_step(step, json_object_get(step_report(step), "files")));
    else
        save_open_loop(&saving);
    return TRUE;
}

/* Files in folders of the inbox are read as a whole, under whatever names they have next time. */
static json_t *expected_files(const Task *task)
{
    g_autoptr(json_t) names = json_array();
    const char *path;
    json_t *hash;
    json_object_foreach (json_object_get(task->opened, "material"), path, hash)
        if (g_str_has_prefix(path, "inbox/") && !g_str_equal(path, TASK_REQUEST) &&
            !strpbrk(path + strlen("inbox/"), "/") && path[strlen("inbox/")] != '.')
            json_append_text(names, path + strlen("inbox/"));
    return json_array_size(names) && !task->share ? g_steal_pointer(&names) : NULL;
}

char *template_from_task(const Task *task, const char *name, GError **error)
{
    const Step *delivery = task_step(task, KIND_DELIVER);
    if (task->way != &plan_way || !delivery || !json_text_is(task->closed, "status", STATUS_DONE)) {
        fail(error, CADRE_ERROR_INPUT,
             _("Only a request that the team has finished can be saved, and %s is not one."), task->name);
        return NULL;
    }
    g_autoptr(json_t) steps = json_array();
    g_autoptr(GPtrArray) ancestors = task_ancestors(task, delivery);
    for (guint i = 0; i < ancestors->len; i++)
        if (step_is(ancestors->pdata[i], KIND_WORK) && !task_whole(task, ancestors->pdata[i]) &&
            !save_step(task, ancestors->pdata[i], steps, error))
            return NULL;
    g_autoptr(json_t) template = json_pack(
        "{ss si ss ss sO* s{ss so*} sO}", "workflow", name, "version", 1, "description",
        json_text_or_empty(task->opened, "request"), "language", json_text_or_empty(task->opened, "language"),
        "private", json_flag(task->opened, "private") ? json_true() : NULL, "trigger", "type", "manual",
        "files", expected_files(task), "steps", steps);
    return yaml_dump(template);
}
