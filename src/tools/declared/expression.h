/* Rules and references. An expression is SQLite's, in which a path such as trigger.items[0].sku stands for a
 * value of the scope and is bound as a parameter, so that no value is ever read as SQL. Lists and objects are
 * bound as JSON text. A path alone keeps its value's type.
 *
 * Expressions see real values, and what they give back is masked again. Arguments are borrowed, and the
 * caller owns each result. */
#pragma once

#include "base/value.h"
#include "documents/tables.h"
#include "journal/vault.h"

/* The reference tables, which threads take turns at. */
typedef struct {
    GMutex lock;
    Tables *tables;
} Reference;

/* All members are borrowed. */
typedef struct {
    Reference *reference;
    Vault *vault;  /* may be NULL */
    json_t *names; /* {name: value} */
} Scope;

/* What is missing is JSON's null. */
json_t *expression_value(const Scope *scope, const char *expression, GError **error);

/* NULL is false, but an error where a field is missing from an object that is there. */
gboolean expression_holds(const Scope *scope, const char *expression, gboolean *holds, GError **error);

/* `value` with each ${expression} in its strings replaced. A string that is one expression takes its type.
 * "$${" is a plain "${". */
json_t *expression_fill(const Scope *scope, const json_t *value, GError **error);

/* The expressions in one such string. */
json_t *expressions_in(const char *text, GError **error);

/* Checks the syntax, functions, tables and columns, and lists the paths as arrays of their parts. */
json_t *expression_paths(const Scope *scope, const char *expression, GError **error);

/* Past the string, quoted name or comment that starts at `at`; `at` itself if none does. */
const char *sql_skip_quoted(const char *at);

/* The length of the plain name at `at`, in any script. */
gsize sql_name_length(const char *at);
