#include "board/team_advice.h"

#include "base/error.h"
#include "config/roles.h"
#include "config/team/outline.h"
#include "memory/terms.h"

/* Of the words in the shorter of two viewpoints. */
#define OVERLAPPING_SHARE 0.5

static json_t *viewpoint_of(const Member *member)
{
    g_autofree char *text = g_strjoin("\n", member->duties, member->standards, NULL);
    return terms_stems(text_is_blank(text) ? member->post : text);
}

/* Members who look at the same things miss the same faults. */
static void compare_viewpoints(json_t *advice, const Team *team, const json_t *viewpoints, guint later)
{
    const Member *member = team->members->pdata[later];
    json_t *own = json_array_get(viewpoints, later);
    for (guint i = 0; i < later; i++) {
        const Member *other = team->members->pdata[i];
        const json_t *theirs = json_array_get(viewpoints, i);
        gsize shared = 0;
        const char *word;
        json_t *value;
        json_object_foreach (own, word, value)
            shared += json_object_get(theirs, word) != NULL;
        double share =
            shared ? (double)shared / (double)MIN(json_object_size(own), json_object_size(theirs)) : 0;
        if (share > OVERLAPPING_SHARE && !other->human)
            mistakes_add(
                advice, member_line(member, "duties"),
                _("The viewpoints of %s and %s overlap: their duties and standards share %d%% of their "
                  "words. Give each something different to look at."),
                other->name, member->name, (int)(100 * share));
    }
}

static void check_place(json_t *advice, const Team *team, const Member *member)
{
    if (member != team->lead && member_is_at_top(team, member))
        mistakes_add(advice, member_line(member, "superiors"),
                     _("Both %s and %s are at the top, so no member can rule between them."),
                     team->lead->name, member->name);
    for (char **id = member->superiors; *id; id++) {
        const Member *superior = team_member(team, *id, NULL);
        if (superior->level && superior->level < member->level)
            mistakes_add(advice, member_line(member, "level"), _("%s reports to %s, whose level is lower."),
                         member->name, superior->name);
    }
}

static void check_settings(json_t *advice, const Config *config, const Member *member)
{
    static const char *const keys[][2] = {
        {"tools", "tools"}, {"tools", "allow"}, {"skills", "skills"}, {"model", "model"}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (json_object_get(member->lines, keys[i][0]) &&
            json_object_get(role_table(config, member->id), keys[i][1]))
            mistakes_add(advice, member_line(member, keys[i][0]),
                         _("config.toml sets `%s` for %s, and that wins."), keys[i][1], member->name);
    if (!*member->duties)
        mistakes_add(advice, member_line(member, "name"), _("%s has no duties."), member->name);
}

json_t *team_advice(const Config *config, const Team *team)
{
    json_t *advice = json_array();
    g_autoptr(json_t) viewpoints = json_array();
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        json_array_append_new(viewpoints, viewpoint_of(member));
        if (member->human)
            continue;
        compare_viewpoints(advice, team, viewpoints, i);
        check_place(advice, team, member);
        check_settings(advice, config, member);
    }
    return advice;
}
