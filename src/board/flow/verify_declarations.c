/* A template's trigger, tools, rules, agents and rights. */
#include "board/flow/verify.h"

#include "base/cron.h"
#include "base/error.h"
#include "journal/personal.h"
#include "tools/declared/declared.h"

typedef void EntryCheck(const Verifying *verifying, const char *pointer, const char *name, json_t *entry);

static int count_keys(const json_t *entry, const char *keys)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    int count = 0;
    for (char **name = names; *name; name++)
        count += json_object_get(entry, *name) != NULL;
    return count;
}

/* Without a sheet, or with one that names no objects, every name stays as it is. */
static void verify_objects(const Verifying *verifying, const char *pointer, const json_t *entry)
{
    json_t *mapping = json_object_get(verifying->definition, "mapping");
    json_each (object, mapping && !json_object_get(mapping, "") ? json_object_get(entry, "object") : NULL)
        verify_name(verifying, POINTER("%s/object", pointer), _("The mapping has no object “%s”."),
                    json_string_value(object), mapping);
}

static void verify_schedule(const Verifying *verifying, const json_t *trigger)
{
    Cron cron;
    g_autoptr(GError) error = NULL;
    if (json_text(trigger, "cron") && !cron_parse(&cron, json_text(trigger, "cron"), &error))
        complain(verifying, "/trigger/cron", "%s", error->message);
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(json_text(trigger, "time_zone") ?: "UTC");
    if (!zone)
        complain(verifying, "/trigger/time_zone",
                 _("There is no time zone “%s”. Write one such as Asia/Shanghai."),
                 json_text(trigger, "time_zone"));
}

static void verify_trigger(const Verifying *verifying)
{
    static const char *const needs[][2] = {{"webhook", "event"}, {"cron", "cron"}, {"file", "folder"}};
    const json_t *trigger = json_object_get(verifying->definition, "trigger");
    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++)
        if (json_text_is(trigger, "type", needs[i][0]) != (json_text(trigger, needs[i][1]) != NULL))
            complain(verifying, "/trigger", _("“type: %s” and the key “%s” go together."), needs[i][0],
                     needs[i][1]);
    verify_schedule(verifying, trigger);
    verify_objects(verifying, "/trigger", trigger);
    g_autoptr(json_t) visible = json_pack("{sb}", "trigger", TRUE);
    verify_expression(verifying, "/trigger/key", json_text(trigger, "key"), visible);
}

/* A read-back or a poll, whose tool must be free to run at any time. */
static void verify_look(const Verifying *verifying, const char *pointer, const json_t *look, const char *test)
{
    if (!look)
        return;
    g_autoptr(json_t) visible = visible_names("args result");
    verify_call(verifying, pointer, look, visible, TRUE);
    json_object_set(visible, "found", json_true());
    verify_expression(verifying, POINTER("%s/%s", pointer, test), json_text(look, test), visible);
    if (!json_text_is(flow_entry(verifying->definition, "tools", json_text(look, "tool")), "level", "read"))
        complain(verifying, POINTER("%s/tool", pointer),
                 _("This needs a declared tool whose level is read."));
}

static void verify_parameters(const Verifying *verifying, const char *pointer, const json_t *tool)
{
    g_autoptr(json_t) known =
        json_pack("{sb sO*}", "idempotency_key", TRUE, "callback_url", json_object_get(tool, "callback"));
    json_object_update(known, json_object_get(json_object_get(tool, "schema"), "properties"));
    g_autoptr(json_t) names = declared_parameters(tool);
    const char *key = json_object_get(tool, "http")  ? "http"
                      : json_object_get(tool, "sql") ? "sql"
                                                     : "command";
    json_each (name, names)
        verify_name(verifying, POINTER("%s/%s", pointer, key), _("The tool takes no argument “%s”."),
                    json_string_value(name), known);
}

/* In `sh -c "echo {name}"`, the separate word is itself a script. */
static void verify_script(const Verifying *verifying, const char *pointer, const json_t *command)
{
    const char *program = json_string_value(json_array_get(command, 0));
    if (!program ||
        !g_regex_match_simple("(^|/)((ba|da|k|z)?sh|python[0-9.]*|node|perl|ruby)$", program, 0, 0))
        return;
    json_each (word, command) {
        g_autoptr(json_t) next = json_pack("{s[O*]}", "command", json_array_get(command, word_index + 1));
        g_autoptr(json_t) names = declared_parameters(next);
        json_each (name, g_regex_match_simple("^-[a-z]*[ce]$", json_string_value(word), 0, 0) ? names : NULL)
            complain(
                verifying, pointer,
                _("The value of %s would be read as code. Pass it as a word of its own after the script."),
                json_string_value(name));
    }
}

