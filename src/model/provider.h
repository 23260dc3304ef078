/* The kinds of model server, and all that sets them apart, as one table. */
#pragma once

#include "model/wire.h"

/* Ways in which a server differs from the request that Cadre would like to send. The table gives those that
 * are known beforehand, and refusals teach the rest. */
typedef enum {
    QUIRK_NO_TOOLS = 1 << 0,
    QUIRK_NO_GRAMMAR = 1 << 1,
    QUIRK_NO_SCHEMA = 1 << 2,
    QUIRK_NO_SAMPLING = 1 << 3,
    QUIRK_NO_USAGE = 1 << 4,
    QUIRK_NO_THINKING_SWITCH = 1 << 5,
    QUIRK_COMPLETION_TOKENS = 1 << 6, /* its name for max_tokens */
    QUIRK_THINKS = 1 << 7,            /* at such length that the answer needs more room */
    QUIRK_OWN_TEMPERATURE = 1 << 8,   /* it gets one only if the user has set it */
    QUIRK_OLDER_THINKING = 1 << 9,
    QUIRK_NO_REASONING = 1 << 10,    /* in the history */
    QUIRK_NEEDS_REASONING = 1 << 11, /* with every call in the history */
    QUIRK_NO_PICTURES = 1 << 12,
    QUIRK_PLAIN_TOOLS = 1 << 13, /* it cannot digest the details of a tool's schema */
    QUIRK_SHORT_REPLIES = 1 << 14,
    QUIRK_CALLS_NEED_TOOLS = 1 << 15, /* calls in the history must be text once no tools are offered */
    QUIRK_HOLDS_CALLS = 1 << 16,      /* it is silent until a call is whole */
    QUIRK_ASKED_WINDOW = 1 << 17,     /* each request says how large a window to load */
} Quirk;

/* Which endpoints give the facts about a model. */
typedef enum {
    FAMILY_LISTING,
    FAMILY_LLAMA,
    FAMILY_OLLAMA,
    FAMILY_LM_STUDIO,
} Family;

typedef struct {
    const char *name; /* as `provider` in config.toml */
    const Wire *wire;
    const char *urls;    /* a pattern that tells it by its URL; or else */
    const char *probe;   /* a path, whose answer has */
    const char *sign;    /* this member, as for json_at */
    const char *counter; /* a path that takes a chat and gives its size */
    Family family;
    guint quirks;
    gsize window; /* where it states none; 0: unknown */
    gboolean vision;
    gboolean thinks_if_asked; /* and is otherwise told not to */

    /* Members to add to a request, in JSON5; each may be NULL. */
    const char *extras, *thinking_on, *older_thinking_on, *thinking_off;
} Provider;

/* In the order in which they are tried, up to one with no name. The last stands for any other server. */
extern const Provider providers[];

/* The one of that name, which may be NULL, or else the one that the URL gives away; NULL if neither does. */
const Provider *provider_find(const char *name, const char *url);
