/* Reads a team file line by line. Text that it cannot place is a mistake, because a field that was mistyped
 * and taken for prose would leave a member with tools that the user meant to take away. */
#include "config/team/outline.h"

#include "base/error.h"

enum {
    MOST_MEMBERS = 100,
    MOST_MISTAKES = 50,
};

static const char *const sections[] = {"charter", "rules", "members", NULL};

typedef struct {
    json_t *outline;
    json_t *mistakes;
    int line;
    gboolean is_in_members;
    json_t *member; /* the latest */
    json_t *owner;  /* the outline or a member, whose `key` is being read; NULL drops the text */
    const char *key;
    gboolean is_under_heading; /* the field began with a heading, so its own bullets need no indent */
    GString *text;
    GRegex *heading, *field;
} Reader;

static void end_text(Reader *reader)
{
    json_set_text(reader->owner, reader->key, g_strstrip(reader->text->str));
    g_string_truncate(reader->text, 0);
    reader->owner = NULL;
}

static void begin_text(Reader *reader, json_t *owner, const char *key, const char *label)
{
    end_text(reader);
    json_t *lines = json_object_get(owner, "lines");
    if (json_object_get(lines, key))
        mistakes_add(reader->mistakes, reader->line, _("“%s” is given twice. The first is on line %d."),
                     label, outline_line(owner, key));
    json_object_set_new(lines, key, json_integer(reader->line));
    reader->owner = owner;
    reader->key = key;
    /* What stands under the title opens the charter. */
    if (!text_is_blank(json_text(owner, key)))
        g_string_printf(reader->text, "%s\n", json_text(owner, key));
}

static void refuse_label(Reader *reader, const char *const *keys, const char *label, const char *sentence)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (; *keys; keys++)
        g_ptr_array_add(labels, outline_label(*keys, text_language(label)));
    g_ptr_array_add(labels, NULL);
    mistakes_add(reader->mistakes, reader->line, sentence, label,
                 text_nearest(label, (const char *const *)labels->pdata));
    end_text(reader);
}

static void begin_section(Reader *reader, const char *label)
{
    const char *key = outline_key(sections, label);
    if (key)
        begin_text(reader, reader->outline, key, label);
    else
        refuse_label(
            reader, sections, label,
            _("There is no section “%s”. Did you mean “%s”? A heading inside a section starts with ###."));
    reader->is_in_members = g_strcmp0(key, "members") == 0;
    reader->member = NULL;
    if (reader->is_in_members)
        reader->owner = NULL;
}

static void begin_member(Reader *reader, const char *name)
{
    end_text(reader);
    json_t *members = json_object_get(reader->outline, "members");
    reader->member = json_pack("{ss s{si}}", "name", name, "lines", "name", reader->line);
    reader->key = NULL;
    reader->is_under_heading = FALSE;
    json_array_append_new(members, reader->member);
    if (json_array_size(members) > MOST_MEMBERS)
        mistakes_add(reader->mistakes, reader->line, _("A team has at most %d members."), MOST_MEMBERS);
}

static void begin_field(Reader *reader, const char *label, gboolean is_heading)
{
    const char *key = outline_key(member_fields, label);
    if (key)
        begin_text(reader, reader->member, key, label);
    else
        refuse_label(
            reader, member_fields, label,
            _("A member has no “%s”. Did you mean “%s”? If this goes on from the line above, indent it."));
    reader->key = key ? key : "";
    reader->is_under_heading = is_heading;
}

static void note_line(const Reader *reader, const char *key, int line)
{
    json_object_set_new(json_object_get(reader->outline, "lines"), key, json_integer(line));
}

static void take_title(const Reader *reader, const char *title)
{
    json_set_text(reader->outline, "name", title);
    note_line(reader, "title", reader->line);
}

static gboolean read_heading(Reader *reader, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->heading, line, 0, &match))
        return FALSE;
    gsize depth = strspn(line, "#");
    g_autofree char *label = g_match_info_fetch(match, 1);
    if (depth == 1 && !json_object_get(reader->outline, "name"))
        take_title(reader, label);
    else if (depth <= 2)
        begin_section(reader, label);
    else if (depth == 3 && reader->is_in_members)
        begin_member(reader, label);
    else if (depth == 4 && reader->member)
        begin_field(reader, label, TRUE);
    else
        return FALSE;
    return TRUE;
}

