#include "memory/chunks.h"

/* In bytes, which is fair to both languages: 1,500 hold about 250 English words or 500 Chinese characters. */
enum {
    ENOUGH = 200,
    LONGEST = 1500,
    LONGEST_TITLE = 200,
};

typedef struct {
    GArray *chunks;
    Cutting cutting;
    Chunk open;  /* its text is NULL between chunks */
    Chunk place; /* the line being read, with the title in force */
    gboolean has_body, follows_blank;
} Cutter;

static void close_chunk(Cutter *cutter)
{
    if (cutter->open.text)
        g_array_append_val(cutter->chunks, cutter->open);
    cutter->open.text = NULL;
    cutter->has_body = FALSE;
}

static gsize whole_characters(const char *text, gsize most)
{
    while ((text[most] & 0xc0) == 0x80)
        most--;
    return most;
}

/* Where to cut a line that is longer than `most`. */
static gsize cut_point(const char *text, gsize most)
{
    static const char *const stops[] = {"。", ". ", "；", "，", " "};
    for (gsize i = 0; i < G_N_ELEMENTS(stops); i++) {
        const char *stop = g_strrstr_len(text + most / 2, (gssize)(most / 2), stops[i]);
        if (stop)
            return (gsize)(stop - text) + strlen(stops[i]);
    }
    return whole_characters(text, most);
}

static void extend(Cutter *cutter, const char *text, gsize length)
{
    if (!cutter->open.text) {
        cutter->open = cutter->place;
        cutter->open.text = text;
    }
    cutter->open.length = (gsize)(text + length - cutter->open.text);
}

/* A line that must be cut is cut evenly, so that no scrap is left over. */
static void add_line(Cutter *cutter, const char *text, gsize length)
{
    gboolean overfills = cutter->open.text && text + length - cutter->open.text > LONGEST;
    if (overfills && (cutter->has_body || text - cutter->open.text > ENOUGH))
        close_chunk(cutter);
    while (length > LONGEST) {
        gsize piece = cut_point(text, MIN(LONGEST, length / 2 + ENOUGH));
        extend(cutter, text, piece);
        close_chunk(cutter);
        text += piece;
        length -= piece;
    }
    extend(cutter, text, length);
}

static gboolean is_title(const Cutter *cutter, const char *line)
{
    if (cutter->cutting == CUT_TABLE)
        return cutter->place.line == 1;
    return (*line == '#' && line[strspn(line, "#")] == ' ') || strncmp(line, "[p. ", strlen("[p. ")) == 0;
}

static gboolean starts_anew(const Cutter *cutter, const char *line)
{
    if (cutter->cutting == CUT_NOTES)
        return cutter->follows_blank || ((*line == '-' || *line == '*') && line[1] == ' ');
    return cutter->follows_blank && cutter->has_body && cutter->open.length >= ENOUGH;
}

static void take_line(Cutter *cutter, const char *line, gsize length)
{
    gboolean is_heading = is_title(cutter, line);
    if (is_heading ? cutter->has_body : starts_anew(cutter, line))
        close_chunk(cutter);
    if (is_heading) {
        gsize marks = strspn(line, "# ");
        cutter->place.title = line + marks;
        cutter->place.title_length = whole_characters(line + marks, MIN(length - marks, LONGEST_TITLE));
    }
    if (is_heading && cutter->cutting == CUT_NOTES)
        return;
    add_line(cutter, line, length);
    cutter->has_body |= !is_heading;
}

GArray *chunks_of(const char *text, Cutting cutting)
{
    Cutter cutter = {g_array_new(FALSE, FALSE, sizeof(Chunk)), cutting, .place = {.line = 1, .title = ""}};
    for (const char *line = text; *line; cutter.place.line++) {
        gsize length = strcspn(line, "\n");
        gboolean is_blank = strspn(line, " \t\r") == length;
        if (!is_blank)
            take_line(&cutter, line, length);
        cutter.follows_blank = is_blank;
        line += length + (line[length] == '\n');
    }
    close_chunk(&cutter);
    return cutter.chunks;
}
