/* Dates as people write them: 2026/3/5, 2026年3月5日, 5 Mar 2026, 03/25/2026, each with or without a time. */
#include "documents/cell.h"

enum {
    SECONDS_PER_DAY = 86400,
    SERIAL_ORIGIN = 693594, /* 1899-12-30, from which spreadsheets count, as GDate counts */
    SERIAL_2000 = 36526,
    SERIAL_2050 = 54789,
    FIRST_SHORT_YEAR = 69, /* as in POSIX: 69 is 1969, and 68 is 2068 */
};

static const char *const MONTHS[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const WEEKDAYS[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

/* One of a date's three parts. A month's name has no digits. */
typedef struct {
    int value, digits;
} Part;

static gboolean take(const char **at, const char *word)
{
    if ((**at | 0x20) != (*word | 0x20) || g_ascii_strncasecmp(*at, word, strlen(word)))
        return FALSE;
    *at += strlen(word);
    return TRUE;
}

static void skip_spaces(const char **at)
{
    while (**at == ' ' || **at == ',')
        ++*at;
}

static int take_digits(const char **at, int most, int *value)
{
    int count = 0;
    for (*value = 0; count < most && g_ascii_isdigit(**at); count++)
        *value = *value * 10 + *(*at)++ - '0';
    return count;
}

/* Counts from 1. Three letters or more may stand for a name. */
static int take_name(const char **at, const char *const *names)
{
    gsize length = 0;
    while (g_ascii_isalpha((*at)[length]))
        length++;
    for (int i = 0; length >= 3 && names[i]; i++)
        if (g_ascii_strncasecmp(*at, names[i], length) == 0) {
            *at += length + ((*at)[length] == '.');
            return i + 1;
        }
    return 0;
}

static gboolean take_part(const char **at, Part *part)
{
    part->digits = take_digits(at, 4, &part->value);
    if (!part->digits)
        return (part->value = take_name(at, MONTHS)) > 0;
    if (g_ascii_isalpha(**at))
        (void)(take(at, "st") || take(at, "nd") || take(at, "rd") || take(at, "th"));
    return part->digits != 3 && !g_ascii_isdigit(**at);
}

/* Returns the mark between two parts: '年' counts as 'y', and spaces alone as ' '. */
static char take_mark(const char **at, const char *chinese)
{
    skip_spaces(at);
    char mark = ' ';
    if (**at == '-' || **at == '/' || **at == '.')
        mark = *(*at)++;
    else if (take(at, chinese))
        mark = 'y';
    skip_spaces(at);
    return mark;
}

static gboolean set_day(Date *date, Part year, Part month, Part day)
{
    date->year = year.value + (year.digits == 4 ? 0 : year.value < FIRST_SHORT_YEAR ? 2000 : 1900);
    date->month = month.value;
    date->day = day.value;
    date->real = month.value <= 12 && day.value <= 31 && g_date_valid_dmy(day.value, month.value, date->year);
    return year.digits >= 2 && month.digits <= 2 && day.digits && day.digits <= 2;
}

static gboolean arrange(const Part parts[3], char mark, Clue order, Date *date)
{
    Part first = parts[0], second = parts[1], third = parts[2];
    if (first.digits && second.digits && mark == ' ')
        return FALSE;
    if (first.digits == 4 || mark == 'y')
        return set_day(date, first, second, third);
    if (!first.digits || !second.digits)
        return first.digits ? set_day(date, third, second, first) : set_day(date, third, first, second);
    /* 1.2.10 and 10-2-11 are as likely to be codes. */
    if (third.digits != 4 && mark != '/')
        return FALSE;
    /* 25/3/26 could start with its year, so it proves nothing. */
    if (second.value > 12)
        date->clue = CLUE_MONTH_FIRST;
    else if (first.value > 12 && third.digits == 4)
        date->clue = CLUE_DAY_FIRST;
    else if (first.value != second.value)
        date->clue = CLUE_AMBIGUOUS;
    if ((date->clue == CLUE_AMBIGUOUS ? order : date->clue) == CLUE_MONTH_FIRST)
        return set_day(date, third, first, second);
    return set_day(date, third, second, first);
}

static gboolean take_day(const char **at, Clue order, Date *date)
{
    Part parts[3];
    if (take_name(at, WEEKDAYS))
        skip_spaces(at);
    if (!take_part(at, &parts[0]))
        return FALSE;
    char mark = take_mark(at, "年");
    if (!take_part(at, &parts[1]) || (take_mark(at, "月") != mark && parts[0].digits && parts[1].digits) ||
        !take_part(at, &parts[2]))
        return FALSE;
    if (mark == 'y') {
        skip_spaces(at);
        (void)(take(at, "日") || take(at, "号"));
    }
    return arrange(parts, mark, order, date);
}

static void take_zone(const char **at, Date *date)
{
    date->zoned = take(at, "Z") || take(at, "UTC") || take(at, "GMT");
    if ((**at != '+' && **at != '-') || !g_ascii_isdigit((*at)[1]))
        return;
    int sign = *(*at)++ == '-' ? -1 : 1;
    int hours, minutes;
    take_digits(at, 2, &hours);
    take(at, ":");
    take_digits(at, 2, &minutes);
    date->offset = sign * (hours * 60 + minutes);
    date->zoned = TRUE;
}

static void take_fraction(const char **at, Date *date)
{
    for (int digits = take_digits(at, 6, &date->microseconds); digits < 6; digits++)
        date->microseconds *= 10;
    *at += strspn(*at, "0123456789");
}

static gboolean take_time(const char **at, Date *date)
{
    gboolean morning = take(at, "上午"), afternoon = take(at, "下午");
    int hours, minutes, seconds = 0;
    skip_spaces(at);
    if (!take_digits(at, 2, &hours) || !(take(at, ":") || take(at, "时") || take(at, "点")) ||
        !take_digits(at, 2, &minutes))
        return FALSE;
    if ((take(at, ":") || take(at, "分")) && take_digits(at, 2, &seconds) &&
        (take(at, ".") || take(at, "秒")))
        take_fraction(at, date);
    skip_spaces(at);
    morning |= take(at, "am");
    afternoon |= take(at, "pm");
    if ((morning || afternoon) && hours <= 12)
        hours = hours % 12 + 12 * afternoon;
    skip_spaces(at);
    take_zone(at, date);
    date->timed = TRUE;
    date->seconds = (hours * 60 + minutes) * 60 + seconds;
    date->real &= hours < 24 && minutes < 60 && seconds < 60;
    return TRUE;
}

gboolean date_parse(const char *text, Clue order, Date *date)
{
    *date = (Date){0};
    if (!take_day(&text, order, date))
        return FALSE;
    skip_spaces(&text);
    if ((take(&text, "星期") || take(&text, "周")) && *text & 0x80)
        text = g_utf8_next_char(text);
    skip_spaces(&text);
    if (!*text)
        return TRUE;
    take(&text, "T");
    return take_time(&text, date) && !*text;
}

gboolean date_from_digits(const Number *number, Date *date)
{
    if (number->digits == 5 && number->value >= SERIAL_2000 && number->value < SERIAL_2050) {
        GDate day = {0};
        g_date_set_julian(&day, (guint32)number->value + SERIAL_ORIGIN);
        *date = (Date){g_date_get_year(&day), g_date_get_month(&day), g_date_get_day(&day), .real = TRUE};
        return TRUE;
    }
    if (number->digits != 8 || number->value < 19000101 || number->value > 21001231)
        return FALSE;
    int digits = (int)number->value;
    *date = (Date){0};
    set_day(date, (Part){digits / 10000, 4}, (Part){digits / 100 % 100, 2}, (Part){digits % 100, 2});
    return date->real;
}

void date_to_utc(Date *date)
{
    g_autoptr(GDateTime) midnight = g_date_time_new_utc(date->year, date->month, date->day, 0, 0, 0);
    g_autoptr(GDateTime) utc = g_date_time_add_seconds(midnight, date->seconds - date->offset * 60.0);
    if (!utc)
        return;
    g_date_time_get_ymd(utc, &date->year, &date->month, &date->day);
    date->seconds = (int)(g_date_time_difference(utc, midnight) / G_TIME_SPAN_SECOND + 5L * SECONDS_PER_DAY) %
                    SECONDS_PER_DAY;
    date->offset = 0;
}

/* printf would take a third of the time that loading a column of dates does. */
static char *put_digits(char *at, int value, int count, char after)
{
    for (int i = count - 1; i >= 0; i--, value /= 10)
        at[i] = (char)('0' + value % 10);
    at[count] = after;
    return at + count + 1;
}

guint date_format(const Date *date, gboolean with_time, char text[DATE_TEXT_SIZE])
{
    char *at = put_digits(text, date->year, 4, '-');
    at = put_digits(at, date->month, 2, '-');
    at = put_digits(at, date->day, 2, ' ');
    if (with_time && date->timed) {
        at = put_digits(at, date->seconds / 3600, 2, ':');
        at = put_digits(at, date->seconds / 60 % 60, 2, ':');
        at = put_digits(at, date->seconds % 60, 2, '.');
        if (date->microseconds)
            at = put_digits(at, date->microseconds, 6, ' ');
    }
    at[-1] = '\0';
    return at - 1 - text;
}
