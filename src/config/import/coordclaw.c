/* CoordClaw's team RULE.md, teamsoul.md, team.json and charter, as one team.md. Where they disagree they win
 * in that order. */
#include "base/error.h"
#include "config/import/import.h"
#include "config/import/sections.h"
#include "config/origin.h"
#include "config/parcel.h"
#include "config/team.h"
#include "config/team/outline.h"

/* A line that speaks of these would have a member call scripts that Cadre does not have. */
#define MACHINERY                                                                                            \
    "(?<![A-Za-z0-9])T[1-5](?![A-Za-z0-9])|(?i)chat_manager|task_(start|report|done)|write[-_]file|\\.data[" \
    "/\\\\]|"                                                                                                \
    "sessions?_send|powershell|openclaw|<#(coordclawroot|agentid|sessionkey)#>"
#define FIELD "^\\s*(?:[-*+]\\s+)?\\**([\\p{L}_ ()]{1,30}?)\\**\\s*[:：]\\**\\s*(.*?)[\\s*]*$"
#define UNUSED_FIELDS "^(agent_id|human_id|type|类型|direct subordinate.*|直属下级)$"

/* Owns the members from `report` on. */
typedef struct {
    const char *folder;
    int dropped_lines;
    json_t *report, *rule, *soul, *settings;
} Source;

