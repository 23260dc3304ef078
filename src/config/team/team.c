#include "config/team.h"

#include "base/error.h"
#include "config/roles.h"
#include "config/settings.h"
#include "config/team/member.h"
#include "config/team/outline.h"
#include "config/yaml.h"

const Member *team_member(const Team *team, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        if (member_names_equal(member->name, name))
            return member;
        g_ptr_array_add(names, member->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    fail(error, CADRE_ERROR_INPUT, _("The team has no member “%s”. Did you mean “%s”?"), valid,
         text_nearest(valid, (const char *const *)names->pdata));
    return NULL;
}

int member_line(const Member *member, const char *field)
{
    return (int)json_int(member->lines, json_object_get(member->lines, field) ? field : "name");
}

static gboolean reports_to(const Team *team, const Member *member, const Member *superior, GHashTable *seen)
{
    for (char **id = member->superiors; *id; id++) {
        const Member *above = team_member(team, *id, NULL);
        if (above == superior ||
            (g_hash_table_add(seen, (gpointer)above) && reports_to(team, above, superior, seen)))
            return TRUE;
    }
    return FALSE;
}

gboolean member_is_at_top(const Team *team, const Member *member)
{
    for (char **id = member->superiors; *id; id++)
        if (!team_member(team, *id, NULL)->human)
            return FALSE;
    return !member->human;
}

static void check_lines(Team *team, int line, json_t *mistakes)
{
    gboolean has_circle = FALSE;
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        if (!has_circle && (has_circle = reports_to(team, member, member, seen)))
            mistakes_add(mistakes, member_line(member, "superiors"),
                         _("The superiors of %s lead round in a circle. Somebody must be at the top."),
                         member->name);
        if (!team->lead && member_is_at_top(team, member))
            team->lead = member;
    }
    if (!team->lead && !has_circle)
        mistakes_add(
            mistakes, line,
            _("The team needs a member who is not human. Under “## Members”, start each with “### Name”."));
}

static json_t *settings_from(const Config *config, const char *front, const char *path, GError **error)
{
    g_autoptr(json_t) whole = settings_schema(json_array(), json_array(), json_array());
    const json_t *schema = json_object_get(json_object_get(whole, "properties"), "project");
    json_t *settings = yaml_load(front, schema, path, 2, error);
    json_object_update_missing(settings, json_object_get(config->settings, "project"));
    return settings;
}

static Team *refuse(const json_t *mistakes, const GError *in_settings, const char *path, GError **error)
{
    g_autoptr(json_t) lines = json_array();
    json_append_text(lines, in_settings ? in_settings->message : NULL);
    json_each (mistake, mistakes) {
        g_autofree char *line =
            g_strdup_printf("%s:%d: %s", path, (int)json_int(mistake, "line"), json_text(mistake, "text"));
        json_append_text(lines, line);
    }
    g_autofree char *message = json_join(lines, "\n");
    fail(error, CADRE_ERROR_INPUT, "%s", message);
    return NULL;
}

Team *team_parse(const Config *config, const char *text, const char *path, GError **error)
{
    g_autofree char *typed = typed_text(text, strlen(text), path, error);
    if (!typed)
        return NULL;
    g_autoptr(json_t) mistakes = json_array();
    g_autoptr(json_t) outline = outline_read(typed, mistakes);
    g_autoptr(GError) in_settings = NULL;
    g_autoptr(Team) team = g_new(Team, 1);
    *team = (Team){
        .name = g_strdup(json_text_or_empty(outline, "name")),
        .language = text_language(typed),
        .charter = g_strdup(json_text_or_empty(outline, "charter")),
        .rules = g_strdup(json_text_or_empty(outline, "rules")),
        .members = g_ptr_array_new_with_free_func(member_free),
        .settings = settings_from(config, json_text_or_empty(outline, "front"), path, &in_settings),
    };
    Roster roster = {config, outline, team->language, mistakes};
    json_each (fields, json_object_get(outline, "members"))
        g_ptr_array_add(team->members, member_new(&roster, fields));
    check_lines(team, outline_line(outline, "members"), mistakes);
    return json_array_size(mistakes) || in_settings ? refuse(mistakes, in_settings, path, error)
                                                    : g_steal_pointer(&team);
}

void team_free(Team *team)
{
    if (!team)
        return;
    g_free(team->name);
    g_free(team->charter);
    g_free(team->rules);
    g_ptr_array_unref(team->members);
    json_decref(team->settings);
    g_free(team);
}

json_t *team_role_names(const char *text)
{
    g_autoptr(json_t) mistakes = json_array();
    g_autoptr(json_t) outline = outline_read(text, mistakes);
    json_t *names = json_array();
    json_each (fields, json_object_get(outline, "members")) {
        g_autofree char *id = member_id(json_text(fields, "name"));
        if (!outline_label_is("yes", json_text_or_empty(fields, "human")))
            json_append_text(names, id);
    }
    return names;
}
