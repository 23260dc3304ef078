/* Conveniences over jansson. Getters accept NULL and borrow from their argument; the rest return new
 * values, which the caller owns. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Visits each item of an array, which may be NULL. */
#define json_each(item, array)                                                                               \
    for (size_t item##_index = 0, item##_more = 1; item##_more; item##_more = 0)                             \
        for (json_t * item; (item = json_array_get(array, item##_index)); item##_index++)

/* A missing member, or one of another type, reads as NULL, "", 0 or FALSE. */
const char *json_text(const json_t *object, const char *key);
const char *json_text_or_empty(const json_t *object, const char *key);
gint64 json_int(const json_t *object, const char *key);
gboolean json_flag(const json_t *object, const char *key);
gboolean json_text_is(const json_t *object, const char *key, const char *value);
gboolean json_has_text(const json_t *array, const char *value);

/* Invalid UTF-8 becomes U+FFFD, where jansson would silently drop the member. NULL sets nothing. */
void json_set_text(json_t *object, const char *key, const char *value);
void json_append_text(json_t *array, const char *value);

json_t *json_from_strv(const char *const *strings);
GStrv json_to_strv(const json_t *strings);
char *json_join(const json_t *strings, const char *separator);

/* One line, with members in the order of insertion. Free with g_free. */
char *json_to_text(const json_t *value);
