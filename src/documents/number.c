/* Numbers as people write them: -¥1,234.50, 1.234,5 €, (12), 1.2万, 15%. */
#include "documents/cell.h"

#include <math.h>

enum {
    MOST_EXACT_DIGITS = 15,
    MOST_DIGITS = 100,
    LEAST_PHONE_DIGITS = 8,
};

typedef struct {
    const char *text;
    const char *unit;
    int exponent;
    gboolean point; /* only written where the decimal mark is a point */
} Affix;

/* A longer spelling comes before one that it starts with. */
static const Affix AFFIXES[] = {
    {"%", "%", -2, FALSE},    {"$", "$", 0, FALSE},     {"US$", "$", 0, TRUE},    {"USD", "$", 0, FALSE},
    {"美元", "$", 0, TRUE},   {"美金", "$", 0, TRUE},   {"¥", "¥", 0, TRUE},      {"￥", "¥", 0, TRUE},
    {"元", "¥", 0, TRUE},     {"块", "¥", 0, TRUE},     {"人民币", "¥", 0, TRUE}, {"RMB", "¥", 0, TRUE},
    {"CNY", "¥", 0, TRUE},    {"CN¥", "¥", 0, TRUE},    {"yuan", "¥", 0, TRUE},   {"€", "€", 0, FALSE},
    {"EUR", "€", 0, FALSE},   {"欧元", "€", 0, TRUE},   {"£", "£", 0, TRUE},      {"￡", "£", 0, TRUE},
    {"GBP", "£", 0, FALSE},   {"英镑", "£", 0, TRUE},   {"JPY", "JPY", 0, TRUE},  {"円", "JPY", 0, TRUE},
    {"日元", "JPY", 0, TRUE}, {"HK$", "HKD", 0, TRUE},  {"HKD", "HKD", 0, TRUE},  {"港元", "HKD", 0, TRUE},
    {"港币", "HKD", 0, TRUE}, {"NT$", "TWD", 0, TRUE},  {"R$", "BRL", 0, FALSE},  {"CHF", "CHF", 0, FALSE},
    {"CAD", "CAD", 0, FALSE}, {"AUD", "AUD", 0, FALSE}, {"₹", "₹", 0, TRUE},      {"₩", "₩", 0, TRUE},
    {"₽", "₽", 0, FALSE}, {"Rs.", "₹", 0, TRUE},    {"Rs ", "₹", 0, TRUE},    {"INR", "₹", 0, TRUE},
    {"A$", "AUD", 0, TRUE},   {"AU$", "AUD", 0, TRUE},  {"C$", "CAD", 0, TRUE},   {"CA$", "CAD", 0, TRUE},
    {"NZ$", "NZD", 0, TRUE},  {"NZD", "NZD", 0, TRUE},  {"S$", "SGD", 0, TRUE},   {"SGD", "SGD", 0, TRUE},
    {"AED", "AED", 0, TRUE},  {"ZAR", "ZAR", 0, FALSE}, {"SEK", "SEK", 0, FALSE}, {"KES", "KES", 0, TRUE},
    {"KSh", "KES", 0, TRUE},  {"₦", "₦", 0, TRUE},      {"₱", "₱", 0, TRUE},      {"฿", "฿", 0, TRUE},
    {"千", NULL, 3, TRUE},    {"万", NULL, 4, TRUE},    {"萬", NULL, 4, TRUE},    {"百万", NULL, 6, TRUE},
    {"亿", NULL, 8, TRUE},    {"億", NULL, 8, TRUE},
};

