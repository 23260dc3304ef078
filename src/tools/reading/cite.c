#include "tools/reading/cite.h"

#include "base/error.h"
#include "memory/terms.h"
#include "tools/grounding.h"

enum {
    MOST_QUOTES = 4,
    FEWEST_TERMS = 3, /* a point with fewer says nothing */
};

/* Shares of a point's terms. */
static const double FOUNDED = 0.6;
static const double CLOSE = 0.5;
static const double SAME = 0.8;

/* One quotation from each item comes before a second from any. */
static json_t *some_quotes(const json_t *cited)
{
    json_t *quotes = json_array();
    for (gsize round = 0; round < MOST_QUOTES; round++)
        json_each (item, cited)
            if (json_array_size(quotes) < MOST_QUOTES)
                json_array_append(quotes, json_array_get(json_object_get(item, "quotes"), round));
    return quotes;
}

static json_t *new_note(const char *point, const json_t *cited, gboolean is_disputed)
{
    json_t *files = json_array();
    json_each (item, cited)
        json_each (file, json_object_get(item, "files"))
            if (!json_has_text(files, json_string_value(file)))
                json_array_append(files, file);
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(point), "\r\n", ' '));
    return json_pack("{ss sb so so}", "point", line, "disputed", is_disputed, "files", files, "quotes",
                     some_quotes(cited));
}

static char *joined_text(const json_t *items)
{
    GString *text = g_string_new(NULL);
    json_each (item, items)
        g_string_append_printf(text, "%s\n", json_text(item, "shown"));
    return g_string_free(text, FALSE);
}

json_t *cite_by_number(const json_t *given, const json_t *items, GError **error)
{
    g_autoptr(json_t) cited = json_array();
    g_autoptr(json_t) seen = json_object();
    json_each (number, json_object_get(given, "from")) {
        json_t *item = json_array_get(items, (gsize)json_integer_value(number) - 1);
        if (!json_object_get(seen, json_text(item, "shown")))
            json_array_append(cited, item);
        json_object_set(seen, json_text(item, "shown"), item);
    }
    g_autofree char *source = joined_text(cited);
    g_autofree char *unfounded = grounding_first_gap(json_text(given, "point"), source);
    if (!unfounded)
        return new_note(json_text(given, "point"), cited, json_flag(given, "disputed"));
    fail(error, CADRE_ERROR_INPUT, "%s is not in the items that this point cites: %s", unfounded,
         json_text(given, "point"));
    return NULL;
}

json_t *cite_by_overlap(const char *point, const json_t *items, gboolean several)
{
    g_autoptr(json_t) cited = json_array();
    json_t *closest = NULL;
    double most = 0;
    json_each (item, items) {
        double shared = terms_shared(point, json_text(item, "shown"));
        if (several && shared >= CLOSE)
            json_array_insert(cited, shared > most ? 0 : json_array_size(cited), item);
        closest = shared > most ? item : closest;
        most = MAX(most, shared);
    }
    if (json_array_size(cited) == 0)
        json_array_append(cited, closest);
    g_autoptr(json_t) terms = terms_of(point);
    g_autofree char *source = joined_text(cited);
    g_autofree char *unfounded = grounding_first_gap(point, source);
    gboolean is_founded =
        !unfounded && json_array_size(terms) >= FEWEST_TERMS && terms_shared(point, source) >= FOUNDED;
    return is_founded ? new_note(point, cited, FALSE) : NULL;
}

void cite_add_distinct(json_t *notes, json_t *note)
{
    g_autoptr(json_t) owned = note;
    json_each (other, owned ? notes : NULL)
        if (terms_shared(json_text(owned, "point"), json_text(other, "point")) >= SAME &&
            json_equal(json_object_get(owned, "files"), json_object_get(other, "files")))
            return;
    json_array_append(notes, owned);
}
