/* What the files of the validator share. Nothing here owns a JSON value. */
#pragma once

#include "base/error.h"
#include "base/schema.h"

typedef struct Targets Targets;
typedef struct Place Place;

/* A schema that is being applied, inside the one that applied it. */
typedef struct Scope {
    const json_t *schema;
    const Place *place;
    struct Scope *outer;
    json_t *evaluated; /* the set of keys or indexes that it has judged; NULL where no unevaluated* asks */
} Scope;

/* One validation. Whoever starts it clears it with g_auto. */
typedef struct {
    const json_t *root;
    gint64 steps;
    int depth;
    char *message, *where; /* of the latest failure */
    gboolean broken;       /* the schema is at fault, which no `not` or `anyOf` can excuse */
    Scope *scope;
    Targets *targets; /* of references; made for the first one */
} Check;

void check_clear(Check *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* A value and the way to it. */
struct Place {
    const json_t *value;
    const Place *parent;
    const char *key; /* NULL for an item, which has an index */
    gsize index;
};

/* One keyword being applied: `rule` is its value in `schema`. */
typedef struct {
    Check *check;
    const json_t *schema;
    const char *keyword;
    const json_t *rule;
    const Place *place;
} Clause;

gboolean check_place(Check *check, const json_t *schema, const Place *place);

/* Counts a step and a level, which the caller gives back. FALSE once a schema loops or explodes. */
gboolean check_descend(Check *check);

/* Both return FALSE. In `sentence`, the first %s is the place's name, and any others are `a` and `b`. */
gboolean check_refuse(Check *check, const Place *place, const char *sentence, const char *a, const char *b);
gboolean check_unsupported(Check *check, const char *what);

/* Follows the reference under `keyword`; NULL if there is none, or it leads out of the root schema. */
const json_t *check_resolve(Check *check, const json_t *schema, const char *keyword);
void targets_free(Targets *targets);

/* The part of `schema` for the item at `index`; NULL allows anything. */
const json_t *item_schema(const json_t *schema, gsize index);

gboolean pattern_matches(Check *check, const char *pattern, const char *text);
gboolean value_is_whole(const json_t *value);
gboolean schema_names_type(const json_t *schema, const char *type);

/* Lists the valid names, and the one nearest to `word`, in a sentence that the caller owns. */
char *choices_sentence(const json_t *choices, const char *word);

/* The keywords of schema_references.c, schema_values.c and schema_members.c. */
gboolean check_reference(const Clause *clause);
gboolean check_type(const Clause *clause);
gboolean check_choice(const Clause *clause);
gboolean check_bounds(const Clause *clause);
gboolean check_multiple(const Clause *clause);
gboolean check_pattern(const Clause *clause);
gboolean check_unique(const Clause *clause);
gboolean check_items(const Clause *clause);
gboolean check_contains(const Clause *clause);
gboolean check_members(const Clause *clause);
gboolean check_required(const Clause *clause);
gboolean check_dependents(const Clause *clause);
gboolean check_unevaluated(const Clause *clause);
