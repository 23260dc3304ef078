#include "config/team/member.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/schema.h"
#include "config/roles.h"
#include "config/settings.h"
#include "config/team/outline.h"

enum {
    MOST_SUPERIORS = 2,
    LONGEST_NAME = 64,
    HIGHEST_LEVEL = 99,
};

static char *text_of(const json_t *fields, const char *key)
{
    return g_strdup(json_text_or_empty(fields, key));
}

static const json_t *fields_named(const Roster *roster, const char *name)
{
    json_each (fields, json_object_get(roster->outline, "members"))
        if (member_names_equal(json_text(fields, "name"), name))
            return fields;
    return NULL;
}

static char *id_from(const Roster *roster, const json_t *fields)
{
    const char *name = json_text(fields, "name");
    int line = outline_line(fields, "name");
    char *id = member_id(name);
    if (!*id || g_utf8_strlen(id, -1) > LONGEST_NAME)
        mistakes_add(roster->mistakes, line, _("A member's name needs 1 to %d letters."), LONGEST_NAME);
    else if (outline_label_is("user", name) || member_names_equal(name, "cadre"))
        mistakes_add(roster->mistakes, line, _("The name “%s” is reserved. Choose another."), name);
    else if (fields_named(roster, name) != fields)
        mistakes_add(roster->mistakes, line, _("“%s” is given twice. The first is on line %d."), name,
                     outline_line(fields_named(roster, name), "name"));
    return id;
}

static int level_from(const Roster *roster, const json_t *fields)
{
    g_autofree char *text = g_utf8_normalize(json_text_or_empty(fields, "level"), -1, G_NORMALIZE_NFKC);
    guint64 level = 0;
    if (*text && !g_ascii_string_to_unsigned(text + (g_ascii_toupper(*text) == 'L'), 10, 1, HIGHEST_LEVEL,
                                             &level, NULL))
        mistakes_add(roster->mistakes, outline_line(fields, "level"),
                     _("A level is a number from 1 to %d, such as 3 or L3. Higher is more senior."),
                     HIGHEST_LEVEL);
    return (int)level;
}

static gboolean is_human(const Roster *roster, const json_t *fields)
{
    const char *answer = json_text(fields, "human");
    if (answer && !outline_label_is("yes", answer) && !outline_label_is("no", answer))
        mistakes_add(roster->mistakes, outline_line(fields, "human"), _("Write yes or no here."));
    return answer && outline_label_is("yes", answer);
}

static void refuse_superior(const Roster *roster, const char *name, int line)
{
    g_autoptr(json_t) names = json_array();
    json_each (fields, json_object_get(roster->outline, "members"))
        json_append_text(names, json_text(fields, "name"));
    g_auto(GStrv) known = json_to_strv(names);
    mistakes_add(roster->mistakes, line, _("The team has no member “%s”. Did you mean “%s”?"), name,
                 text_nearest(name, (const char *const *)known));
}

/* To report to the user is to have no superior in the team. */
static GStrv superiors_from(const Roster *roster, const json_t *fields)
{
    int line = outline_line(fields, "superiors");
    const char *given = json_text_or_empty(fields, "superiors");
    /* One name may hold a comma, or "and". */
    g_autoptr(json_t) names =
        *given && fields_named(roster, given) ? json_pack("[s]", given) : outline_items(given);
    g_autoptr(json_t) ids = json_array();
    if (json_array_size(names) > MOST_SUPERIORS) {
        mistakes_add(roster->mistakes, line, _("A member has at most two superiors."));
        return json_to_strv(ids);
    }
    json_each (name, names) {
        const json_t *superior = fields_named(roster, json_string_value(name));
        g_autofree char *id = superior ? member_id(json_text(superior, "name")) : NULL;
        if (!superior && !outline_label_is("user", json_string_value(name)))
            refuse_superior(roster, json_string_value(name), line);
        else if (!json_has_text(ids, id))
            json_append_text(ids, id);
    }
    return json_to_strv(ids);
}

