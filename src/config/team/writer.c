/* Writes a team file. */
#include "config/team/outline.h"

#include "base/phrases.h"

static char *one_line(const char *text)
{
    return g_strstrip(g_strdelimit(g_strdup(text), "\n\r", ' '));
}

static void add_field(GString *out, const char *key, const char *text, Language language)
{
    g_autofree char *label = outline_label(key, language);
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    g_autoptr(GString) value = g_string_new(stripped);
    if (strchr(stripped, '\n') || g_str_has_prefix(stripped, "- "))
        g_string_prepend_c(value, '\n');
    g_string_replace(value, "\n", "\n  ", 0);
    g_string_replace(value, "\n  \n", "\n\n", 0);
    g_autofree char *line = phrase(language, "team.field", "label", label, "value", value->str, NULL);
    g_autoptr(GString) trimmed = g_string_new(line);
    g_string_replace(trimmed, ": \n", ":\n", 1);
    g_string_append_printf(out, "%s\n", trimmed->str);
}

char *outline_write_member(const json_t *member, Language language)
{
    g_autofree char *name = one_line(json_text_or_empty(member, "name"));
    GString *out = g_string_new(NULL);
    g_string_printf(out, "\n### %s\n\n", name);
    for (const char *const *key = member_fields; *key; key++)
        if (!text_is_blank(json_text(member, *key)))
            add_field(out, *key, json_text(member, *key), language);
    return g_string_free(out, FALSE);
}

/* Headings are lowered to stay inside the section, and nothing that opens is left unclosed. */
static void add_prose(GString *out, const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    g_auto(GStrv) lines = g_strsplit(stripped, "\n", -1);
    gboolean is_in_code = FALSE;
    for (char **line = lines; *line; line++) {
        is_in_code ^= g_str_has_prefix(*line, "```");
        gsize depth = is_in_code ? 0 : strspn(*line, "#");
        const char *before = depth == 1                        ? "##"
                             : depth == 2                      ? "#"
                             : g_str_has_prefix(*line, "<!--") ? " "
                                                               : "";
        g_string_append_printf(out, "%s%s\n", before, *line);
    }
    if (is_in_code)
        g_string_append(out, "```\n");
}

char *outline_write_section(const char *section, const char *text, Language language)
{
    g_autofree char *label = outline_label(section, language);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "\n## %s\n%s", label, text_is_blank(text) ? "" : "\n");
    add_prose(out, text);
    return g_string_free(out, FALSE);
}

char *outline_write(const json_t *outline, Language language)
{
    static const char *const sections[] = {"charter", "rules", "members"};
    GString *out = g_string_new(NULL);
    if (!text_is_blank(json_text(outline, "front")))
        g_string_printf(out, "---\n%s---\n", json_text(outline, "front"));
    g_autofree char *name = one_line(json_text_or_empty(outline, "name"));
    g_string_append_printf(out, "# %s\n", name);
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autofree char *section =
            outline_write_section(sections[i], json_text_or_empty(outline, sections[i]), language);
        g_string_append(out, section);
    }
    json_each (member, json_object_get(outline, "members")) {
        g_autofree char *text = outline_write_member(member, language);
        g_string_append(out, text);
    }
    return g_string_free(out, FALSE);
}
