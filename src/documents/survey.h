/* What a column is, judged from all of its cells: its type, and how its spellings are to be read. */
#pragma once

#include "documents/cell.h"
#include "documents/source.h"
#include "documents/tables.h"

enum {
    MOST_UNITS = 8
};

/* How a column's cells are read. */
typedef struct {
    ColumnType type;
    Clue convention; /* for ambiguous numbers or dates; CLUE_NONE where nothing decides */
    gboolean times;  /* some time is not midnight */
    gboolean to_utc; /* the offsets differ */
} Rule;

typedef struct {
    gint64 cells;
    gboolean clues[CLUE_COUNT];
    gint64 line; /* of the first ambiguous cell */
    char text[100];
} Evidence;

/* Starts zeroed, and holds nothing to free. */
typedef struct {
    Evidence numbers, dates;
    gint64 words, codes; /* codes are the words that end with a digit */
    gint64 digits_only, digit_dates;
    int fewest_digits, most_digits;
    gboolean ids, prefixed, suffixed;
    gboolean fractions, bare_above_one, measured;
    const char *units[MOST_UNITS];
    gboolean times, zoned, offsets_differ;
    int offset;
} Survey;

void survey_add(Survey *survey, const Parsed *parsed, gint64 line);

/* Fills a rule for each of the named columns. `point` says that the format implies a decimal point. */
void survey_decide(const Source *source, const Survey *surveys, const GPtrArray *names, gboolean point,
                   Rule *rules);

/* Whether they read every cell alike. */
gboolean rules_agree(const Rule *a, const Rule *b);

/* Fails, naming the setting that is needed, where the rule leaves a cell with two readings. */
gboolean survey_is_settled(const Source *source, const Survey *survey, const Rule *rule, GError **error);

/* How many bytes of C1024 or INV-7 are the letters; 0 for any other shape. */
guint id_prefix_length(Cell cell);
