#include "board/org/conflicts.h"

#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/org/mail.h"

json_t *conflicts_open(const Task *task)
{
    json_t *open = json_array();
    const char *key;
    json_t *fact;
    json_object_foreach (blackboard_of(task), key, fact)
        if (fact_is_disputed(fact))
            json_array_append(open, fact);
    return open;
}

/* `id` and all above it, nearest first. */
static json_t *chain_from(const Project *project, const char *id)
{
    json_t *chain = json_pack("[s]", id);
    json_each (link, chain) {
        const Member *member = team_member(project_team(project), json_string_value(link), NULL);
        for (char **superior = member ? member->superiors : NULL; superior && *superior; superior++)
            if (!json_has_text(chain, *superior))
                json_append_text(chain, *superior);
    }
    return chain;
}

gboolean is_at_or_above(const Project *project, const char *id, const char *other)
{
    g_autoptr(json_t) chain = chain_from(project, other);
    return json_has_text(chain, id);
}

static gboolean is_over_all(const Project *project, const char *id, json_t *claims)
{
    const char *author;
    json_t *value;
    json_object_foreach (claims, author, value)
        if (!is_at_or_above(project, id, author))
            return FALSE;
    return TRUE;
}

const char *conflict_judge(const Project *project, const json_t *fact)
{
    json_t *claims = json_object_get(fact, "claims");
    const GPtrArray *members = project_team(project)->members;
    const char *judge = NULL;
    for (guint i = 0; i < members->len; i++) {
        const char *id = ((const Member *)members->pdata[i])->id;
        if (is_over_all(project, id, claims) && (!judge || is_at_or_above(project, judge, id)))
            judge = id;
    }
    return judge ? judge : project_person(project);
}

char *conflict_text(const Task *task, const json_t *fact)
{
    Language language = project_language(task);
    GString *text = g_string_new(NULL);
    phrase_append(text, language, "project.conflict", "name", json_text(fact, "name"), NULL);
    const char *author;
    json_t *value;
    json_object_foreach (json_object_get(fact, "claims"), author, value) {
        g_autofree char *said = value_text(value);
        phrase_append(g_string_append_c(text, ' '), language, "project.claim", "member",
                      project_name(project_of(task), author), "value", said, NULL);
    }
    return g_string_free(text, FALSE);
}

void conflict_announce(const Task *task, const char *judge, const char *name, const json_t *ruling,
                       json_t *mail)
{
    g_autofree char *value = value_text(json_object_get(ruling, "value"));
    g_autofree char *text = phrase(project_language(task), "project.ruling", "name", name, "value", value,
                                   "reason", json_text_or_empty(ruling, "reason"), NULL);
    const char *author;
    json_t *claim;
    json_object_foreach (json_object_get(blackboard_find(blackboard_of(task), name), "claims"), author, claim)
        if (!g_str_equal(author, judge))
            json_array_append_new(mail, mail_new(judge, author, MAIL_RULING, g_strchomp(text)));
}
