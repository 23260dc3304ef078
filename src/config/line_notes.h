/* How the YAML and TOML readers fill the `lines` of config/origin.h. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A long key would be repeated in the pointer of each value under it, so those take the line of the key. */
static inline void note_line(json_t *lines, const GString *pointer, json_int_t line)
{
    enum {
        LONGEST_POINTER = 512
    };
    if (pointer->len <= LONGEST_POINTER)
        json_object_set_new(lines, pointer->str, json_integer(line));
}
