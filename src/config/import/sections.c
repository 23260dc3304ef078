#include "config/import/sections.h"

#include "base/error.h"
#include "config/origin.h"

#define MARKER "<!--\\s*(SECTION|AGENTS|HUMAN):(START|END)\\b([^>]*?)-->"

static json_t *attributes_of(const char *text)
{
    g_autoptr(GRegex) attribute = g_regex_new("(\\w+)\\s*=\\s*(?|\"([^\"]*)\"|'([^']*)'|(\\S+))", 0, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(attribute, text, 0);
    json_t *attributes = json_object();
    for (guint i = 1; i + 1 < g_strv_length(parts); i += 3)
        json_set_text(attributes, parts[i], parts[i + 1]);
    return attributes;
}

static void add_ids(json_t *roster, const char *text)
{
    g_auto(GStrv) ids = g_regex_split_simple("[^\\w-]+", text, 0, 0);
    for (char **id = ids; *id; id++)
        if (**id && !json_has_text(roster, *id))
            json_append_text(roster, *id);
}

static json_t *innermost(const json_t *open)
{
    return json_array_get(open, json_array_size(open) - 1);
}

/* FALSE where it closes what is not the innermost section. */
static gboolean take_section(json_t *file, json_t *open, gboolean starts, const char *rest)
{
    g_autoptr(json_t) section = attributes_of(rest);
    const char *id = json_text(section, "id");
    if (!starts)
        return (!id || json_text_is(innermost(open), "id", id)) &&
               json_array_remove(open, json_array_size(open) - 1) == 0;
    json_set_text(section, "parent", json_text(innermost(open), "id"));
    json_set_text(section, "text", "");
    json_array_append(open, section);
    return json_object_set(json_object_get(file, "sections"), id, section) == 0;
}

json_t *sections_read(const char *path, GError **error)
{
    g_autofree char *text = typed_file(path, error);
    if (!text)
        return NULL;
    g_autoptr(json_t) file = json_pack("{s[] s[] s{}}", "AGENTS", "HUMAN", "sections");
    g_autoptr(json_t) open = json_array();
    /* Text, then a marker's kind, its START or END and the rest of it, then text again. */
    g_auto(GStrv) parts = g_regex_split_simple(MARKER, text, G_REGEX_DOTALL, 0);
    int line = 1;
    for (char **part = parts; part[0]; part += 4) {
        g_autofree char *longer = g_strconcat(json_text_or_empty(innermost(open), "text"), part[0], NULL);
        json_set_text(innermost(open), "text", longer);
        line += line_at(part[0], strchr(part[0], '\0')) - 1;
        if (!part[1] || !part[2] || !part[3])
            break;
        if (!g_str_equal(part[1], "SECTION")) {
            add_ids(json_object_get(file, part[1]), part[3]);
        } else if (!take_section(file, open, g_str_equal(part[2], "START"), part[3])) {
            fail_at(error, path, line,
                    _("This marker has no id, or ends a section that is not the open one."));
            return NULL;
        }
    }
    return g_steal_pointer(&file);
}