/* Spellings that can end a cell, and their units. */
static const char *const MEASURES[][2] = {
    {"kg", "kg"},      {"公斤", "kg"},   {"千克", "kg"},    {"lbs", "lb"},      {"lb", "lb"},
    {"tonnes", "t"},   {"吨", "t"},      {"t", "t"},        {"litres", "l"},    {"liters", "l"},
    {"升", "l"},       {"L", "l"},       {"gal", "gal"},    {"gallons", "gal"}, {"ml", "ml"},
    {"g", "g"},        {"克", "g"},      {"oz", "oz"},      {"tons", "t"},      {"ft", "ft"},
    {"yd", "yd"},      {"yards", "yd"},  {"mi", "mi"},      {"min", "min"},     {"mins", "min"},
    {"分钟", "min"},   {"boxes", "box"}, {"cases", "case"}, {"bags", "bag"},    {"km", "km"},
    {"公里", "km"},    {"miles", "mi"},  {"米", "m"},       {"metres", "m"},    {"meters", "m"},
    {"只", "pcs"},     {"条", "pcs"},    {"辆", "pcs"},     {"kWh", "kWh"},     {"度", "kWh"},
    {"方", "m³"},      {"hours", "h"},   {"hrs", "h"},      {"小时", "h"},      {"h", "h"},
    {"days", "d"},     {"天", "d"},      {"nights", "d"},   {"晚", "d"},        {"units", "pcs"},
    {"pcs", "pcs"},    {"件", "pcs"},    {"个", "pcs"},     {"台", "pcs"},      {"份", "pcs"},
    {"张", "pcs"},     {"本", "pcs"},    {"kW", "kW"},      {"MWh", "MWh"},     {"m3", "m³"},
    {"m³", "m³"},      {"立方米", "m³"}, {"m2", "m²"},      {"m²", "m²"},       {"㎡", "m²"},
    {"平米", "m²"},    {"平方米", "m²"}, {"sq ft", "ft²"},  {"acres", "acre"},  {"ha", "ha"},
    {"words", "word"}, {"字", "word"},   {"pages", "page"}, {"页", "page"},     {"minutes", "min"},
    {"hr", "h"},       {"课时", "课时"}, {"pts", "pt"},     {"points", "pt"},   {"pax", "人"},
    {"people", "人"},  {"位", "人"},     {"人次", "人"},    {"册", "pcs"},      {"头", "pcs"},
    {"间", "pcs"},     {"支", "pcs"},    {"kgs", "kg"},     {"pallets", "板"},  {"bottles", "瓶"},
};

/* Each of these is a unit of its own. */
#define CLASSIFIERS                                                                                          \
    "斤板筐束包节套杯瓶盒箱袋桶人次亩双单分扎棵株盆枝根片卷捆罐篮车趟场例户家把粒颗尾羽串碗桌票笔匹副对部枚"

static const double POWERS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

typedef struct {
    const char *at;
    char digits[MOST_DIGITS + 16];
    int count;
    int exponent;
    int signs, brackets;
    gboolean negative, point;
} Scan;

/* The runs of digits in 1,234,567.89 and the marks between them. */
typedef struct {
    int lengths[MOST_DIGITS];
    char marks[MOST_DIGITS]; /* marks[i] comes before run i */
    int count;
} Runs;

static gboolean is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static gboolean take_measure(Scan *scan, Number *number)
{
    for (gsize i = 0; scan->count && !number->unit && i < G_N_ELEMENTS(MEASURES); i++)
        if (!g_ascii_strcasecmp(scan->at, MEASURES[i][0])) {
            scan->at += strlen(scan->at);
            number->unit = MEASURES[i][1];
            return number->measured = TRUE;
        }
    if (!scan->count || number->unit || strlen(scan->at) != strlen("扎") ||
        !g_utf8_validate(scan->at, -1, NULL) || !strstr(CLASSIFIERS, scan->at))
        return FALSE;
    number->unit = g_intern_string(scan->at);
    scan->at += strlen(scan->at);
    return number->measured = TRUE;
}

/* The "/kg" of a price. */
static gboolean take_denominator(Scan *scan, const Number *number)
{
    if (!scan->count || !number->unit || *scan->at != '/' || !scan->at[1] || strpbrk(scan->at, "0123456789"))
        return FALSE;
    scan->at += strlen(scan->at);
    return TRUE;
}