static void verify_tool(const Verifying *verifying, const char *pointer, const char *name, json_t *tool)
{
    if (count_keys(tool, "http sql command") != 1)
        complain(verifying, pointer, _("Give %s exactly one of http, sql and command."), name);
    if (!json_text_is(tool, "level", "read") && count_keys(tool, "confirm read_back") == 0)
        complain(verifying, pointer,
                 _("%s writes, so it needs “confirm”, a test of the reply, or “read_back”."), name);
    if (json_flag(tool, "callback") && json_object_get(tool, "poll"))
        complain(verifying, pointer, _("%s can be polled or called back, but not both."), name);
    g_autoptr(json_t) visible = visible_names("args result");
    verify_expression(verifying, POINTER("%s/confirm", pointer), json_text(tool, "confirm"), visible);
    verify_call(verifying, POINTER("%s/compensate", pointer), json_object_get(tool, "compensate"), visible,
                TRUE);
    verify_look(verifying, POINTER("%s/read_back", pointer), json_object_get(tool, "read_back"), "expect");
    verify_look(verifying, POINTER("%s/poll", pointer), json_object_get(tool, "poll"), "until");
    verify_parameters(verifying, pointer, tool);
    verify_script(verifying, POINTER("%s/command", pointer), json_object_get(tool, "command"));
    verify_objects(verifying, pointer, tool);
}

static void verify_rule(const Verifying *verifying, const char *pointer, const char *name, json_t *rule)
{
    if (count_keys(rule, "sql pattern table review") != 1 || count_keys(rule, "sql value review") != 1)
        complain(verifying, pointer, _("Give %s exactly one of sql, pattern, table and review."), name);
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = g_regex_new(json_text_or_empty(rule, "pattern"), 0, 0, &error);
    if (!regex)
        complain(verifying, POINTER("%s/pattern", pointer), "%s", error->message);
    verify_agent_name(verifying, POINTER("%s/by", pointer), json_text(rule, "by"));
}

static void verify_tool_name(const Verifying *verifying, const char *pointer, const char *name)
{
    g_autoptr(json_t) call = json_pack("{ss}", "tool", name);
    verify_call(verifying, pointer, call, NULL, FALSE);
}

static void verify_agent(const Verifying *verifying, const char *pointer, G_GNUC_UNUSED const char *name,
                         json_t *agent)
{
    json_each (tool, json_object_get(agent, "tools"))
        verify_tool_name(verifying, POINTER("%s/tools/%zu", pointer, tool_index), json_string_value(tool));
    g_autoptr(json_t) models = json_pack("{sb}", ENGINE_MODEL, TRUE);
    json_object_update(models, json_object_get(verifying->config->settings, "model"));
    json_object_update(models, json_object_get(verifying->config->settings, "alias"));
    verify_name(verifying, POINTER("%s/model", pointer), _("config.toml has no model “%s”."),
                json_text(agent, "model"), models);
}

static void verify_kinds(const Verifying *verifying, const char *pointer, G_GNUC_UNUSED const char *name,
                         json_t *kinds)
{
    g_autoptr(json_t) known = json_pack("{sb}", "all", TRUE);
    for (const char *const *kind = personal_kinds; *kind; kind++)
        json_object_set(known, *kind, json_true());
    json_each (field, json_object_get(verifying->definition, "mask"))
        json_object_set(known, json_string_value(field), json_true());
    json_each (kind, kinds)
        verify_name(verifying, pointer, _("Nothing is masked as “%s”."), json_string_value(kind), known);
}

static void verify_reveal(const Verifying *verifying, const char *pointer, const char *name, json_t *kinds)
{
    if (!g_str_equal(name, "notify"))
        verify_tool_name(verifying, pointer, name);
    verify_kinds(verifying, pointer, name, kinds);
}

void verify_declarations(const Verifying *verifying)
{
    static const struct {
        const char *section;
        EntryCheck *check;
    } sections[] = {{"tools", verify_tool},
                    {"rules", verify_rule},
                    {"agents", verify_agent},
                    {"reveal", verify_reveal},
                    {"approvers", verify_kinds}};
    verify_trigger(verifying);
    const char *name;
    json_t *entry;
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++)
        json_object_foreach (json_object_get(verifying->definition, sections[i].section), name, entry)
            sections[i].check(verifying, POINTER("/%s/%s", sections[i].section, name), name, entry);
}
