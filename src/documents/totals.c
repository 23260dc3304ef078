#include "documents/totals.h"

static const char *const SURE[] = {"合计", "总计",     "小计",      "共计",       "合計", "總計",
                                   "小計", "subtotal", "sub-total", "grandtotal", NULL};
static const char *const IF_LAST[] = {"total", "totals", "sum", "summe", "gesamt", "汇总", NULL};
static const char *const COMPANIONS[] = {"average", "mean", "max",    "min",    "平均",
                                         "平均值",  "均值", "最大值", "最小值", NULL};

/* Without spaces, and without a colon or a bracket and what follows it: 合　计（元）： is 合计. */
static Cell bare_label(Cell cell, char bare[LONGEST_LABEL])
{
    guint size = 0;
    for (const char *at = cell.text, *end = at + MIN(cell.size, LONGEST_LABEL); at < end; at++) {
        gboolean wide = (guchar)*at >= 0xE3 && end - at >= 3;
        if (*at == ':' || *at == '(' || (wide && (!memcmp(at, "：", 3) || !memcmp(at, "（", 3))))
            break;
        if (wide && !memcmp(at, "\u3000", 3))
            at += 2;
        else if (*at != ' ')
            bare[size++] = *at;
    }
    return (Cell){.text = bare, .size = size};
}

static TotalKind kind_of_label(Cell cell)
{
    char text[LONGEST_LABEL];
    Cell label = g_ascii_isdigit(*cell.text) ? (Cell){0} : bare_label(cell, text);
    return cell_is_one_of(label, SURE)         ? TOTAL_SURE
           : cell_is_one_of(label, IF_LAST)    ? TOTAL_IF_LAST
           : cell_is_one_of(label, COMPANIONS) ? TOTAL_COMPANION
                                               : TOTAL_NONE;
}

/* "North Total" under rows of North, as a spreadsheet's subtotals are labelled. */
static gboolean names_group(Cell label, const Group *group)
{
    if (!group->size || label.size <= group->size || memcmp(label.text, group->label, group->size) != 0)
        return FALSE;
    TotalKind kind =
        kind_of_label((Cell){.text = label.text + group->size, .size = label.size - group->size});
    return kind == TOTAL_SURE || kind == TOTAL_IF_LAST;
}

typedef struct {
    guint figures, words, blanks;
} Contents;

static Contents contents_after(const Row *row, guint first)
{
    Contents contents = {0};
    for (guint i = first + 1; i < row->count; i++) {
        Parsed parsed;
        cell_parse(row->cells[i], CLUE_NONE, &parsed);
        if (parsed.kind == KIND_NUMBER || (parsed.cell.size && *parsed.cell.text == '='))
            contents.figures++;
        else if (parsed.kind == KIND_DATE || (parsed.kind == KIND_TEXT && !kind_of_label(parsed.cell)))
            contents.words++;
        else
            contents.blanks++;
    }
    return contents;
}

TotalKind total_kind(const Row *row, guint first, const Group *group)
{
    Cell label = row_cell(row, first);
    TotalKind kind = kind_of_label(label);
    if (!kind && !names_group(label, group))
        return TOTAL_NONE;
    Contents contents = contents_after(row, first);
    if (!contents.figures)
        return TOTAL_NONE;
    if (contents.words)
        return kind == TOTAL_SURE ? TOTAL_IF_LAST : TOTAL_NONE;
    /* One row of Colgate may be followed by one of Colgate Total. */
    return kind ?: group->rows > 1 || contents.blanks ? TOTAL_SURE : TOTAL_NONE;
}

void group_add(Group *group, Cell label)
{
    if (label.size == group->size && memcmp(label.text, group->label, label.size) == 0) {
        group->rows++;
        return;
    }
    group->size = label.size <= LONGEST_LABEL ? label.size : 0;
    memcpy(group->label, label.text, group->size);
    group->rows = 1;
}
