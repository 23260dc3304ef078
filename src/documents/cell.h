/* One cell's text as a number, a date or a blank. Nothing here allocates or knows of other cells: a spelling
 * with two readings is read as the caller says, and flagged. */
#pragma once

#include <glib.h>

/* `text` is valid UTF-8 and need not end with a NUL. It is borrowed. */
typedef struct {
    const char *text;
    guint size;
    gboolean native; /* a number that the format itself typed, so its point is a decimal point */
} Cell;

/* What a spelling shows of its column's convention: the decimal mark, or the order of day and month. */
typedef enum {
    CLUE_NONE,
    CLUE_POINT,
    CLUE_COMMA,
    CLUE_DAY_FIRST = CLUE_POINT,
    CLUE_MONTH_FIRST = CLUE_COMMA,
    CLUE_AMBIGUOUS,
    CLUE_COUNT,
} Clue;

typedef struct {
    double value;
    const char *unit;  /* a currency's sign or code, "%", a unit of measure, or NULL; never freed */
    gboolean measured; /* it is a unit of measure */
    Clue clue;
    int digits;         /* how many, where the text is nothing but digits */
    gboolean id;        /* digits that a number would not keep: leading zeros, or too many */
    gboolean respelled; /* written otherwise than programs write numbers */
} Number;

typedef struct {
    int year, month, day;
    int seconds; /* since midnight */
    int microseconds;
    int offset; /* minutes east of UTC */
    gboolean timed, zoned;
    gboolean real; /* not so for 30 February */
    Clue clue;
} Date;

typedef enum {
    KIND_BLANK,
    KIND_PLACEHOLDER, /* blank among numbers or dates, but a possible word in text: None, NA, 无 */
    KIND_TEXT,
    KIND_NUMBER,
    KIND_DATE,
} CellKind;

typedef struct {
    CellKind kind;
    guint size; /* before trimming */
    Cell cell;  /* trimmed */
    union {
        Number number;
        Date date;
    };
} Parsed;

enum {
    DATE_TEXT_SIZE = 32,
    NUMBER_TEXT_SIZE = G_ASCII_DTOSTR_BUF_SIZE,
};

Cell cell_trim(Cell cell);

/* Ignores ASCII case. `words` ends with NULL. */
gboolean cell_is_one_of(Cell cell, const char *const *words);

void cell_parse(Cell cell, Clue convention, Parsed *parsed);

/* A short cut to what number_parse gives for most numbers: -12.5, with one reading and no leading zero. */
gboolean number_parse_plain(Cell cell, Number *number);

/* These two take text whose full-width forms are narrowed. */
gboolean number_parse(const char *text, Clue decimal, Number *number);
gboolean date_parse(const char *text, Clue order, Date *date);

/* With fifteen digits, which hides the noise of binary fractions. Returns `text`. */
char *number_format(double value, char text[NUMBER_TEXT_SIZE]);

/* The same, with more digits where fifteen would change the value. */
char *number_format_exactly(double value, char text[NUMBER_TEXT_SIZE]);

/* 20260305, or a spreadsheet's 46086, as a date. */
gboolean date_from_digits(const Number *number, Date *date);
void date_to_utc(Date *date);

/* Returns the length. */
guint date_format(const Date *date, gboolean with_time, char text[DATE_TEXT_SIZE]);
