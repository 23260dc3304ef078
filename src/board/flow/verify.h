/* Finds the mistakes in a template that its schema cannot, each with its file and line. */
#pragma once

#include "board/flow/flow.h"
#include "config/origin.h"

/* All members are borrowed. */
typedef struct {
    const Config *config;
    json_t *definition;
    const Origin *own, *registry;
    json_t *mistakes; /* texts */
    Reference *reference;
    json_t *steps; /* by name */
} Verifying;

/* The file that holds what is at this JSON Pointer. */
const Origin *origin_of(const Verifying *verifying, const char *pointer);

void complain(const Verifying *verifying, const char *pointer, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Complains, with the nearest one, unless `name` is NULL or among the keys of `known`. `sentence` takes the
 * name. Returns whether it is there. */
gboolean verify_name(const Verifying *verifying, const char *pointer, const char *sentence, const char *name,
                     json_t *known);

/* `visible` is the set of names that the expression, or each ${expression} in the value, may use. */
void verify_expression(const Verifying *verifying, const char *pointer, const char *expression,
                       json_t *visible);
void verify_filling(const Verifying *verifying, const char *pointer, const json_t *value, json_t *visible);

/* A set of the names that every expression may use, and those in `more`, which are separated by spaces. The
 * caller owns it. */
json_t *visible_names(const char *more);

/* {"tool", "args"?}. With `is_whole`, no model can add what is missing. */
void verify_call(const Verifying *verifying, const char *pointer, const json_t *call, json_t *visible,
                 gboolean is_whole);

void verify_agent_name(const Verifying *verifying, const char *pointer, const char *name);
void verify_steps(const Verifying *verifying);
void verify_declarations(const Verifying *verifying);

/* A pointer that lasts until the end of the block. */
#define POINTER(...) pointer_printf((char[512]){0}, __VA_ARGS__)
const char *pointer_printf(char buffer[512], const char *format, ...) G_GNUC_PRINTF(2, 3);
