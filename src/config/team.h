/* A team as team.md describes it. A Team owns all that it points to and never changes after loading. Its
 * texts are Markdown as the user wrote it, "" where absent and never NULL. */
#pragma once

#include "config/config.h"

#define TEAM_FILE "team.md"

typedef struct {
    char *id;   /* the role's name, which is also safe as a folder's: "Chen_Mo" */
    char *name; /* as written: "Chen Mo" */
    char *post;
    int level;       /* higher is more senior; 0 if not given */
    GStrv superiors; /* ids, at most two; they form no circle */
    gboolean human;
    char *personality;
    char *duties;
    char *standards;    /* by which the member reviews the work of others */
    char *prohibitions; /* the member's own, beside the common rules */
    Role *role;         /* its prompt holds the name, post and the four texts; NULL for a human */
    json_t *lines;      /* see member_line */
} Member;

struct Team {
    char *name;
    Language language;
    char *charter;
    char *rules;        /* common to all members */
    GPtrArray *members; /* Member *, in the file's order */
    const Member *lead; /* the first member, not human, who reports to nobody but humans */
    json_t *settings;   /* config.toml's [project] table, under what the front matter sets of it */
};

/* The text of a team file, owned by the caller. `name` is a path, a team in teams/ or a shipped one, which
 * comes in `language`. NULL means the workspace's team.md. */
char *team_template(const Config *config, const char *name, Language language, GError **error);

/* The error lists every mistake, each as "PATH:LINE: ...". The team does not refer to `config`. */
Team *team_parse(const Config *config, const char *text, const char *path, GError **error);
void team_free(Team *team);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Team, team_free)

/* By id or name, ignoring case and spaces. The error names the nearest member. */
const Member *team_member(const Team *team, const char *name, GError **error);

/* Whether it is not human, and reports to nobody but humans. */
gboolean member_is_at_top(const Team *team, const Member *member);

/* Where the file gives that field, or else the member's name. */
int member_line(const Member *member, const char *field);

/* The names of the roles that a team file defines, whatever else is wrong with it. Owned by the caller. */
json_t *team_role_names(const char *text);
