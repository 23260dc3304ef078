/* What the three kinds of declared tool share. The caller owns each result. */
#pragma once

#include "base/error.h"
#include "base/value.h"
#include "tools/declared/declared.h"

enum {
    MOST_REPLY_BYTES = 4 << 20,
    MOST_REPLY_ROWS = 10000,
};

/* All members are borrowed. */
typedef struct {
    const ToolCall *call;
    const Declared *declared;
    const json_t *how;        /* the declaration's "http", "sql" or "command" */
    const json_t *parameters; /* the arguments, with idempotency_key and callback_url */
    const char *failure;      /* the kind of failure, if it fails from here on */
} Calling;

/* Each returns the reply as an object, under the company's names. */
json_t *call_http(Calling *calling, GError **error);
json_t *call_sql(Calling *calling, GError **error);
json_t *call_command(Calling *calling, GError **error);

/* For call_sql: `values` are those of ?1, ?2... or $1, $2... Each returns {"rows", "changed"}. */
json_t *call_sqlite(Calling *calling, const char *path, const char *sql, const json_t *values,
                    GError **error);
json_t *call_postgres(Calling *calling, const char *url, const char *sql, const json_t *values,
                      GError **error);

/* The statement with `mark` and a number for each :parameter, whose name is added to `names`, and with each
 * {field} as the company's column. */
char *sql_numbered(const char *sql, char mark, const json_t *columns, json_t *names);

/* `text` with each ${env.NAME} replaced by that key, and each {name} by that parameter, which is then taken
 * out of `unused` unless that is NULL. With `escapes`, a parameter is one part of a URL. */
char *text_with_parameters(const Config *config, const char *text, const json_t *parameters, gboolean escapes,
                           json_t *unused, GError **error);

/* What a system said: an object as it is, a list as {"rows"}, and anything else as {"text"}. */
json_t *reply_from_text(const GString *text);

/* Fails with `what` and the start of what the system said. */
gboolean fail_with_reply(GError **error, const char *what, const GString *said);

/* The same for a business system, which may quote the request. In JSON, masked fields are blanked and Unicode
 * escapes are resolved, since masking would know neither in a text. */
gboolean fail_with_refusal(const Calling *calling, const char *what, const GString *said, GError **error);

int seconds_left(const ToolCall *call);
void breaker_note(const Declared *declared, gboolean is_well);