static gboolean take_affix(Scan *scan, Number *number)
{
    if (take_measure(scan, number) || take_denominator(scan, number))
        return TRUE;
    for (const Affix *affix = AFFIXES; affix < AFFIXES + G_N_ELEMENTS(AFFIXES); affix++) {
        if ((*affix->text | 0x20) != (*scan->at | 0x20) ||
            g_ascii_strncasecmp(scan->at, affix->text, strlen(affix->text)))
            continue;
        if ((affix->exponent && !scan->count) ||
            (affix->unit && g_strcmp0(number->unit ?: affix->unit, affix->unit)))
            return FALSE;
        scan->at += strlen(affix->text);
        scan->exponent += affix->exponent;
        scan->point |= affix->point;
        number->unit = affix->unit ?: number->unit;
        return TRUE;
    }
    return FALSE;
}

/* Signs, brackets, spaces and units, on either side of the digits. */
static void take_trimmings(Scan *scan, Number *number)
{
    for (char c; (c = *scan->at) && !is_digit(c);) {
        if (c == '-' || (c == '+' && !scan->count) || (c == '(' && !scan->count)) {
            scan->signs++;
            scan->negative = c != '+';
            scan->brackets += c == '(';
            number->respelled |= c != '-' || scan->count;
            scan->at++;
            continue;
        }
        if (c == ' ' || (c == ')' && scan->count)) {
            scan->brackets -= c == ')';
            scan->at++;
        } else if (!take_affix(scan, number)) {
            return;
        }
        number->respelled = TRUE;
    }
}

static void take_runs(Scan *scan, Runs *runs)
{
    const char *at = scan->at;
    int count = 0;
    for (runs->count = 0; count < MOST_DIGITS;) {
        int start = count;
        while (is_digit(*at) && count < MOST_DIGITS)
            scan->digits[count++] = *at++;
        runs->lengths[runs->count++] = count - start;
        if ((*at != '.' && *at != ',' && *at != ' ' && *at != '\'') || !is_digit(at[1]) ||
            runs->count == MOST_DIGITS)
            break;
        runs->marks[runs->count] = *at++;
    }
    scan->at = at + (*at == '.' && runs->count == 1 && !at[1]);
    scan->count = count;
}

/* Whether the first `count` runs are thousands, or India's lakhs. */
static gboolean are_groups(const Scan *scan, const Runs *runs, int count)
{
    if (count > 1 && (runs->lengths[0] < 1 || runs->lengths[0] > 3 || scan->digits[0] == '0'))
        return FALSE;
    for (int i = 1; i < count; i++) {
        gboolean lakh = runs->lengths[i] == 2 && runs->marks[i] == ',' && i < count - 1;
        if (runs->marks[i] != runs->marks[1] || (runs->lengths[i] != 3 && !lakh))
            return FALSE;
    }
    return TRUE;
}

static gboolean place_decimal_mark(Scan *scan, const Runs *runs, Clue decimal, Number *number)
{
    int last = runs->count - 1;
    char mark = runs->marks[last];
    gboolean grouped = are_groups(scan, runs, runs->count);
    gboolean fraction =
        (mark == '.' || mark == ',') && (last == 1 || mark != runs->marks[1]) && are_groups(scan, runs, last);
    if (grouped && fraction) {
        /* Pesos are written $1.234, but no price is $1,234 to three decimals. */
        gboolean dollars = mark == ',' && g_strcmp0(number->unit, "$") == 0;
        number->clue = scan->point || dollars ? CLUE_POINT : CLUE_AMBIGUOUS;
        fraction = (mark == ',') == (decimal == CLUE_COMMA && number->clue == CLUE_AMBIGUOUS);
    } else if (mark == '.' || mark == ',') {
        number->clue = (mark == ',') == fraction ? CLUE_COMMA : CLUE_POINT;
    }
    if (fraction)
        scan->exponent -= runs->lengths[last];
    number->respelled |= !fraction || last > 1 || mark != '.';
    return fraction || grouped;
}

