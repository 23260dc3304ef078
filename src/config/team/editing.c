#include "config/team/editing.h"

#include "base/error.h"

gboolean outline_has(const json_t *outline, const char *part)
{
    /* A team may have no rules, so their heading is enough. */
    const json_t *found =
        json_object_get(g_str_equal(part, "rules") ? json_object_get(outline, "lines") : outline, part);
    return json_is_number(found) || json_array_size(found) || json_string_length(found);
}

char *team_folder_name(const char *title)
{
    g_autofree char *id = member_id(title);
    return g_utf8_strdown(*id ? id : "team", -1);
}

static json_t *read_outline(const GString *text)
{
    g_autoptr(json_t) mistakes = json_array();
    return outline_read(text->str, mistakes);
}

static gint64 line_of(const json_t *owner, const char *key)
{
    return json_int(json_object_get(owner, "lines"), key);
}

static gint64 nearer(gint64 best, gint64 line, gint64 after)
{
    return line > after ? MIN(best, line) : best;
}

/* Where the next section begins; beyond the text if there is none. */
static gint64 section_after(const json_t *outline, gint64 line)
{
    gint64 next = G_MAXINT;
    for (const char *const *key = (const char *[]){"charter", "rules", "members", NULL}; *key; key++)
        next = nearer(next, line_of(outline, *key), line);
    return next;
}

static gsize offset_of(const GString *text, gint64 line)
{
    const char *at = text->str;
    for (const char *end; line > 1 && (end = strchr(at, '\n')); line--)
        at = end + 1;
    return line > 1 ? text->len : (gsize)(at - text->str);
}

/* Puts `part`, which it takes over, in place of the lines from `first` up to `next`, between blank lines. */
static void splice(GString *text, gint64 first, gint64 next, char *part)
{
    g_autofree char *owned = part;
    g_autofree char *before = g_strchomp(g_strndup(text->str, offset_of(text, first)));
    g_autofree char *after = g_strchomp(g_strdup(text->str + offset_of(text, next)));
    const char *pieces[] = {before, g_strstrip(owned), after + strspn(after, "\n")};
    g_string_truncate(text, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); i++)
        if (*pieces[i])
            g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", pieces[i]);
}

static void set_name(GString *text, const char *name)
{
    g_autoptr(json_t) outline = read_outline(text);
    g_autofree char *flat = g_strdelimit(g_strdup(name), "\r\n", ' ');
    gint64 first = line_of(outline, "title");
    splice(text, first ?: line_of(outline, "body"), first ? first + 1 : line_of(outline, "body"),
           g_strconcat("# ", flat, NULL));
}

/* What stands under the title opens the charter, so it is replaced with it. */
static void set_section(GString *text, const char *section, const char *prose, Language language)
{
    g_autoptr(json_t) outline = read_outline(text);
    gint64 first = line_of(outline, section) ?: line_of(outline, "members") ?: G_MAXINT;
    splice(text, first, line_of(outline, section) ? section_after(outline, first) : first,
           outline_write_section(section, prose, language));
    gint64 title = line_of(outline, "title");
    g_autoptr(json_t) now = read_outline(text);
    if (title && g_str_equal(section, "charter"))
        splice(text, title + 1, section_after(now, title), g_strdup(""));
}

static gboolean set_member(GString *text, const json_t *member, const char *replaces, Language language,
                           GError **error)
{
    g_autoptr(json_t) before = read_outline(text);
    if (!line_of(before, "members"))
        splice(text, G_MAXINT, G_MAXINT, outline_write_section("members", "", language));
    g_autoptr(json_t) outline = read_outline(text);
    gint64 next = section_after(outline, line_of(outline, "members"));
    gint64 first = replaces ? 0 : next;
    json_each (each, json_object_get(outline, "members")) {
        if (first)
            next = nearer(next, line_of(each, "name"), first);
        else if (member_names_equal(json_text(each, "name"), replaces))
            first = line_of(each, "name");
    }
    if (!first)
        return fail(error, CADRE_ERROR_INPUT, _("The team has no member “%s”."), replaces);
    splice(text, first, next, member ? outline_write_member(member, language) : g_strdup(""));
    return TRUE;
}

char *team_edit(const char *text, const json_t *change, Language language, GError **error)
{
    g_autoptr(GString) edited = g_string_new(text);
    if (json_text(change, "name"))
        set_name(edited, json_text(change, "name"));
    for (const char *const *section = (const char *[]){"charter", "rules", NULL}; *section; section++)
        if (json_text(change, *section))
            set_section(edited, *section, json_text(change, *section), language);
    const json_t *member = json_object_get(change, "member");
    if ((member || json_text(change, "replaces")) &&
        !set_member(edited, member, json_text(change, "replaces"), language, error))
        return NULL;
    return g_string_free(g_steal_pointer(&edited), FALSE);
}