static void source_clear(Source *source)
{
    json_decref(source->report);
    json_decref(source->rule);
    json_decref(source->soul);
    json_decref(source->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static json_t *section_of(const json_t *file, const char *id)
{
    return json_object_get(json_object_get(file, "sections"), id);
}

static void add_line(Source *source, json_t *owner, const char *key, const char *given)
{
    /* There [ACK] accepts a delivery, or else asks for a confirmation. Here it does neither. */
    g_autoptr(GString) changed = g_string_new(given);
    if (strstr(given, "[REJECT]"))
        g_string_replace(changed, "[ACK]", "[ACCEPT]", 0);
    const char *line = changed->str;
    gboolean is_machinery = g_regex_match_simple(MACHINERY, line, 0, 0) || strstr(line, "[ACK]");
    source->dropped_lines += is_machinery;
    const char *present = json_text_or_empty(owner, key);
    if (!is_machinery && !matches("^\\s*(-{3,}|- (none|无))\\s*$", line) &&
        !(text_is_blank(line) && g_str_has_suffix(present, "\n\n")))
        json_object_set_new(owner, key, json_sprintf("%s%s\n", present, line));
}

static void add_text(Source *source, json_t *owner, const char *key, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        add_line(source, owner, key, *line);
}

static void offer(json_t *member, const char *key, const char *value)
{
    if (!text_is_blank(value) && !json_text(member, key))
        json_set_text(member, key, value);
}

static gboolean take_field(json_t *member, const char *line)
{
    static const char *const keys[] = {"post", "level", "superiors", NULL};
    g_auto(GStrv) parts = g_regex_split_simple(FIELD, line, 0, 0);
    if (g_strv_length(parts) < 3)
        return FALSE;
    const char *key = matches("^(name|姓名)$", parts[1]) ? "name" : outline_key(keys, parts[1]);
    if (key)
        offer(member, key, parts[2]);
    return key || matches(UNUSED_FIELDS, parts[1]);
}

static const char *field_under(const char *heading)
{
    if (matches("禁止|prohibit|forbid", heading))
        return "prohibitions";
    return matches("(审[核查]|review|audit).{0,3}(原则|标准|principle|standard)", heading) ? "standards"
                                                                                           : "duties";
}

/* All of a soul is personality. A rule's text goes where its heading says. */
static void take_section(Source *source, json_t *member, const json_t *section, gboolean is_soul)
{
    offer(member, "name", json_text(section, "name"));
    offer(member, "post", json_text(section, "role"));
    const char *key = is_soul ? "personality" : "duties";
    g_auto(GStrv) lines = g_strsplit(json_text_or_empty(section, "text"), "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line == '#')
            key = is_soul ? key : field_under(*line);
        else if (!text_is_blank(*line) && !take_field(member, *line))
            add_line(source, member, key, *line);
    }
}

static const json_t *listed(const Source *source, const char *list, const char *key, const char *id)
{
    json_each (entry, json_object_get(source->settings, list))
        if (json_text_is(entry, key, id))
            return entry;
    return NULL;
}

static json_t *member_from(Source *source, const char *id, const json_t *entry)
{
    static const char *const keys[][2] = {{"name", "name"},
                                          {"post", "role"},
                                          {"level", "authority_level"},
                                          {"superiors", "direct_supervisor"},
                                          {"duties", "description"}};
    json_t *member = json_object();
    take_section(source, member, section_of(source->rule, id), FALSE);
    take_section(source, member, section_of(source->soul, id), TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        offer(member, keys[i][0], json_text(entry, keys[i][1]));
    offer(member, "name", id);
    g_auto(GStrv) level = g_regex_split_simple("([1-9][0-9]?)", json_text_or_empty(member, "level"), 0, 0);
    json_set_text(member, "level", level[0] && level[1] ? level[1] : "");
    if (json_object_get(entry, "role_prompt") || json_object_get(entry, "append_message_prompts"))
        import_say(source->report, NOT_IMPORTED,
                   _("team.json: the members' role_prompt and append_message_prompts."));
    return member;
}

static json_t *roster_of(const Source *source, const char *marker, const char *list, const char *key)
{
    json_t *ids = json_copy(json_object_get(source->rule, marker));
    if (json_array_size(ids) == 0)
        json_array_extend(ids, json_object_get(source->soul, marker));
    const json_t *entries = json_array_size(ids) ? NULL : json_object_get(source->settings, list);
    json_each (entry, entries)
        json_append_text(ids, json_text(entry, key));
    return ids;
}

static json_t *members_from(Source *source, Language language)
{
    json_t *members = json_array();
    g_autoptr(json_t) humans = roster_of(source, "HUMAN", "humanmember", "human_id");
    g_autoptr(json_t) agents = roster_of(source, "AGENTS", "members", "agent_id");
    g_autofree char *yes = outline_label("yes", language);
    json_each (id, agents) {
        json_t *member = member_from(source, json_string_value(id),
                                     listed(source, "members", "agent_id", json_string_value(id)));
        json_set_text(member, "tools", "group:fs, group:runtime, group:memory, skill");
        json_array_append_new(members, member);
    }
    json_each (id, humans) {
        const json_t *entry = listed(source, "humanmember", "human_id", json_string_value(id));
        g_autoptr(json_t) member = member_from(source, json_string_value(id), entry);
        json_set_text(member, "human", yes);
        if (!json_is_false(json_object_get(entry, "enabled")) &&
            !outline_label_is("user", json_text(member, "name")))
            json_array_append(members, member);
    }
    return members;
}

static const char *name_as_written(const json_t *members, const char *name)
{
    json_each (member, members)
        if (member_names_equal(json_text(member, "name"), name))
            return json_text(member, "name");
    return outline_label_is("user", name) ? name : NULL;
}

static void settle_superiors(Source *source, json_t *member, const json_t *members)
{
    g_autoptr(json_t) given = outline_items(json_text_or_empty(member, "superiors"));
    g_autoptr(json_t) kept = json_array();
    json_each (item, given) {
        const char *name = name_as_written(members, json_string_value(item));
        if (name && json_array_size(kept) < 2)
            json_append_text(kept, name);
        else
            import_say(source->report, NOT_IMPORTED,
                       _("%s as a superior of %s: that is no member, or a third superior."),
                       json_string_value(item), json_text(member, "name"));
    }
    g_autofree char *joined = json_join(kept, ", ");
    json_set_text(member, "superiors", joined);
}

static void take_rules(Source *source, json_t *outline, const json_t *file)
{
    static const char *const replaced[] = {"standardactions", "documenttool", "taskdone", "boundary", NULL};
    const char *id;
    json_t *section;
    json_object_foreach (json_object_get(file, "sections"), id, section) {
        if (g_strv_contains(replaced, id))
            import_say(source->report, NOT_IMPORTED,
                       _("team RULE.md: the section %s, which Cadre has no need of."), id);
        else if (g_str_equal(id, "common") || json_text_is(section, "parent", "common"))
            add_text(source, outline, "rules", json_text(section, "text"));
    }
}

static gboolean take_charter(Source *source, json_t *outline, GError **error)
{
    static const char *const names[] = {"../Project Charter.md", "../项目章程.md", "Project Charter.md",
                                        "项目章程.md"};
    for (gsize i = g_str_has_suffix(source->folder, "/.data") ? 0 : 2;
         i < G_N_ELEMENTS(names) && !json_text(outline, "charter"); i++) {
        g_autofree char *path = g_canonicalize_filename(names[i], source->folder);
        g_autofree char *text = typed_file(path, error);
        if (!text)
            return FALSE;
        add_text(source, outline, "charter", text);
    }
    return TRUE;
}

static void list_unused(const Source *source)
{
    g_autoptr(json_t) keys = json_array();
    const char *key;
    json_t *value;
    json_object_foreach (source->settings, key, value)
        if (!matches("^(members|humanmember|team_name|version|created_at|updated_at|note)$", key))
            json_append_text(keys, key);
    g_autofree char *joined = json_join(keys, ", ");
    if (*joined)
        import_say(source->report, NOT_IMPORTED,
                   _("team.json: %s. Cadre's own settings for projects take their place."), joined);
    if (source->dropped_lines)
        import_say(source->report, NOT_IMPORTED,
                   _("%d lines about CoordClaw's scripts and standard actions, which Cadre performs itself."),
                   source->dropped_lines);
}

static char *team_text(Source *source, GError **error)
{
    g_autofree char *all = json_to_text(json_object_get(
        json_array_size(json_object_get(source->rule, "AGENTS")) ? source->rule : source->soul, "sections"));
    g_autoptr(json_t) outline = json_pack(
        "{ss}", "name",
        json_text(source->settings, "team_name") ? json_text(source->settings, "team_name") : "CoordClaw");
    g_autofree char *sample = g_strconcat(all, json_text(outline, "name"), NULL);
    Language language = text_language(sample);
    json_t *members = members_from(source, language);
    json_object_set_new(outline, "members", members);
    json_each (member, members)
        settle_superiors(source, member, members);
    take_rules(source, outline, source->rule);
    take_rules(source, outline, source->soul);
    if (!take_charter(source, outline, error))
        return NULL;
    g_autofree char *written = outline_write(outline, language);
    GString *text = g_string_new(written);
    g_string_replace(text, "<#projectroot#>", "outbox", 0);
    g_string_replace(text, "<#name#>", "NAME", 0);
    g_string_replace(text, "<#pmname#>", json_text_or_empty(json_array_get(members, 0), "name"), 0);
    return g_string_free(text, FALSE);
}

static char *data_folder(const char *given)
{
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autofree char *inner = g_build_filename(path, ".data", NULL);
    if (g_file_test(inner, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&inner);
    return matches("\\.(md|json)$", path) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_path_get_dirname(path)
               : g_steal_pointer(&path);
}

static gboolean source_read(Source *source, GError **error)
{
    g_autofree char *rule = g_build_filename(source->folder, "team RULE.md", NULL);
    g_autofree char *soul = g_build_filename(source->folder, "teamsoul.md", NULL);
    g_autofree char *settings = g_build_filename(source->folder, "team.json", NULL);
    if (!g_file_test(rule, G_FILE_TEST_EXISTS) && !g_file_test(soul, G_FILE_TEST_EXISTS) &&
        !g_file_test(settings, G_FILE_TEST_EXISTS))
        return fail(error, CADRE_ERROR_INPUT,
                    _("%s holds no team RULE.md, teamsoul.md or team.json. Name a CoordClaw project's "
                      "folder; unzip a .tpkg first."),
                    source->folder);
    source->rule = sections_read(rule, error);
    source->soul = source->rule ? sections_read(soul, error) : NULL;
    source->settings = source->soul ? import_read_json(settings, error) : NULL;
    return source->settings != NULL;
}

json_t *import_coordclaw(const Config *config, const char *path, gboolean replaces, GError **error)
{
    g_autofree char *folder = data_folder(path);
    g_auto(Source) source = {folder, .report = import_report_new()};
    g_autofree char *text = source_read(&source, error) ? team_text(&source, error) : NULL;
    g_autoptr(Team) team = text ? team_parse(config, text, _("the imported team"), error) : NULL;
    if (!team || !typed_fits(text, TEAM_FILE, error))
        return NULL;
    for (guint i = 0; i < team->members->len; i++)
        json_append_text(json_object_get(source.report, "roles"), ((Member *)team->members->pdata[i])->name);
    list_unused(&source);
    g_autoptr(Parcel) parcel = parcel_new();
    parcel_add_text(parcel, TEAM_FILE, text);
    return parcel_unpack(parcel, config->workspace, replaces, json_object_get(source.report, "files"), error)
               ? json_incref(source.report)
               : NULL;
}
