#include "tools/reading/cite.h"

#include "base/error.h"
#include "memory/terms.h"
#include "tools/grounding.h"

enum {
    MOST_QUOTES = 4,
    FEWEST_TERMS = 4, /* a point with fewer says nothing */
};

/* Shares of a point's terms. */
static const double FOUNDED = 0.6;
static const double SAME = 0.8;

static void add_new(json_t *array, json_t *value)
{
    json_each (present, array)
        if (json_equal(present, value))
            return;
    json_array_append(array, value);
}

/* One quotation from each item comes before a second from any. */
static json_t *some_quotes(const json_t *cited)
{
    json_t *quotes = json_array();
    for (gsize round = 0; round < MOST_QUOTES; round++)
        json_each (item, cited)
            if (json_array_size(quotes) < MOST_QUOTES)
                add_new(quotes, json_array_get(json_object_get(item, "quotes"), round));
    return quotes;
}

json_t *cite_new_note(const char *point, const json_t *cited, gboolean is_disputed)
{
    json_t *files = json_array();
    json_each (item, cited)
        json_each (file, json_object_get(item, "files"))
            add_new(files, file);
    g_autofree char *line = point ? g_strstrip(g_strdelimit(g_strdup(point), "\r\n", ' ')) : NULL;
    return json_pack("{ss* sb so so}", "point", line, "disputed", is_disputed, "files", files, "quotes",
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
    json_each (number, json_object_get(given, "from"))
        add_new(cited, json_array_get(items, (gsize)json_integer_value(number) - 1));
    g_autofree char *source = joined_text(cited);
    g_autofree char *unfounded = grounding_first_gap(json_text(given, "point"), source);
    if (!unfounded)
        return cite_new_note(json_text(given, "point"), cited, json_flag(given, "disputed"));
    fail(error, CADRE_ERROR_INPUT, "%s is not in the items that this point cites: %s", unfounded,
         json_text(given, "point"));
    return NULL;
}

json_t *cite_by_overlap(const char *point, const json_t *items)
{
    json_t *closest = NULL;
    double most = 0;
    json_each (item, items) {
        double shared = terms_shared(point, json_text(item, "shown"));
        closest = shared > most ? item : closest;
        most = MAX(most, shared);
    }
    g_autoptr(json_t) stems = terms_stems(point);
    if (most < FOUNDED || json_object_size(stems) < FEWEST_TERMS)
        return NULL;
    g_autofree char *unfounded = grounding_first_gap(point, json_text(closest, "shown"));
    g_autoptr(json_t) cited = json_pack("[O]", closest);
    return unfounded ? NULL : cite_new_note(point, cited, FALSE);
}

void cite_add_distinct(json_t *notes, json_t *note)
{
    g_autoptr(json_t) owned = note;
    json_each (other, owned ? notes : NULL)
        if (terms_shared(json_text(owned, "point"), json_text(other, "point")) >= SAME)
            return;
    json_array_append(notes, owned);
}
