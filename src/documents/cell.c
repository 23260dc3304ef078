#include "documents/cell.h"

enum {
    LONGEST_VALUE = 96, /* bytes; anything longer is text */
    LONGEST_BLANK = 6,
};

static gboolean is_space(gunichar c)
{
    return g_unichar_isspace(c) || c == 0x200B || c == 0xFEFF;
}

static gboolean is_visible_ascii(char c)
{
    return (signed char)c > ' ';
}

Cell cell_trim(Cell cell)
{
    const char *end = cell.text + cell.size;
    while (cell.text < end && !is_visible_ascii(*cell.text) && is_space(g_utf8_get_char(cell.text)))
        cell.text = g_utf8_next_char(cell.text);
    while (cell.text < end && !is_visible_ascii(end[-1]) && is_space(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    cell.size = end - cell.text;
    return cell;
}

gboolean cell_is_one_of(Cell cell, const char *const *words)
{
    for (; cell.size && *words; words++)
        if ((**words | 0x20) == (*cell.text | 0x20) && strlen(*words) == cell.size &&
            g_ascii_strncasecmp(*words, cell.text, cell.size) == 0)
            return TRUE;
    return FALSE;
}

static CellKind kind_of_word(Cell cell)
{
    static const char *const blanks[] = {"null", "n/a", "#n/a", "\\N", "-", "--", "—", "——", "–", "－", NULL};
    static const char *const placeholders[] = {"na", "n.a.", "nan", "nat",  "none", "nil",  "?", "/",
                                               ".",  "---",  "无",  "暂无", "空",   "缺失", NULL};
    if (cell.size > LONGEST_BLANK)
        return KIND_TEXT;
    /* Nan is a name. */
    if (!cell.size || cell_is_one_of(cell, blanks) || (cell.size == 3 && !memcmp(cell.text, "NaN", 3)))
        return KIND_BLANK;
    return cell_is_one_of(cell, placeholders) ? KIND_PLACEHOLDER : KIND_TEXT;
}

static gunichar narrow_character(gunichar c)
{
    if (c >= 0xFF01 && c <= 0xFF5E)
        return c - 0xFF01 + '!';
    if (c == 0x2212 || c == 0x2013)
        return '-';
    if (c == 0x2019)
        return '\'';
    return g_unichar_isspace(c) ? ' ' : c;
}

/* Returns whether there is a digit. */
static gboolean narrow(Cell cell, char *out)
{
    gboolean digit = FALSE;
    for (const char *at = cell.text, *end = at + cell.size; at < end;) {
        if ((signed char)*at > 0) {
            *out++ = *at++;
        } else {
            out += g_unichar_to_utf8(narrow_character(g_utf8_get_char(at)), out);
            at = g_utf8_next_char(at);
        }
        digit |= out[-1] >= '0' && out[-1] <= '9';
    }
    *out = '\0';
    return digit;
}

void cell_parse(Cell cell, Clue convention, Parsed *parsed)
{
    parsed->size = cell.size;
    if (number_parse_plain(cell, &parsed->number)) {
        parsed->cell = cell;
        parsed->kind = KIND_NUMBER;
        return;
    }
    parsed->cell = cell_trim(cell);
    char text[LONGEST_VALUE + 1];
    if (parsed->cell.size > LONGEST_VALUE || !narrow(parsed->cell, text)) {
        parsed->kind = kind_of_word(parsed->cell);
    } else if (number_parse(text, cell.native ? CLUE_POINT : convention, &parsed->number)) {
        parsed->kind = KIND_NUMBER;
        parsed->number.respelled |= strlen(text) != cell.size;
        if (cell.native && parsed->number.clue == CLUE_AMBIGUOUS)
            parsed->number.clue = CLUE_POINT;
    } else {
        parsed->kind = date_parse(text, convention, &parsed->date) ? KIND_DATE : KIND_TEXT;
    }
}
