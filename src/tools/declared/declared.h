/* Tools that users declare with no code: an HTTP call, a SQL statement or a command. Values reach the system
 * only as escaped, bound or separate arguments, under the company's own field names. A result is always an
 * object, in the call's `data`. A failure's `data` is {"failure": one of the kinds below}. */
#pragma once

#include "tools/tool.h"

#define FAILURE_UNSENT "unsent"   /* the system is unwell, and did nothing */
#define FAILURE_REFUSED "refused" /* it said no, and did nothing */
#define FAILURE_UNSURE "unsure"   /* it may have acted */

/* Borrows all but `names` and the tool's schema. */
typedef struct {
    Tool tool; /* first, so that a call can find its declaration */
    const json_t *declaration;
    const char *folder;       /* of the template: where commands run and relative paths start */
    const char *callback_url; /* may be NULL */
    const json_t *masked;     /* the names of the fields that no log may show; may be NULL */
    json_t *names;            /* see mapping_names */
} Declared;

Declared declared_new(const char *name, const json_t *declaration, const json_t *mapping, const char *folder);
void declared_clear(Declared *declared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Declared, declared_clear)

/* The declaration that `tool` is a part of, borrowed; NULL for any other tool. */
const Declared *declared_of(const Tool *tool);

/* As config_key, but a missing key is an error. */
char *required_key(const Config *config, const char *name, GError **error);

/* The names of the {parameters} or :parameters that a declaration uses. The caller owns the list. */
json_t *declared_parameters(const json_t *declaration);

/* Milliseconds for which the tool's system is to be left alone; 0 if it may be called. After several failures
 * in a row, one call is let through for each pause, until one succeeds. Safe from any thread. */
gint64 breaker_pause_ms(const Declared *declared);