/* The post and the duties come first, because a planner is shown only the start. */
static char *prompt_from(const Member *member, const char *configured, Language language)
{
    GString *prompt = g_string_new(NULL);
    phrase_append(prompt, language, *member->post ? "team.you_are_with_post" : "team.you_are", "name",
                  member->name, "post", member->post, NULL);
    const char *const parts[][2] = {{"team.your_duties", member->duties},
                                    {"team.your_personality", member->personality},
                                    {"team.your_standards", member->standards},
                                    {"team.your_prohibitions", member->prohibitions}};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*parts[i][1])
            phrase_append(g_string_append_c(prompt, '\n'), language, parts[i][0], "text", parts[i][1], NULL);
    if (configured)
        g_string_append_printf(prompt, "\n%s", configured);
    return g_string_free(prompt, FALSE);
}

/* A project hands these to every member itself. */
static json_t *without_project_tools(const json_t *items)
{
    static const char *const given[] = {"send", "fact", "rule", "declare_done", NULL};
    json_t *kept = json_array();
    json_each (item, items)
        if (!g_strv_contains(given, json_string_value(item)))
            json_array_append(kept, item);
    return kept;
}

/* A field that is also a key of [role.NAME], checked as that is. */
static json_t *setting_from(const Roster *roster, const json_t *fields, const char *key)
{
    g_autoptr(json_t) items = outline_items(json_text(fields, key));
    json_t *value = g_str_equal(key, "model")   ? json_string(json_text(fields, key))
                    : g_str_equal(key, "tools") ? without_project_tools(items)
                                                : json_incref(items);
    g_autoptr(json_t) table = json_pack("{so}", key, value);
    g_autoptr(json_t) schema = settings_role_schema(roster->config, table);
    g_autoptr(json_t) normal = schema_normalise(schema, table);
    g_autoptr(GError) error = NULL;
    if (schema_validate(schema, normal, NULL, &error))
        return json_incref(json_object_get(normal, key));
    mistakes_add(roster->mistakes, outline_line(fields, key), "%s", error->message);
    return NULL;
}

/* config.toml is this machine's own, so its keys win. Both deny lists hold. */
static Role *role_from(const Roster *roster, const json_t *fields, const Member *member)
{
    static const char *const keys[] = {"tools", "deny", "skills", "model"};
    g_autoptr(json_t) table = json_pack("{sb}", "is_member", TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (!text_is_blank(json_text(fields, keys[i])))
            json_object_set_new(table, keys[i], setting_from(roster, fields, keys[i]));
    json_t *configured = role_table(roster->config, member->id);
    json_array_extend(json_object_get(table, "deny"), json_object_get(configured, "deny"));
    g_autoptr(json_t) denied = json_incref(json_object_get(table, "deny"));
    json_object_update(table, configured);
    json_object_set(table, "deny", denied);
    g_autofree char *prompt = prompt_from(member, json_text(configured, "system_prompt"), roster->language);
    json_set_text(table, "system_prompt", prompt);
    return role_from_table(roster->config, member->id, table);
}

Member *member_new(const Roster *roster, const json_t *fields)
{
    Member member = {
        .id = id_from(roster, fields),
        .name = text_of(fields, "name"),
        .post = text_of(fields, "post"),
        .level = level_from(roster, fields),
        .superiors = superiors_from(roster, fields),
        .human = is_human(roster, fields),
        .personality = text_of(fields, "personality"),
        .duties = text_of(fields, "duties"),
        .standards = text_of(fields, "standards"),
        .prohibitions = text_of(fields, "prohibitions"),
        .lines = json_incref(json_object_get(fields, "lines")),
    };
    member.role = member.human ? NULL : role_from(roster, fields, &member);
    return g_memdup2(&member, sizeof member);
}

void member_free(gpointer data)
{
    Member *member = data;
    char *texts[] = {member->id,     member->name,      member->post,        member->personality,
                     member->duties, member->standards, member->prohibitions};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(member->superiors);
    json_decref(member->lines);
    role_free(member->role);
    g_free(member);
}
