#include "tools/forms/filenames.h"

#include "base/phrases.h"
#include "memory/terms.h"

enum {
    LONGEST_NAME = 40 /* Chinese characters */
};

#define JOINERS "和与及"
#define PARTICLES JOINERS "为到成至给叫在是从对把将取于据照"

gboolean is_file_name(const char *key)
{
    const char *dot = strrchr(key, '.');
    return dot && g_ascii_isalpha(dot[1]);
}

/* The start of the longest known name that ends with this unit, or of the unit. */
static const char *known_start(const char *text, const Unit *unit, const json_t *files)
{
    const char *start = unit->start;
    json_each (file, files) {
        g_autofree char *name = g_path_get_basename(json_string_value(file));
        gssize length = (gssize)strlen(name);
        if (length <= unit->end - text && g_str_has_prefix(unit->end - length, name))
            start = MIN(start, unit->end - length);
    }
    return start;
}

/* The Chinese characters that run up to `end`. The caller owns them. */
static char *characters_before(const char *text, const char *end)
{
    const char *start = end;
    for (int i = 0; i < LONGEST_NAME && start > text; i++) {
        if (g_unichar_get_script(g_utf8_get_char(g_utf8_prev_char(start))) != G_UNICODE_SCRIPT_HAN)
            break;
        start = g_utf8_prev_char(start);
    }
    return g_strndup(start, (gsize)(end - start));
}

/* What follows the last word of `run` that ends in one of the characters. */
static const char *after_particle(const char *run, const char *particles)
{
    g_autoptr(GArray) ends = word_ends(run);
    for (guint i = ends->len; i-- > 0;) {
        const char *end = run + g_array_index(ends, gsize, i);
        if (g_utf8_strchr(particles, -1, g_utf8_get_char(g_utf8_prev_char(end))))
            return end;
    }
    return run;
}

/* In "保存为 输出结果.txt" a space or a quotation mark shows where the name starts, whatever words it holds.
 */
static gboolean is_set_off(const char *text, const char *start)
{
    const char *gap = start;
    while (gap > text && g_utf8_strchr(" \u3000：“「《\"'`", -1, g_utf8_get_char(g_utf8_prev_char(gap))))
        gap = g_utf8_prev_char(gap);
    g_autofree char *before = characters_before(text, gap);
    g_auto(GStrv) named = phrase_search("shapes.new_name", before);
    return gap < start && named && !*named[1];
}

/* A new name starts after a verb such as 保存为, or failing that after a particle. "保存为新通知.txt" is one
 * though an input is called 通知.txt, and "写一份关于通知.txt的摘要" is not. */
static const char *name_start(const char *text, const Unit *unit, const json_t *files)
{
    const char *start = known_start(text, unit, files);
    g_autofree char *run = characters_before(text, start);
    g_auto(GStrv) named = phrase_search("shapes.new_name", run);
    if (start < unit->start) {
        gboolean is_longer = named && after_particle(named[1], PARTICLES) == named[1] &&
                             !g_utf8_strchr("的里中", -1, g_utf8_get_char(unit->end) ?: ' ');
        return is_longer ? start - strlen(named[1]) : start;
    }
    if (g_ascii_isalpha(*start))
        return start;
    if (is_set_off(text, start - strlen(run)))
        return start - strlen(run);
    return start - strlen(named ? after_particle(named[1], JOINERS) : after_particle(run, PARTICLES));
}

void filenames_join(GArray *units, const char *text, const json_t *files)
{
    for (guint i = 0; i < units->len; i++) {
        Unit *unit = &g_array_index(units, Unit, i);
        if (!is_file_name(unit->key))
            continue;
        const char *start = unit->start = name_start(text, unit, files);
        while (i && g_array_index(units, Unit, i - 1).end > start)
            g_array_remove_index(units, --i);
    }
}