static gboolean take_exponent(Scan *scan)
{
    const char *at = scan->at;
    if ((*at != 'e' && *at != 'E') || !is_digit(at[1 + (at[1] == '+' || at[1] == '-')]))
        return FALSE;
    char *end;
    gint64 exponent = g_ascii_strtoll(at + 1, &end, 10);
    scan->exponent += (int)CLAMP(exponent, -9999, 9999);
    scan->at = end;
    return TRUE;
}

/* Rounds once, so that 1.1万 is exactly 11000. */
static double magnitude(Scan *scan)
{
    if (scan->count > MOST_EXACT_DIGITS || ABS(scan->exponent) >= (int)G_N_ELEMENTS(POWERS)) {
        g_snprintf(scan->digits + scan->count, sizeof scan->digits - scan->count, "e%d", scan->exponent);
        return g_ascii_strtod(scan->digits, NULL);
    }
    gint64 whole = 0;
    for (int i = 0; i < scan->count; i++)
        whole = whole * 10 + (scan->digits[i] - '0');
    return scan->exponent < 0 ? (double)whole / POWERS[-scan->exponent]
                              : (double)whole * POWERS[scan->exponent];
}

gboolean number_parse(const char *text, Clue decimal, Number *number)
{
    *number = (Number){0};
    Scan scan;
    scan.at = text;
    scan.count = scan.exponent = scan.signs = scan.brackets = scan.negative = scan.point = 0;
    Runs runs;
    take_trimmings(&scan, number);
    take_runs(&scan, &runs);
    if (!scan.count)
        return FALSE;
    gboolean scientific = take_exponent(&scan);
    take_trimmings(&scan, number);
    if (*scan.at || scan.signs > 1 || scan.brackets ||
        (runs.count > 1 && !place_decimal_mark(&scan, &runs, decimal, number)))
        return FALSE;
    gboolean phone = *text == '+' && scan.at - text == scan.count + 1 && scan.count >= LEAST_PHONE_DIGITS;
    number->digits = !scientific && (phone || scan.at - text == scan.count) ? scan.count : 0;
    /* Programs write 1.2E3 or 12E+3, so 12E3 is a code. */
    gboolean is_code = scientific && runs.count == 1 && !strpbrk(text, "+-") && strchr(text, 'E');
    number->id =
        phone || is_code || number->digits > MOST_EXACT_DIGITS || (number->digits > 1 && *text == '0');
    number->value = scan.negative ? 0 - magnitude(&scan) : magnitude(&scan);
    return isfinite(number->value);
}

static const char *add_digits(const char *at, const char *end, gint64 *whole)
{
    for (; at < end && is_digit(*at); at++)
        *whole = *whole * 10 + (*at - '0');
    return at;
}

gboolean number_parse_plain(Cell cell, Number *number)
{
    if (!cell.size || cell.size > MOST_EXACT_DIGITS)
        return FALSE;
    gboolean negative = *cell.text == '-';
    gint64 whole = 0;
    const char *start = cell.text + negative, *end = cell.text + cell.size,
               *point = add_digits(start, end, &whole);
    gssize before = point - start, after = point < end ? end - point - 1 : 0;
    if (!before || (before > 1 && *start == '0') || (after == 3 && before <= 3 && *start != '0') ||
        (point < end && (*point != '.' || !after || add_digits(point + 1, end, &whole) < end)))
        return FALSE;
    double size = (double)whole / POWERS[after];
    *number = (Number){negative ? 0 - size : size, .clue = after ? CLUE_POINT : CLUE_NONE,
                       .digits = negative || after ? 0 : (int)before};
    return TRUE;
}

char *number_format(double value, char text[NUMBER_TEXT_SIZE])
{
    return g_ascii_formatd(text, NUMBER_TEXT_SIZE, "%.15g", value + 0.0);
}

char *number_format_exactly(double value, char text[NUMBER_TEXT_SIZE])
{
    return g_ascii_strtod(number_format(value, text), NULL) == value
               ? text
               : g_ascii_dtostr(text, NUMBER_TEXT_SIZE, value);
}