static gboolean read_field(Reader *reader, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!reader->member || !g_regex_match(reader->field, line, 0, &match))
        return FALSE;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    if (reader->is_under_heading && !outline_key(member_fields, parts[1]))
        return FALSE;
    begin_field(reader, parts[1], FALSE);
    g_string_append_printf(reader->text, "%s\n", parts[2]);
    return TRUE;
}

static void read_text(Reader *reader, const char *line)
{
    gboolean is_astray = reader->member && !reader->key;
    if (is_astray && !text_is_blank(line)) {
        mistakes_add(reader->mistakes, reader->line,
                     _("This text belongs to no field. Write it as, for instance: - Duties: ..."));
        reader->key = "";
    }
    gsize indent = reader->member ? MIN(strspn(line, " \t"), 2) : 0;
    g_string_append_printf(reader->text, "%s\n", line + indent);
}

static gboolean keep_line_ends(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer unused)
{
    g_autofree char *comment = g_match_info_fetch(match, 0);
    for (const char *at = comment; (at = strchr(at, '\n')); at++)
        g_string_append_c(out, '\n');
    return FALSE;
}

static GStrv lines_without_comments(const char *text)
{
    g_autoptr(GRegex) comment =
        g_regex_new("^<!--.*?(?:-->|\\z)", G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bare = g_regex_replace_eval(comment, text, -1, 0, 0, keep_line_ends, NULL, NULL);
    return g_strsplit(bare ? bare : text, "\n", -1);
}

/* Returns how many lines it takes. */
static int read_front_matter(Reader *reader, GStrv lines)
{
    if (!lines[0] || !g_str_equal(g_strchomp(lines[0]), "---"))
        return 0;
    g_autoptr(GString) front = g_string_new(NULL);
    for (int i = 1; lines[i]; i++) {
        if (g_str_equal(g_strchomp(lines[i]), "---")) {
            json_set_text(reader->outline, "front", front->str);
            return i + 1;
        }
        g_string_append_printf(front, "%s\n", lines[i]);
    }
    mistakes_add(reader->mistakes, 1, _("The settings that start here need a line \"---\" after them."));
    return 0;
}

static void read_lines(Reader *reader, GStrv lines)
{
    int fence = 0; /* the line at which the block of code opened */
    int first = read_front_matter(reader, lines);
    note_line(reader, "body", first + 1);
    for (int i = first; lines[i] && json_array_size(reader->mistakes) < MOST_MISTAKES; i++) {
        reader->line = i + 1;
        if (g_str_has_prefix(lines[i], "```"))
            fence = fence ? 0 : reader->line;
        if (fence || !(read_heading(reader, lines[i]) || read_field(reader, lines[i])))
            read_text(reader, lines[i]);
    }
    end_text(reader);
    if (fence)
        mistakes_add(reader->mistakes, fence, _("The block of code that starts here is never closed."));
}

json_t *outline_read(const char *text, json_t *mistakes)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GRegex) heading =
        g_regex_new("^#{1,4}+(?:\\s+|(?=\\p{Han}))\\**(\\S.{0,200}?)[\\s*#:：]*$", 0, 0, NULL);
    g_autoptr(GRegex) field = g_regex_new(
        "^ ?(?:[-*+]\\s*)?\\**(\\p{L}[\\p{L} _()-]{0,24}?)\\**\\s*[:：](?!//)(?:\\*\\*)?\\s*(.*)$", 0, 0,
        NULL);
    json_t *outline = json_pack("{s{} s[]}", "lines", "members");
    Reader reader = {outline,         mistakes,           .owner = outline, .key = "charter",
                     .text = pending, .heading = heading, .field = field};
    g_auto(GStrv) lines = lines_without_comments(text);
    read_lines(&reader, lines);
    return outline;
}
