/* Seeded JSON values for property tests. */
#pragma once

#include "base/json.h"

#define PICK(random, ...)                                                                                    \
    ((const char *[]){                                                                                       \
        __VA_ARGS__})[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static inline const char *random_word(GRand *random)
{
    return PICK(random, "a", "b", " A ", "", "3", "true", "[1]", "销😀", "\"\\/\n\t\x01", "a/~b");
}

static inline json_t *random_json(GRand *random, int depth)
{
    int size = g_rand_int_range(random, 0, 4);
    switch (g_rand_int_range(random, 0, depth ? 8 : 4)) {
    case 0:
        return size ? json_boolean(size % 2) : json_null();
    case 1:
        return json_integer(size - 1);
    case 2:
        return json_real(size ? size / 2.0 : g_rand_double_range(random, -1e30, 1e30));
    case 3:
        return json_string(random_word(random));
    default:
        break;
    }
    json_t *container = g_rand_boolean(random) ? json_array() : json_object();
    while (size--) {
        json_t *child = random_json(random, depth - 1);
        if (json_is_array(container))
            json_array_append_new(container, child);
        else
            json_object_set_new(container, random_word(random), child);
    }
    return container;
}
