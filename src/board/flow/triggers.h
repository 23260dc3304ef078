/* The triggers of the templates in workflows/, for as long as `cadre serve` runs. A template is read again
 * when one of its files changes, and one with a mistake keeps its last good version. */
#pragma once

#include "board/board.h"

typedef struct Triggers Triggers;

/* `say` tells the person at the terminal, from any thread. */
Triggers *triggers_start(Board *board, void (*say)(const char *format, ...));
void triggers_stop(Triggers *triggers);

typedef enum {
    HOOK_TAKEN,
    HOOK_UNKNOWN,  /* no template has this event */
    HOOK_UNSIGNED, /* the signature is missing or wrong */
    HOOK_UNFIT,    /* the body does not fit */
    HOOK_FAILED,
} HookOutcome;

/* Durably starts an instance of each template that has this event and whose key made `signature`, which may
 * be NULL. Adds {"task", "is_new"} to `instances` for each. Safe from any thread. */
HookOutcome triggers_hook(Triggers *triggers, const char *event, GBytes *body, const char *signature,
                          json_t *instances, GError **error);

/* Strict JSON, after any byte order mark. The caller owns it. */
json_t *json_from_body(GBytes *body, GError **error);
